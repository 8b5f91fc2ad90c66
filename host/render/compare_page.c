#include "render/compare_page.h"

#include "base/text.h"
#include "render/compare_notes.h"
#include "words/verdicts.h"
#include "words/words.h"

static const char *const winners_names[WINNERS_COUNT] = {"", "agree", "overlap", "differ"};

static double ratio_of(const Difference *difference)
{
    return difference->old_value.value != 0
               ? difference->new_value.value / difference->old_value.value
               : 0;
}

static void add_side_fields(Arena *arena, Grid *grid, const Cell *cell, const Row *row,
                            double relative, const Row *winner)
{
    GRID_ADD(arena, grid, value_seconds(row), value_known_fixed(relative, 4),
             value_known_fixed(row != NULL ? row->cycles : 0, 2), words_label(winner),
             cell != NULL ? cell->table->target : "",
             cell != NULL ? source_names[cell->table->source] : "",
             cell != NULL ? cell->table->name : "");
}

static const char *quantity_name(const Difference *difference)
{
    return difference->in_cycles ? "cycles" : "seconds";
}

static const char *pattern_of(Arena *arena, const Cell *cell, const Row *row)
{
    return row != NULL ? row_pattern_name(arena, cell->table, row) : "";
}

static void write_data(Page *page, const Comparison *comparison)
{
    Arena *arena = page->arena;
    Grid grid = GRID(arena, CELL_COLUMNS, "label", "ratio", "verdict", "basis", "winners",
                     "old_seconds", "old_relative", "old_cycles", "old_winner", "old_target",
                     "old_source", "old_table", "new_seconds", "new_relative", "new_cycles",
                     "new_winner", "new_target", "new_source", "new_table", DETAIL_COLUMNS,
                     "metric", "lanes", "quantity", "old_pattern", "new_pattern");
    LIST_EACH (difference, &comparison->differences) {
        const CellPair *pair = difference->pair;
        add_cell_fields(arena, &grid, pair->cell);
        GRID_ADD(arena, &grid, difference_row(difference)->label,
                 value_known_fixed(ratio_of(difference), 4), change_names[difference->change],
                 pair->by_ratio ? "ratio" : "time", winners_names[pair->winners]);
        add_side_fields(arena, &grid, pair->old_cell, difference->old_row,
                        pair->by_ratio ? difference->old_value.value : 0, pair->old_winner);
        add_side_fields(arena, &grid, pair->new_cell, difference->new_row,
                        pair->by_ratio ? difference->new_value.value : 0, pair->new_winner);
        add_detail_fields(arena, &grid, pair->cell);
        GRID_ADD(arena, &grid, metric_names[pair->cell->axes->metric],
                 value_known(pair->cell->axes->lanes),
                 difference->old_value.value == 0 ? "" : quantity_name(difference),
                 pattern_of(arena, pair->old_cell, difference->old_row),
                 pattern_of(arena, pair->new_cell, difference->new_row));
    }
    page_grid(page, &grid);
}

static void write_tally(Page *page, const Comparison *comparison)
{
    Arena *arena = page->arena;
    size_t counts[CHANGE_COUNT] = {0};
    LIST_EACH (difference, &comparison->differences) {
        counts[difference->change]++;
    }
    const char *tally = "";
    for (Change change = 0; change < CHANGE_COUNT; change++) {
        if (counts[change] > 0) {
            tally = text_join(arena, tally, ", ",
                              arena_printf(arena, "%zu %s", counts[change], change_names[change]));
        }
    }
    page_paragraph(page, arena_printf(arena, "Rows: %s.", tally));
}

static void write_winners(Page *page, const Comparison *comparison)
{
    Arena *arena = page->arena;
    size_t counts[WINNERS_COUNT] = {0};
    Strings changed = {0};
    LIST_EACH (item, &comparison->pairs) {
        const CellPair *pair = *item;
        counts[pair->winners]++;
        if (pair->winners == WINNERS_DIFFER) {
            LIST_PUSH(arena, &changed,
                      arena_printf(arena, "%s: %s won on the old %s, and %s wins now.",
                                   words_cell(arena, pair->new_cell), pair->old_winner->label,
                                   pair->old_cell->table->target, pair->new_winner->label));
        }
    }
    const size_t judged = comparison->pairs.count - counts[WINNERS_UNKNOWN];
    const char *summary =
        arena_printf(arena, "The winners agree in %zu of %zu cells and differ in %zu.",
                     counts[WINNERS_AGREE], judged, counts[WINNERS_DIFFER]);
    if (counts[WINNERS_OVERLAP] > 0) {
        summary =
            arena_printf(arena,
                         "%s In the other %zu they overlap: a sequence that ties for first on "
                         "one side clearly loses on the other.",
                         summary, counts[WINNERS_OVERLAP]);
    }
    page_paragraph(
        page, judged > 0
                  ? summary
                  : "No cell has two sequences timed on both sides, so no winners were compared.");
    page_list(page, &changed);
}

static const char *side_text(Arena *arena, const Difference *difference, const Row *row,
                             Estimate value)
{
    if (difference->in_cycles) {
        return arena_printf(arena, "%.2f cycles", value.value);
    }
    return difference->pair->by_ratio && value.value != 0
               ? arena_printf(arena, "%s, %.2fx", words_time(arena, row), value.value)
               : words_time(arena, row);
}

/* Empty where both sides have the same. */
static const char *waves_text(Arena *arena, const CellPair *pair)
{
    const uint32_t before = pair->old_cell->axes->waves;
    const uint32_t after = pair->new_cell->axes->waves;
    return before == after ? ""
                           : text_join(arena, words_fixed(arena, before, 0), " to ",
                                       words_fixed(arena, after, 0));
}

void render_comparison(Page *page, const Comparison *comparison)
{
    if (page_is_data(page)) {
        write_data(page, comparison);
        return;
    }
    Arena *arena = page->arena;
    write_tally(page, comparison);
    write_winners(page, comparison);
    const Strings caveats = comparison_caveats(arena, comparison);
    LIST_EACH (caveat, &caveats) {
        page_paragraph(page, *caveat);
    }
    Grid grid = GRID(arena, "Verdict", "Target", "AccessClass", "Bits", "Align", "Case", "Waves",
                     "Sequence", "Old", "New", "New/old", "Winners", "Old table", "New table");
    LIST_EACH (difference, &comparison->differences) {
        if (difference_is_one_sided(difference)) {
            continue;
        }
        const CellPair *pair = difference->pair;
        const Cell *cell = pair->cell;
        const Table *old_table = pair->old_cell->table;
        const bool other_target = !text_equal(old_table->target, cell->table->target);
        GRID_ADD(arena, &grid, change_names[difference->change]);
        add_cell_fields(arena, &grid, cell);
        GRID_ADD(arena, &grid, words_variant(arena, cell->table, difference->new_row),
                 waves_text(arena, pair), difference->new_row->label,
                 side_text(arena, difference, difference->old_row, difference->old_value),
                 side_text(arena, difference, difference->new_row, difference->new_value),
                 value_known_fixed(ratio_of(difference), 2), winners_names[pair->winners],
                 text_join(arena, other_target ? old_table->target : "", " ",
                           words_origin(arena, old_table)),
                 words_origin(arena, cell->table));
    }
    page_grid(page, &grid);
    comparison_write_leftovers(page, comparison);
}
