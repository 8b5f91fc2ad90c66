/* Pairs the cells of two sets of results, and judges each row against its counterpart.
 *
 * The old cells are indexed by their axes, and each new cell meets those that it may pair with.
 * Between runs of one device, times or counted cycles are compared. Between other tables, each row
 * becomes a ratio to its cell's old winner, and the ratios are compared. What is left on one side
 * is listed too, and searched for rows that only an address pattern keeps apart. */
#include "analysis/compare.h"

#include "base/map.h"
#include "base/text.h"

#include <math.h>

/* A printed header gives the accesses to six digits. */
#define ACCESSES_PRECISION 1e-5

/* A hint is not worth holding every stride of one sweep against every stride of another. */
enum { MOST_CELLS_TRIED_FOR_GAP = 200 };

const char *const change_names[CHANGE_COUNT] = {
    "wrong-data", "slower", "faster", "cannot-tell", "same", "reference", "only-old", "only-new"};

typedef struct {
    const Cell *cell;
    bool paired;
} OldCell;

typedef LIST(OldCell *) OldCells;

typedef struct {
    Arena *arena;
    double tolerance;
    bool shares_a_target;
    Map old_by_axes; /* to OldCells; the key leaves out the waves */
    OldCells old_cells;
    Comparison comparison;
} Comparer;

const Row *difference_row(const Difference *difference)
{
    return difference->new_row != NULL ? difference->new_row : difference->old_row;
}

bool difference_is_one_sided(const Difference *difference)
{
    return difference->old_row == NULL || difference->new_row == NULL;
}

static const Row *counterpart(const Cell *cell, const Row *row)
{
    return cell != NULL ? cell_find_label(cell, row->label) : NULL;
}

static bool same_device(const Table *left, const Table *right)
{
    return left->source != SOURCE_PUBLISHED && left->source == right->source &&
           text_equal(left->target, right->target) && text_equal(left->device, right->device) &&
           left->wave_size == right->wave_size && left->mode == right->mode;
}

static bool both_timed(const CellPair *pair, const Row *old_row)
{
    return row_is_comparable(old_row) && row_is_comparable(counterpart(pair->new_cell, old_row));
}

/* Whether the row is timed on both sides, and is a way to do what the others of its cell do. */
static bool is_rival(const CellPair *pair, const Row *old_row)
{
    return row_is_plain(old_row) && !table_is_instructions(pair->old_cell->table) &&
           !table_is_instructions(pair->new_cell->table) && both_timed(pair, old_row);
}

/* A ratio to another row says something only among rivals. */
static bool can_compare(const CellPair *pair, const Row *old_row)
{
    return pair->by_ratio ? is_rival(pair, old_row) : both_timed(pair, old_row);
}

static const Row *find_reference(const CellPair *pair)
{
    const Row *fastest = NULL;
    for (size_t index = 0; index < pair->old_cell->count; index++) {
        if (can_compare(pair, pair->old_cell->rows[index])) {
            fastest = better_row(fastest, pair->old_cell->rows[index]);
        }
    }
    return pair->old_winner != NULL ? pair->old_winner : fastest;
}

static bool keeps_up(const Row *row, const Row *winner, double tolerance)
{
    return estimates_differ(row->seconds, winner->seconds, tolerance) <= 0;
}

static void find_winners(CellPair *pair, double tolerance)
{
    const Cell *cell = pair->old_cell;
    size_t shared = 0;
    for (size_t index = 0; index < cell->count; index++) {
        const Row *row = cell->rows[index];
        if (is_rival(pair, row)) {
            pair->old_winner = better_row(pair->old_winner, row);
            pair->new_winner = better_row(pair->new_winner, counterpart(pair->new_cell, row));
            shared++;
        }
    }
    if (shared < 2) {
        return;
    }
    bool on_both_sides = false;
    bool on_one_side = false;
    for (size_t index = 0; index < cell->count; index++) {
        const Row *row = cell->rows[index];
        if (is_rival(pair, row)) {
            const bool won = keeps_up(row, pair->old_winner, tolerance);
            const bool wins =
                keeps_up(counterpart(pair->new_cell, row), pair->new_winner, tolerance);
            on_both_sides |= won && wins;
            on_one_side |= won != wins;
        }
    }
    if (!on_both_sides) {
        pair->winners = WINNERS_DIFFER;
    } else {
        pair->winners = on_one_side ? WINNERS_OVERLAP : WINNERS_AGREE;
    }
}

static Estimate ratio_to(const Row *row, const Row *reference)
{
    const Estimate top = row->seconds;
    const Estimate bottom = reference->seconds;
    return (Estimate){top.value / bottom.value, top.low / bottom.high, top.high / bottom.low};
}

static bool counted_cycles(const Row *row)
{
    return row->clock_mhz != 0 && text_equal(row->clock_source, CLOCK_COUNTER);
}

