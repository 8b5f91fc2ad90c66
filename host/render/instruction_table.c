#include "render/instruction_table.h"

#include "base/text.h"
#include "results/table_header.h"
#include "results/text_row.h"
#include "words/words.h"

static Value cycles_value(Arena *arena, const Row *row)
{
    if (row == NULL) {
        return value_unknown();
    }
    if (row_has_time(row)) {
        return row->cycles != 0 ? value_fixed(row->cycles, row->cycles < 1 ? 2 : 1)
                                : value_text(words_time(arena, row));
    }
    return value_text(row_is_wrong(row) ? status_names[STATUS_WRONG_DATA] : NO_TIME);
}

/* A warning names its column, unless it holds for the whole line. */
static const char *warnings_of(Arena *arena, const InstructionLine *line)
{
    const char *named = "";
    const char *first = NULL;
    bool all_alike = true;
    for (Cost cost = 0; cost < COST_COUNT; cost++) {
        const Row *row = line->rows[cost];
        if (row == NULL || !row_has_time(row)) {
            continue;
        }
        const char *words =
            text_join(arena, words_warnings(arena, row), ", ",
                      text_equal(row->clock_source, CLOCK_NOMINAL) ? "nominal clock" : "");
        first = first != NULL ? first : words;
        all_alike &= text_equal(words, first);
        if (*words != '\0') {
            named = text_join(arena, named, "; ",
                              arena_printf(arena, "%s: %s", cost_names[cost], words));
        }
    }
    return all_alike && first != NULL ? first : named;
}

static void write_class(Page *page, const Table *table, const InstructionClass *class,
                        bool with_lanes)
{
    Arena *arena = page->arena;
    const InstructionLines lines = instruction_lines(arena, table, class->direction);
    Grid grid = GRID(arena, class->name, "Case", "Lanes", cost_names[COST_FULL_RATE],
                     cost_names[COST_LATENCY], cost_names[COST_ONE_ADDRESS], "Source", "Warnings");
    LIST_EACH (item, &lines) {
        const InstructionLine *line = *item;
        GRID_ADD(arena, &grid, line->name, line->variant,
                 value_known(with_lanes ? line->lanes : 0));
        for (Cost cost = 0; cost < COST_COUNT; cost++) {
            GRID_ADD(arena, &grid, cycles_value(arena, line->rows[cost]));
        }
        GRID_ADD(arena, &grid, table->source != SOURCE_MEASURED ? source_names[table->source] : "",
                 warnings_of(arena, line));
    }
    page_grid(page, &grid);
}

void render_instruction_table(Page *page, const Table *table)
{
    Arena *arena = page->arena;
    const Strings origin = table_origin_lines(arena, table);
    page_lines(page, &origin);
    bool with_lanes = false;
    bool timed[COST_COUNT] = {0};
    LIST_EACH (row, &table->rows) {
        with_lanes |= (*row)->axes.lanes != 0;
        timed[row_cost(*row)] = true;
    }
    static const char *const meanings[COST_COUNT] = {
        "many waves at once, with the dense pattern (the lanes side by side).",
        "one wave, which waits for each instruction before the next.",
        "like full rate, with the shared pattern (all lanes on one address)."};
    Strings legend = {0};
    for (Cost cost = 0; cost < COST_COUNT; cost++) {
        if (timed[cost]) {
            LIST_PUSH(arena, &legend, text_join(arena, cost_names[cost], ": ", meanings[cost]));
        }
    }
    page_paragraph(page, arena_printf(arena, "Cycles for one wave's instruction, on one %s.",
                                      mode_unit_name(table->mode)));
    page_lines(page, &legend);
    for (const InstructionClass *class = instruction_classes; class->name != NULL; class ++) {
        write_class(page, table, class, with_lanes);
    }
}
