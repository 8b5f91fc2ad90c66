/* The pages of `compare`. CSV and JSON list every row. Text and Markdown show the paired rows, sum
 * up the others, and end with a summary that fits one screen: the answer, the worst differences,
 * what was compared and where the times are from. */
#include "render/compare_page.h"

#include "base/map.h"
#include "base/text.h"
#include "results/load.h"
#include "words/verdicts.h"
#include "words/words.h"

#include <math.h>
#include <string.h>

enum { LONGEST_WIDTHS = 200, SUMMARISED_FINDINGS = 3 };

static const char *const winners_names[WINNERS_COUNT] = {"", "agree", "overlap", "differ"};

static double ratio_of(const Difference *difference)
{
    return difference->old_value.value != 0
               ? difference->new_value.value / difference->old_value.value
               : 0;
}

/* CSV and JSON */

static void add_side_fields(Arena *arena, Grid *grid, const Cell *cell, const Row *row,
                            double relative, const Row *winner)
{
    const bool has_seconds = cell != NULL && !table_is_published_cycles(cell->table);
    GRID_ADD(arena, grid, value_seconds(has_seconds ? row : NULL), value_known_fixed(relative, 4),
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

/* The rows */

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

static void write_paired_rows(Page *page, const Comparison *comparison)
{
    Arena *arena = page->arena;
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
        words_pattern_kind(arena, table, row_pattern_kind(table, difference_row(leftover->first))));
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
    bool lacks_cycles = false;
    LIST_EACH (leftover, &leftovers) {
        lacks_cycles |= table_is_published_cycles(table_of((*leftover)->first));
        LIST_PUSH(arena, &lines, leftover_words(arena, *leftover));
    }
    page_paragraph(page, lines.count > 0 ? "On one side only (--format csv lists each row):" : "");
    page_list(page, &lines);
    page_paragraph(page, lacks_cycles
                             ? "To time every row of the published cycles, use 'dsbench run "
                               "--instructions write,read,crosslane' and 'dsbench run "
                               "--instructions read --mode cu'."
                             : "");
}

/* The summary */

static const char *add_count(Arena *arena, const char *list, size_t count, const char *noun)
{
    return count == 0 ? list
                      : text_join(arena, list, ", ",
                                  arena_printf(arena, "%zu %s%s", count, noun, text_plural(count)));
}

typedef struct {
    size_t rows[CHANGE_COUNT];
    size_t winners[WINNERS_COUNT];
    size_t regressions; /* slower on one device */
    bool by_time;
    bool by_ratio;
    bool by_counted_cycles;
    bool infers_pattern;
    bool mixes_simulated;       /* with rows that are not */
    const Table *cycles_source; /* NULL unless rows were held against published cycles */
    size_t cycles_rows[CHANGE_COUNT];
    size_t simulated_cycles_rows;
} ComparisonTally;

static bool is_unstated(const Cell *cell)
{
    return cell_pattern(cell) == ADDRESSES_UNSTATED;
}

static void tally_paired_row(ComparisonTally *tally, const Difference *difference)
{
    const CellPair *pair = difference->pair;
    tally->mixes_simulated |= (pair->old_cell->table->source == SOURCE_SIMULATED) !=
                              (pair->new_cell->table->source == SOURCE_SIMULATED);
    if (difference_checks_hardware(difference)) {
        tally->cycles_source = pair->published_cycles;
        tally->cycles_rows[difference->change]++;
    } else if (pair->published_cycles != NULL) {
        tally->simulated_cycles_rows++;
    } else {
        tally->regressions += difference->change == CHANGE_SLOWER && !pair->by_ratio;
        tally->by_time |= !pair->by_ratio && ratio_of(difference) != 0;
        tally->by_ratio |= pair->by_ratio;
        tally->by_counted_cycles |= difference->in_cycles;
        tally->infers_pattern |= is_unstated(pair->old_cell) != is_unstated(pair->new_cell);
    }
}

static ComparisonTally tally_of(const Comparison *comparison)
{
    ComparisonTally tally = {0};
    LIST_EACH (pair, &comparison->pairs) {
        tally.winners[(*pair)->winners]++;
    }
    LIST_EACH (difference, &comparison->differences) {
        tally.rows[difference->change]++;
        if (!difference_is_one_sided(difference)) {
            tally_paired_row(&tally, difference);
        }
    }
    return tally;
}

static const char *cycles_words(Arena *arena, const ComparisonTally *tally)
{
    if (tally->cycles_source == NULL) {
        return "";
    }
    const size_t *rows = tally->cycles_rows;
    const size_t paired = rows[CHANGE_SAME] + rows[CHANGE_SLOWER] + rows[CHANGE_FASTER] +
                          rows[CHANGE_WRONG_DATA] + rows[CHANGE_CANNOT_TELL];
    const char *unsure =
        rows[CHANGE_CANNOT_TELL] == 0
            ? ""
            : arena_printf(arena, "; %zu cannot tell (noisy, borderline or not counted)",
                           rows[CHANGE_CANNOT_TELL]);
    return arena_printf(arena, "%zu of %zu row%s agree%s with the cycles published for %s%s",
                        rows[CHANGE_SAME], paired, text_plural(paired),
                        rows[CHANGE_SAME] == 1 || paired == 1 ? "s" : "",
                        tally->cycles_source->target, unsure);
}

static const char *winners_words(Arena *arena, const size_t counts[WINNERS_COUNT])
{
    const size_t judged = counts[WINNERS_AGREE] + counts[WINNERS_OVERLAP] + counts[WINNERS_DIFFER];
    if (judged == 0) {
        return "";
    }
    const char *words =
        arena_printf(arena, "The winners agree in %zu of %zu cells and differ in %zu",
                     counts[WINNERS_AGREE], judged, counts[WINNERS_DIFFER]);
    return counts[WINNERS_OVERLAP] == 0
               ? words
               : arena_printf(arena, "%s; in %zu, one side ties where the other does not", words,
                              counts[WINNERS_OVERLAP]);
}

static const char *regression_words(Arena *arena, const ComparisonTally *tally)
{
    const char *words = add_count(arena, "", tally->regressions, "slower row");
    const size_t wrong = tally->rows[CHANGE_WRONG_DATA];
    words = add_count(arena, words, wrong, "row");
    if (*words == '\0') {
        return tally->by_time ? "No row is clearly slower" : "";
    }
    return arena_printf(arena, "Worse: %s%s", words, wrong > 0 ? " with new wrong data" : "");
}

static const char *rows_words(Arena *arena, const size_t counts[CHANGE_COUNT])
{
    const char *words = "";
    for (Change change = 0; change < CHANGE_COUNT; change++) {
        if (counts[change] > 0) {
            words = text_join(arena, words, ", ",
                              arena_printf(arena, "%zu %s", counts[change], change_names[change]));
        }
    }
    return arena_printf(arena, "Rows: %s.", words);
}

static void write_answer(Page *page, const Comparison *comparison, const ComparisonTally *tally)
{
    Arena *arena = page->arena;
    const char *const sentences[] = {
        tally->mixes_simulated ? "One side is simulated, so this says nothing of a real GPU" : "",
        regression_words(arena, tally),
        cycles_words(arena, tally),
        winners_words(arena, tally->winners),
        comparison_judged_something(comparison) || tally->simulated_cycles_rows > 0
            ? ""
            : "No case could be compared",
        rows_words(arena, tally->rows)};
    const char *answer = "";
    for (size_t index = 0; index < COUNT_OF(sentences); index++) {
        answer = text_join(arena, answer, ". ", sentences[index]);
    }
    page_paragraph(page, answer);
}

/* How many times slower or faster; wrong data is worse than any. */
static double severity(const Difference *difference)
{
    return difference->change == CHANGE_WRONG_DATA ? INFINITY : fabs(log(ratio_of(difference)));
}

static int worst_first(const void *left_item, const void *right_item)
{
    const Difference *left = *(const Difference *const *)left_item;
    const Difference *right = *(const Difference *const *)right_item;
    const int order = ORDER(severity(right), severity(left));
    return order != 0 ? order : ORDER(left, right);
}

static const char *difference_words(Arena *arena, const Difference *difference)
{
    const char *where = arena_printf(arena, "%s: %s", words_cell(arena, difference->pair->cell),
                                     difference->new_row->label);
    if (difference->change == CHANGE_WRONG_DATA) {
        return arena_printf(arena, "%s now moves wrong data.", where);
    }
    return arena_printf(arena, "%s, old %s, new %s.", where,
                        side_text(arena, difference, difference->old_row, difference->old_value),
                        side_text(arena, difference, difference->new_row, difference->new_value));
}

/* What --check fails on: rows, worst first, and then changed winners. */
static Strings findings_of(Arena *arena, const Comparison *comparison)
{
    LIST(const Difference *) rows = {0};
    LIST_EACH (difference, &comparison->differences) {
        if (difference_is_finding(difference)) {
            LIST_PUSH(arena, &rows, difference);
        }
    }
    LIST_SORT(&rows, worst_first);
    Strings findings = {0};
    LIST_EACH (row, &rows) {
        LIST_PUSH(arena, &findings, difference_words(arena, *row));
    }
    LIST_EACH (item, &comparison->pairs) {
        const CellPair *pair = *item;
        if (pair->winners == WINNERS_DIFFER) {
            LIST_PUSH(arena, &findings,
                      arena_printf(arena, "%s: %s won on the old %s, and %s wins now.",
                                   words_cell(arena, pair->new_cell), pair->old_winner->label,
                                   pair->old_cell->table->target, pair->new_winner->label));
        }
    }
    return findings;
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
static Strings caveats_of(Arena *arena, const Comparison *comparison, const ComparisonTally *tally)
{
    Strings caveats = {0};
    if (tally->by_ratio) {
        LIST_PUSH(arena, &caveats,
                  "Times of two devices do not compare, so each is taken as a ratio (x) to its "
                  "cell's old winner.");
    }
    if (tally->infers_pattern) {
        LIST_PUSH(
            arena, &caveats,
            "Rows that state no addresses are paired with shared rows, which is an inference.");
    }
    if (tally->by_counted_cycles) {
        LIST_PUSH(
            arena, &caveats,
            "Counted cycles are compared and not seconds, so another clock is no regression.");
    }
    if (comparison->gap.rows > 0) {
        LIST_PUSH(arena, &caveats, gap_words(arena, comparison));
    }
    return caveats;
}

/* Tables that differ only in their names and targets, or published ones with one credit. */
typedef struct {
    Table described; /* as if they were one */
    Map seen;
} TableGroup;

typedef GROUPS(TableGroup) TableGroups;

static void add_table(Arena *arena, TableGroups *groups, const Table *table)
{
    Table described = *table;
    described.name = described.target = "";
    if (table_is_published_cycles(table)) {
        described.mode = MODE_UNKNOWN;
        described.waves = 0;
    }
    TableGroup *group =
        GROUP_FOR(arena, groups, words_source(arena, &described), {.described = described});
    if (map_add(arena, &group->seen, table->target)) {
        group->described.target = text_join(arena, group->described.target, ", ", table->target);
    }
    if (map_add(arena, &group->seen, arena_printf(arena, "name %s", table->name))) {
        group->described.name = text_join(arena, group->described.name, ", ", table->name);
    }
}

/* The tables of one side that have a paired row, or all of them if none has. */
static void add_sources(Arena *arena, const Comparison *comparison, bool old_side, Strings *lines)
{
    TableGroups paired = {0};
    TableGroups all = {0};
    const Table *last_paired = NULL;
    const Table *last = NULL;
    LIST_EACH (item, &comparison->pairs) {
        const Cell *cell = old_side ? (*item)->old_cell : (*item)->new_cell;
        if (cell != NULL && cell->table != last) {
            last = cell->table;
            add_table(arena, &all, last);
        }
        if ((*item)->old_cell != NULL && (*item)->new_cell != NULL && last != last_paired) {
            last_paired = last;
            add_table(arena, &paired, last);
        }
    }
    const TableGroups *groups = paired.count > 0 ? &paired : &all;
    LIST_EACH (group, groups) {
        const Table *table = &(*group)->described;
        LIST_PUSH(arena, lines,
                  arena_printf(arena, "%s: %s %s", old_side ? "Old" : "New", table->target,
                               words_source(arena, table)));
    }
}

void render_comparison(Page *page, const Comparison *comparison, bool brief)
{
    Arena *arena = page->arena;
    const ComparisonTally tally = tally_of(comparison);
    const Strings caveats = caveats_of(arena, comparison, &tally);
    if (page_is_data(page)) {
        write_data(page, comparison);
        LIST_EACH (caveat, &caveats) {
            note("%s", *caveat);
        }
        return;
    }
    Strings findings = findings_of(arena, comparison);
    if (!brief) {
        write_paired_rows(page, comparison);
        write_leftovers(page, comparison);
    }
    if (findings.count > SUMMARISED_FINDINGS) {
        if (!brief) {
            page_paragraph(page, "Every finding:");
            page_list(page, &findings);
        }
        findings.items[SUMMARISED_FINDINGS] = arena_printf(arena, "%zu more, in the full output.",
                                                           findings.count - SUMMARISED_FINDINGS);
        findings.count = SUMMARISED_FINDINGS + 1;
    }
    write_answer(page, comparison, &tally);
    page_list(page, &findings);
    const char *caveat_text = "";
    LIST_EACH (caveat, &caveats) {
        caveat_text = text_join(arena, caveat_text, " ", *caveat);
    }
    page_paragraph(page, caveat_text);
    Strings sources = {0};
    add_sources(arena, comparison, true, &sources);
    add_sources(arena, comparison, false, &sources);
    page_list(page, &sources);
}

const char *published_cycles_words(Arena *arena, const Table *run)
{
    const Results runs = {(Table *[]){(Table *)run}, 1};
    Results published = {0};
    if (!results_published_cycles(arena, &runs, &published, &(Error){0})) {
        return "";
    }
    const Comparison comparison = compare_results(arena, &published, &runs, DEFAULT_TOLERANCE);
    const ComparisonTally tally = tally_of(&comparison);
    if (tally.cycles_source == NULL) {
        return "";
    }
    return arena_printf(arena, "%s (credit: %s); 'dsbench compare published FILE' shows each",
                        cycles_words(arena, &tally), tally.cycles_source->credit);
}
