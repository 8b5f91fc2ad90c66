#include "words/instruction_lines.h"

#include "words/words.h"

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

static const char *name_of(Arena *arena, const Table *table, const Row *row)
{
    Target target;
    return row->sequence != NULL && target_find(table->target, &target)
               ? sequence_label_on(arena, row->sequence, &target)
               : row->label;
}

InstructionLines instruction_lines(Arena *arena, const Table *table, AccessClass direction)
{
    InstructionLines lines = {0};
    LIST_EACH (item, &table->rows) {
        const Row *row = *item;
        /* A row whose place is taken has other waves, and then a line of its own. */
        for (int attempt = 0; row->axes.direction == direction; attempt++) {
            const char *variant = variant_of(arena, row, attempt > 0);
            const char *key =
                arena_printf(arena, "%zu %u %s; %s", attempt > 1 ? lines.count + 1 : 0,
                             row->axes.lanes, variant, row->label);
            InstructionLine *line = GROUP_FOR(
                arena, &lines, key,
                {name_of(arena, table, row), variant, .lanes = row_active_lanes(table, row)});
            if (line->rows[row_cost(row)] == NULL) {
                line->rows[row_cost(row)] = row;
                break;
            }
        }
    }
    return lines;
}
