/* The pages of `compare`. CSV and JSON list every row. Text and Markdown show the paired rows, sum
 * up the others, and end with a summary that fits one screen: the answer, the worst differences,
 * what was compared and where the times are from. */
#include "results/pages/results_pages.h"

#include "base/map.h"
#include "base/text.h"
#include "results/files/files.h"
#include "results/words/words.h"

#include <math.h>
#include <string.h>

enum { LONGEST_WIDTHS = 200, SUMMARISED_FINDINGS = 3 };

static const char *const winners_names[WINNERS_COUNT] = {"", "agree", "overlap", "differ",
                                                         "differ-by-lanes"};

static double ratio_of(const Difference *difference)
{
    return difference->old_value.value != 0
               ? difference->new_value.value / difference->old_value.value
               : 0;
}

/* Wrong data counts with any number of lanes. */
static bool is_set_aside(const Difference *difference)
{
    return difference->pair->set_aside && !difference_is_finding(difference);
}

/* CSV and JSON */

/* clang-format off */
#define SIDE_COLUMNS(COLUMN, prefix, side) \
    COLUMN(prefix "seconds", \
           value_seconds(table_is_published_cycles((side).table) ? NULL : (side).row)) \
    COLUMN(prefix "relative", value_known_fixed(by_ratio ? (side).value : 0, 4)) \
    COLUMN(prefix "cycles", value_known_fixed((side).row != NULL ? (side).row->cycles : 0, 2)) \
    COLUMN(prefix "winner", words_label((side).winner)) \
    COLUMN(prefix "target", (side).table->target) \
    COLUMN(prefix "source", (side).source) \
    COLUMN(prefix "table", (side).table->name)
#define DIFFERENCE_COLUMNS(COLUMN) \
    CELL_COLUMNS(COLUMN) \
    COLUMN("label", difference_row(difference)->label) \
    COLUMN("ratio", value_known_fixed(ratio_of(difference), 4)) \
    COLUMN("verdict", change_names[difference->change]) \
    COLUMN("basis", by_ratio ? "ratio" : "time") \
    COLUMN("winners", winners_names[pair->winners]) \
    SIDE_COLUMNS(COLUMN, "old_", old) \
    SIDE_COLUMNS(COLUMN, "new_", new) \
    CELL_DETAIL_COLUMNS(COLUMN) \
    COLUMN("metric", metric_names[cell->axes->metric]) \
    COLUMN("lanes", value_known(cell->axes->lanes)) \
    COLUMN("quantity", old.value == 0 ? "" : difference->in_cycles ? "cycles" : "seconds") \
    COLUMN("old_pattern", old.row != NULL ? row_pattern_name(arena, old.table, old.row) : "") \
    COLUMN("new_pattern", new.row != NULL ? row_pattern_name(arena, new.table, new.row) : "")
/* clang-format on */

typedef struct {
    const Table *table; /* a blank one if this side lacks the cell */
    const char *source;
    const Row *row;
    const Row *winner;
    double value;
} Side;

static Side side_of(const Table *blank, const Cell *cell, const Row *row, const Row *winner,
                    Estimate value)
{
    return (Side){cell != NULL ? cell->table : blank,
                  cell != NULL ? source_names[cell->table->source] : "", row, winner, value.value};
}

