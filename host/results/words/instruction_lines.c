#include "results/words/instruction_lines.h"

#include "results/words/words.h"

const char *const cost_names[COST_COUNT] = {"Full rate", "Latency", "One address"};

const InstructionClass instruction_classes[] = {{ACCESS_READ, "Reads"},
                                                {ACCESS_WRITE, "Writes"},
                                                {ACCESS_ATOMIC, "Atomics"},
                                                {ACCESS_CROSSLANE, "Cross-lane operations"},
                                                {ACCESS_MIXED, "Mixed sequences"},
                                                {ACCESS_MIXED, NULL}};

Cost row_cost(const Row *row)
{
    if (row->axes.metric == METRIC_LATENCY) {
        return COST_LATENCY;
    }
    return row_is_shared(row) ? COST_ONE_ADDRESS : COST_FULL_RATE;
}

/* The row's case, without what its column and the line's lanes say. */
static const char *variant_of(Arena *arena, const Row *row, bool with_waves)
{
    const Table usual = {.source = SOURCE_MEASURED, .waves = with_waves ? 0 : row->axes.waves};
    Row rest = *row;
    rest.axes.stride = row_cost(row) == COST_ONE_ADDRESS ? row_dense_stride(row) : row->axes.stride;
    rest.axes.metric = METRIC_THROUGHPUT;
    rest.axes.lanes = 0;
    return row->axes.offset == 0 ? words_variant(arena, &usual, &rest)
                                 : words_case(arena, &usual, &rest, 0);
}

/* Rows share a line only if they have the same `serial`. */
static InstructionLine *line_for(Arena *arena, InstructionLines *lines, const Table *table,
                                 const Row *row, bool with_waves, size_t serial)
{
    Target target;
    const char *name = row->sequence != NULL && target_find(table->target, &target)
                           ? sequence_label_on(arena, row->sequence, &target)
                           : row->label;
    const char *variant = variant_of(arena, row, with_waves);
    const char *key =
        arena_printf(arena, "%zu %u %s; %s", serial, row->axes.lanes, variant, row->label);
    return GROUP_FOR(arena, lines, key, {name, variant, .lanes = row_active_lanes(table, row)});
}

InstructionLines instruction_lines(Arena *arena, const Table *table, AccessClass direction)
{
    InstructionLines lines = {0};
    LIST_EACH (item, &table->rows) {
        const Row *row = *item;
        if (row->axes.direction != direction) {
            continue;
        }
        /* If its place is taken, the row goes on a line that names its waves, or else on a new one.
         */
        const Cost cost = row_cost(row);
        InstructionLine *line = line_for(arena, &lines, table, row, false, 0);
        if (line->rows[cost] != NULL) {
            line = line_for(arena, &lines, table, row, true, 0);
        }
        if (line->rows[cost] != NULL) {
            line = line_for(arena, &lines, table, row, true, lines.count + 1);
        }
        line->rows[cost] = row;
    }
    return lines;
}
