#include "render/compare_page.h"

#include "base/map.h"
#include "base/text.h"
#include "words/verdicts.h"
#include "words/words.h"

#include <string.h>

enum { LONGEST_WIDTHS = 200 };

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

static bool is_unstated(const Cell *cell)
{
    return cell_pattern(cell) == ADDRESSES_UNSTATED;
}

static const char *gap_words(Arena *arena, const Comparison *comparison)
{
    const PatternGap *gap = &comparison->gap;
    /* A published table cannot be run again. */
    const bool repeat_old = gap->new_cell->table->source == SOURCE_PUBLISHED;
    const Cell *wanted = repeat_old ? gap->new_cell : gap->old_cell;
    const char *options = words_pattern_options(arena, wanted->table, wanted->rows[0]);
    return arena_printf(
        arena,
        "Only the address pattern keeps %zu row%s apart (old: %s; new: %s). Repeat the %s run with "
        "%s.%s",
        gap->rows, text_plural(gap->rows), words_pattern(arena, gap->old_cell),
        words_pattern(arena, gap->new_cell), repeat_old ? "old" : "new",
        *options != '\0' ? options : "the same addresses",
        is_unstated(wanted) && *wanted->table->credit == '\0'
            ? " If the pasted rows were dense, put 'Address pattern: dense' above them instead."
            : "");
}

/* What was compared, where that is not simply the seconds of like rows. */
static Strings caveats_of(Arena *arena, const Comparison *comparison)
{
    bool by_ratio = false;
    bool inferred = false;
    bool in_cycles = false;
    LIST_EACH (difference, &comparison->differences) {
        const CellPair *pair = difference->pair;
        if (!difference_is_one_sided(difference)) {
            by_ratio |= pair->by_ratio;
            inferred |= is_unstated(pair->old_cell) != is_unstated(pair->new_cell);
            in_cycles |= difference->in_cycles;
        }
    }
    Strings caveats = {0};
    if (by_ratio) {
        LIST_PUSH(arena, &caveats,
                  "Times from a published table or from different devices do not compare. There, "
                  "each row is taken as a ratio (x) to the old winner of its cell, and the ratios "
                  "are compared.");
    }
    if (inferred) {
        LIST_PUSH(arena, &caveats,
                  "Published rows do not state their addresses, and are paired with shared rows. "
                  "That is an inference: the times that LLVM published show no bank conflicts.");
    }
    if (in_cycles) {
        LIST_PUSH(arena, &caveats,
                  "Where both runs counted cycles, cycles are compared and not seconds, so a "
                  "different clock is no regression.");
    }
    if (comparison->gap.rows > 0) {
        LIST_PUSH(arena, &caveats, gap_words(arena, comparison));
    }
    return caveats;
}

/* The rows of one table and kind of pattern that the other side lacks. */
typedef struct {
    const Difference *first;
    size_t rows;
    size_t wrong;
    Map widths;
    const char *bits;
} Leftover;

static const Table *table_of(const Difference *difference)
{
    const CellPair *pair = difference->pair;
    return (difference->new_row != NULL ? pair->new_cell : pair->old_cell)->table;
}

static const char *leftover_words(Arena *arena, const Leftover *leftover)
{
    const Table *table = table_of(leftover->first);
    const char *words = arena_printf(
        arena, "%s: %zu row%s of %s, %s (%s bits; %s)", change_names[leftover->first->change],
        leftover->rows, text_plural(leftover->rows), table->target, words_origin(arena, table),
        leftover->bits,
        words_pattern_kind(arena, row_pattern_kind(table, difference_row(leftover->first))));
    return leftover->wrong == 0
               ? words
               : arena_printf(arena, "%s; %zu with wrong data", words, leftover->wrong);
}

static void write_leftovers(Page *page, const Comparison *comparison)
{
    Arena *arena = page->arena;
    GROUPS(Leftover) leftovers = {0};
    LIST_EACH (difference, &comparison->differences) {
        if (!difference_is_one_sided(difference)) {
            continue;
        }
        const Table *table = table_of(difference);
        const Row *row = difference_row(difference);
        const char *key = arena_printf(arena, "%u %u %s %s", difference->change,
                                       row_pattern_kind(table, row), table->target, table->name);
        Leftover *leftover = GROUP_FOR(arena, &leftovers, key, {.first = difference, .bits = ""});
        leftover->rows++;
        leftover->wrong += row_is_wrong(row);
        const char *bits = words_number(arena, row->axes.bits);
        if (strlen(leftover->bits) < LONGEST_WIDTHS && map_add(arena, &leftover->widths, bits)) {
            leftover->bits = text_join(arena, leftover->bits, ", ", bits);
        }
    }
    Strings lines = {0};
    LIST_EACH (leftover, &leftovers) {
        LIST_PUSH(arena, &lines, leftover_words(arena, *leftover));
    }
    page_paragraph(page, lines.count > 0 ? "On one side only (--format csv lists each row):" : "");
    page_list(page, &lines);
}

void render_comparison(Page *page, const Comparison *comparison)
{
    Arena *arena = page->arena;
    const Strings caveats = caveats_of(arena, comparison);
    if (page_is_data(page)) {
        write_data(page, comparison);
        LIST_EACH (caveat, &caveats) {
            note("%s", *caveat);
        }
        return;
    }
    write_tally(page, comparison);
    write_winners(page, comparison);
    LIST_EACH (caveat, &caveats) {
        page_paragraph(page, *caveat);
    }
    Grid grid = GRID(arena, "Verdict", "Target", "Direction", "Bits", "Align", "Case", "Waves",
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
    write_leftovers(page, comparison);
}