static void write_data(Page *page, const Comparison *comparison)
{
    Arena *arena = page->arena;
    const Table blank = table_blank();
    Grid grid = GRID_OF(arena, DIFFERENCE_COLUMNS);
    LIST_EACH (difference, &comparison->differences) {
        const CellPair *pair = difference->pair;
        const Cell *cell = pair->cell;
        const bool by_ratio = pair->basis == BASIS_RATIO;
        const Side old = side_of(&blank, pair->old_cell, difference->old_row, pair->old_winner,
                                 difference->old_value);
        const Side new = side_of(&blank, pair->new_cell, difference->new_row, pair->new_winner,
                                 difference->new_value);
        GRID_ROW(arena, &grid, DIFFERENCE_COLUMNS);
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
    return difference->pair->basis == BASIS_RATIO && value.value != 0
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
        if (difference_is_one_sided(difference) || is_set_aside(difference)) {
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
    Change side; /* only old, or only new */
    const Table *table;
    PatternKind pattern;
    const char *bits; /* their widths, as a list */
    Map widths;
    size_t rows;
    size_t wrong;
} Leftover;

static const char *leftover_words(Arena *arena, const Leftover *leftover)
{
    const Table *table = leftover->table;
    const char *words = arena_printf(
        arena, "%s: %zu row%s of %s, %s (%s bits; %s)", change_names[leftover->side],
        leftover->rows, text_plural(leftover->rows), table->target, words_origin(arena, table),
        leftover->bits, words_pattern_kind(arena, table, leftover->pattern));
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
        const Change side = difference->change;
        const CellPair *pair = difference->pair;
        const Table *table = (side == CHANGE_ONLY_NEW ? pair->new_cell : pair->old_cell)->table;
        const Row *row = difference_row(difference);
        const PatternKind pattern = row_pattern_kind(table, row);
        const char *key =
            arena_printf(arena, "%u %u %s %s", side, pattern, table->target, table->name);
        Leftover *leftover = GROUP_FOR(arena, &leftovers, key, {side, table, pattern, .bits = ""});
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
        lacks_cycles |= table_is_published_cycles((*leftover)->table);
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

typedef struct {
    size_t rows[BASIS_COUNT][CHANGE_COUNT];
    size_t on_any_basis[CHANGE_COUNT];
    /* The rest is of the rows that both sides have. */
    size_t paired[BASIS_COUNT];
    bool by_time; /* two times of one device were compared */
    bool by_counted_cycles;
    bool infers_pattern;
    const char *modelled; /* "simulated" or "predicted", if such rows meet others; or NULL */
} ComparisonTally;

static bool is_unstated(const Cell *cell)
{
    return cell_pattern(cell) == ADDRESSES_UNSTATED;
}

static ComparisonTally tally_of(const Comparison *comparison)
{
    ComparisonTally tally = {0};
    LIST_EACH (difference, &comparison->differences) {
        const CellPair *pair = difference->pair;
        if (is_set_aside(difference)) {
            continue;
        }
        tally.rows[pair->basis][difference->change]++;
        tally.on_any_basis[difference->change]++;
        if (difference_is_one_sided(difference)) {
            continue;
        }
        tally.paired[pair->basis]++;
        tally.by_time |= pair->basis == BASIS_TIME && ratio_of(difference) != 0;
        tally.by_counted_cycles |= pair->basis == BASIS_TIME && difference->in_cycles;
        tally.infers_pattern |= (pair->basis == BASIS_TIME || pair->basis == BASIS_RATIO) &&
                                is_unstated(pair->old_cell) != is_unstated(pair->new_cell);
        const Source sources[] = {pair->old_cell->table->source, pair->new_cell->table->source};
        ARRAY_EACH (source, sources) {
            if (sources[0] != sources[1] && source_is_modelled(*source)) {
                tally.modelled = source_names[*source];
            }
        }
    }
    return tally;
}

static const char *cycles_words(Arena *arena, const Table *source, const ComparisonTally *tally)
{
    if (source == NULL) {
        return "";
    }
    const size_t paired = tally->paired[BASIS_PUBLISHED_CYCLES];
    const size_t same = tally->rows[BASIS_PUBLISHED_CYCLES][CHANGE_SAME];
    const size_t unsure = tally->rows[BASIS_PUBLISHED_CYCLES][CHANGE_CANNOT_TELL];
    const char *words = arena_printf(
        arena, "%zu of %zu row%s agree%s with the cycles published for %s", same, paired,
        text_plural(paired), same == 1 || paired == 1 ? "s" : "", source->target);
    return unsure == 0
               ? words
               : arena_printf(arena, "%s; %zu cannot tell (noisy, borderline or not counted)",
                              words, unsure);
}

static const char *winners_words(Arena *arena, const size_t counts[WINNERS_COUNT])
{
    const size_t by_lanes = counts[WINNERS_DIFFER_BY_LANES];
    const size_t differing = counts[WINNERS_DIFFER] + by_lanes;
    const size_t judged = counts[WINNERS_AGREE] + counts[WINNERS_OVERLAP] + differing;
    if (judged == 0) {
        return "";
    }
    const char *words =
        arena_printf(arena, "The winners agree in %zu of %zu cells and differ in %zu",
                     counts[WINNERS_AGREE], judged, differing);
    if (by_lanes > 0) {
        words = arena_printf(
            arena, "%s (in %zu as the model expects, if LLVM's tables had fewer lanes on)", words,
            by_lanes);
    }
    return counts[WINNERS_OVERLAP] == 0
               ? words
               : arena_printf(arena, "%s; in %zu, one side ties where the other does not", words,
                              counts[WINNERS_OVERLAP]);
}

static const char *regression_words(Arena *arena, const ComparisonTally *tally)
{
    const size_t slower = tally->rows[BASIS_TIME][CHANGE_SLOWER];
    const size_t wrong = tally->on_any_basis[CHANGE_WRONG_DATA];
    if (slower == 0 && wrong == 0) {
        return tally->by_time ? "No row is clearly slower" : "";
    }
    return arena_printf(arena, "Worse: %s%s",
                        text_join(arena, text_counted(arena, slower, "slower row"), ", ",
                                  text_counted(arena, wrong, "row")),
                        wrong > 0 ? " with new wrong data" : "");
}

static const char *answer_words(Arena *arena, const Comparison *comparison,
                                const ComparisonTally *tally)
{
    const bool compared = comparison->judged_something || tally->paired[BASIS_MODELLED_CYCLES] > 0;
    const char *const sentences[] = {
        tally->modelled != NULL
            ? arena_printf(arena, "One side is %s, so this says nothing of a real GPU",
                           tally->modelled)
            : "",
        regression_words(arena, tally),
        cycles_words(arena, comparison->cycles_source, tally),
        winners_words(arena, comparison->winners),
        compared ? "" : "No case could be compared",
        arena_printf(arena, "Rows: %s.",
                     words_counts(arena, tally->on_any_basis, change_names, CHANGE_COUNT))};
    const char *answer = "";
    ARRAY_EACH (sentence, sentences) {
        answer = text_join(arena, answer, ". ", *sentence);
    }
    return answer;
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
    return FIRST_ORDER(ORDER(severity(right), severity(left)), ORDER(left, right));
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
        if (pair->winners == WINNERS_DIFFER && !pair->set_aside) {
            strings_printf(arena, &findings, "%s: %s won on the old %s, and %s wins now.",
                           words_cell(arena, pair->new_cell), pair->old_winner->label,
                           pair->old_cell->table->target, pair->new_winner->label);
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

static const char *fit_words(Arena *arena, const ChipFit *fit)
{
    const char *others = "";
    LIST_EACH (count, &fit->counts) {
        if (count->lanes != fit->best.lanes) {
            others = text_join(
                arena, others, ", ",
                arena_printf(arena, "%.1f%% with %u", 100 * count->mean_error, count->lanes));
        }
    }
    const char *how_well = arena_printf(
        arena,
        "with %u lanes on: a scale and a fixed cost leave a mean error of %.1f%% in %zu rows",
        fit->best.lanes, 100 * fit->best.mean_error, fit->best.rows);
    return *others != '\0'
               ? arena_printf(arena,
                              "LLVM's %s times fit best %s (%s). That count is an "
                              "inference, and the one judged here.",
                              fit->target, how_well, others)
               : arena_printf(arena,
                              "LLVM's %s times were fitted %s. Their own count is not "
                              "known; 'run --align 1,2,4,8,16 --lanes 4,8,16,32' tries others.",
                              fit->target, how_well);
}

/* What was compared, where that is not simply the seconds of like rows. */
static Strings caveats_of(Arena *arena, const Comparison *comparison, const ComparisonTally *tally)
{
    Strings caveats = {0};
    LIST_EACH (fit, &comparison->fits) {
        LIST_PUSH(arena, &caveats, fit_words(arena, fit));
    }
    if (tally->paired[BASIS_RATIO] > 0) {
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

/* Published cycles are credited once, whatever the mode and waves of each table. */
static Table *as_credited(Arena *arena, Table table)
{
    if (table_is_published_cycles(&table)) {
        table.mode = MODE_UNKNOWN;
        table.waves = 0;
    }
    return NEW_COPY(arena, Table, table);
}

/* The tables of one side that have a paired cell, or all of them if none has. */
static void add_sources(Arena *arena, const Comparison *comparison, bool old_side, Strings *lines)
{
    bool any_paired = false;
    LIST_EACH (pair, &comparison->pairs) {
        any_paired |= (*pair)->old_cell != NULL && (*pair)->new_cell != NULL;
    }
    Results tables = {0};
    const Table *last = NULL;
    LIST_EACH (pair, &comparison->pairs) {
        const Cell *cell = old_side ? (*pair)->old_cell : (*pair)->new_cell;
        const Cell *other = old_side ? (*pair)->new_cell : (*pair)->old_cell;
        if (cell != NULL && cell->table != last && (other != NULL || !any_paired)) {
            last = cell->table;
            LIST_PUSH(arena, &tables, as_credited(arena, *last));
        }
    }
    const Strings sources = words_sources(arena, &tables, SIZE_MAX, " ");
    LIST_EACH (source, &sources) {
        strings_printf(arena, lines, "%s: %s", old_side ? "Old" : "New", *source);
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
    page_paragraph(page, answer_words(arena, comparison, &tally));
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
    const Table *source = comparison.cycles_source;
    if (source == NULL) {
        return "";
    }
    const ComparisonTally tally = tally_of(&comparison);
    return arena_printf(arena, "%s (credit: %s); 'dsbench compare published FILE' shows each",
                        cycles_words(arena, source, &tally), source->credit);
}