/* From the seconds and not the column of cycles, so that an edited time still counts. */
static Estimate cycles_of(const CellPair *pair, const Row *row)
{
    const double stated = fmax(pair->old_cell->table->accesses, pair->new_cell->table->accesses);
    const double scale = row->clock_mhz * 1e6 / (stated != 0 ? stated : ACCESSES_PER_ROW);
    return (Estimate){row->seconds.value * scale, row->seconds.low * scale,
                      row->seconds.high * scale};
}

static void set_values(Difference *difference)
{
    const CellPair *pair = difference->pair;
    const Row *old_row = difference->old_row;
    const Row *new_row = difference->new_row;
    if (pair->by_ratio) {
        difference->old_value = ratio_to(old_row, pair->reference);
        difference->new_value = ratio_to(new_row, counterpart(pair->new_cell, pair->reference));
        return;
    }
    difference->in_cycles = counted_cycles(old_row) && counted_cycles(new_row);
    difference->old_value = difference->in_cycles ? cycles_of(pair, old_row) : old_row->seconds;
    difference->new_value = difference->in_cycles ? cycles_of(pair, new_row) : new_row->seconds;
}

static Change classify(Estimate old_value, Estimate new_value, double tolerance)
{
    const int order = estimates_differ(new_value, old_value, tolerance);
    if (order != 0) {
        return order > 0 ? CHANGE_SLOWER : CHANGE_FASTER;
    }
    /* "Same" is a claim too: no two values within the intervals may differ by more. */
    return new_value.high <= old_value.low * (1 + tolerance) &&
                   old_value.high <= new_value.low * (1 + tolerance)
               ? CHANGE_SAME
               : CHANGE_CANNOT_TELL;
}

static Difference difference_of(const CellPair *pair, const Row *old_row, const Row *new_row,
                                double tolerance)
{
    Difference difference = {pair, old_row, new_row, .change = CHANGE_CANNOT_TELL};
    if (old_row == NULL || new_row == NULL) {
        difference.change = old_row == NULL ? CHANGE_ONLY_NEW : CHANGE_ONLY_OLD;
    } else if (row_is_wrong(new_row)) {
        difference.change = row_is_wrong(old_row) ? CHANGE_SAME : CHANGE_WRONG_DATA;
    } else if (pair->reference != NULL && can_compare(pair, old_row)) {
        set_values(&difference);
        difference.change = pair->by_ratio && old_row == pair->reference
                                ? CHANGE_REFERENCE
                                : classify(difference.old_value, difference.new_value, tolerance);
    }
    return difference;
}

static void add_pair(Comparer *comparer, const Cell *old_cell, const Cell *new_cell)
{
    Arena *arena = comparer->arena;
    Comparison *comparison = &comparer->comparison;
    CellPair *pair = NEW(arena, CellPair, 1);
    *pair = (CellPair){
        .old_cell = old_cell, .new_cell = new_cell, .cell = new_cell != NULL ? new_cell : old_cell};
    if (old_cell != NULL && new_cell != NULL) {
        pair->by_ratio = !same_device(old_cell->table, new_cell->table);
        find_winners(pair, comparer->tolerance);
        pair->reference = find_reference(pair);
    }
    LIST_PUSH(arena, &comparison->pairs, pair);
    for (size_t index = 0; old_cell != NULL && index < old_cell->count; index++) {
        const Row *row = old_cell->rows[index];
        LIST_PUSH(arena, &comparison->differences,
                  difference_of(pair, row, counterpart(new_cell, row), comparer->tolerance));
    }
    for (size_t index = 0; new_cell != NULL && index < new_cell->count; index++) {
        const Row *row = new_cell->rows[index];
        if (counterpart(old_cell, row) == NULL) {
            LIST_PUSH(arena, &comparison->differences,
                      difference_of(pair, NULL, row, comparer->tolerance));
        }
    }
}

/* The cells in `map` that agree with this one on the axes that are not `left_out`. */
static OldCells *cells_alike(Arena *arena, Map *map, const Cell *cell, AxisSet left_out)
{
    const Axes axes = cell_inferred_axes(cell);
    return MAP_ITEM(arena, map, axes_key(arena, &axes, left_out | AXIS_BIT(AXIS_WAVES)), OldCells);
}

/* Devices differ in their default waves and a published table gives none, so between those the
 * waves must match only where one side sweeps them. */
static bool may_pair(const Comparer *comparer, const Cell *old_cell, const Cell *new_cell)
{
    const Table *old_table = old_cell->table;
    const Table *new_table = new_cell->table;
    if (comparer->shares_a_target && !text_equal(old_table->target, new_table->target)) {
        return false;
    }
    return old_cell->axes->waves == new_cell->axes->waves || old_cell->axes->waves == 0 ||
           new_cell->axes->waves == 0 ||
           (!same_device(old_table, new_table) && old_table->waves != 0 && new_table->waves != 0);
}

static void pair_up(Comparer *comparer, const Cell *new_cell)
{
    const OldCells *candidates = cells_alike(comparer->arena, &comparer->old_by_axes, new_cell, 0);
    /* Where both sides hold the same table, as when a file is held against a copy, it meets only
     * itself. */
    bool has_namesake = false;
    LIST_EACH (candidate, candidates) {
        has_namesake |= may_pair(comparer, (*candidate)->cell, new_cell) &&
                        text_equal((*candidate)->cell->table->name, new_cell->table->name);
    }
    bool paired = false;
    LIST_EACH (candidate, candidates) {
        const Cell *old_cell = (*candidate)->cell;
        if (may_pair(comparer, old_cell, new_cell) &&
            (!has_namesake || text_equal(old_cell->table->name, new_cell->table->name))) {
            add_pair(comparer, old_cell, new_cell);
            (*candidate)->paired = true;
            paired = true;
        }
    }
    if (!paired) {
        add_pair(comparer, NULL, new_cell);
    }
}

static void note_gap(Comparer *comparer, const Cell *new_cell, const OldCells *unpaired)
{
    PatternGap *gap = &comparer->comparison.gap;
    for (size_t tried = 0; tried < unpaired->count && tried < MOST_CELLS_TRIED_FOR_GAP; tried++) {
        const Cell *old_cell = unpaired->items[tried]->cell;
        size_t rows = 0;
        for (size_t index = 0; may_pair(comparer, old_cell, new_cell) && index < new_cell->count;
             index++) {
            rows += counterpart(old_cell, new_cell->rows[index]) != NULL;
        }
        if (rows > 0) {
            if (gap->rows == 0) {
                *gap = (PatternGap){.old_cell = old_cell, .new_cell = new_cell};
            }
            gap->rows += rows;
            return;
        }
    }
}

static void add_unpaired(Comparer *comparer)
{
    const AxisSet addresses = ADDRESS_AXES | AXIS_BIT(AXIS_ALIGN);
    Arena *arena = comparer->arena;
    Map unpaired = {0};
    LIST_EACH (candidate, &comparer->old_cells) {
        if (!(*candidate)->paired) {
            add_pair(comparer, (*candidate)->cell, NULL);
            OldCells *alike = cells_alike(arena, &unpaired, (*candidate)->cell, addresses);
            LIST_PUSH(arena, alike, *candidate);
        }
    }
    LIST_EACH (pair, &comparer->comparison.pairs) {
        const Cell *cell = (*pair)->cell;
        if ((*pair)->old_cell == NULL) {
            note_gap(comparer, cell, cells_alike(arena, &unpaired, cell, addresses));
        }
    }
}

Comparison compare_results(Arena *arena, const Results *old_results, const Results *new_results,
                           double tolerance)
{
    Comparer comparer = {.arena = arena, .tolerance = tolerance};
    Map old_targets = {0};
    LIST_EACH (table, old_results) {
        map_add(arena, &old_targets, (*table)->target);
        LIST_EACH (cell, &(*table)->cells) {
            OldCell *candidate = NEW(arena, OldCell, 1);
            candidate->cell = cell;
            OldCells *alike = cells_alike(arena, &comparer.old_by_axes, cell, 0);
            LIST_PUSH(arena, alike, candidate);
            LIST_PUSH(arena, &comparer.old_cells, candidate);
        }
    }
    LIST_EACH (table, new_results) {
        comparer.shares_a_target |= map_find(&old_targets, (*table)->target) != NULL;
    }
    LIST_EACH (table, new_results) {
        LIST_EACH (cell, &(*table)->cells) {
            pair_up(&comparer, cell);
        }
    }
    add_unpaired(&comparer);
    return comparer.comparison;
}

bool comparison_check_units(const Comparison *comparison, Error *error)
{
    LIST_EACH (item, &comparison->pairs) {
        const CellPair *pair = *item;
        if (pair->reference == NULL || pair->by_ratio) {
            continue;
        }
        const double before = pair->old_cell->table->accesses;
        const double after = pair->new_cell->table->accesses;
        if (before != 0 && after != 0 && fabs(after / before - 1) > ACCESSES_PRECISION) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "the old times are for %.10g accesses and the new for %.10g, so they do "
                        "not compare; scale one side's seconds and accesses to match the other",
                        before, after);
        }
    }
    return true;
}

bool comparison_judged_something(const Comparison *comparison)
{
    LIST_EACH (difference, &comparison->differences) {
        const bool compared =
            difference->change != CHANGE_CANNOT_TELL || difference->new_value.value != 0;
        if (!difference_is_one_sided(difference) && compared) {
            return true;
        }
    }
    return false;
}

bool comparison_has_finding(const Comparison *comparison)
{
    LIST_EACH (difference, &comparison->differences) {
        if (difference->change == CHANGE_WRONG_DATA ||
            difference->pair->winners == WINNERS_DIFFER ||
            (difference->change == CHANGE_SLOWER && !difference->pair->by_ratio)) {
            return true;
        }
    }
    return false;
}
