#include "analysis/compare.h"

#include "base/map.h"
#include "base/text.h"

const char *const change_names[CHANGE_COUNT] = {
    "wrong-data", "slower", "faster", "cannot-tell", "same", "reference", "only-old", "only-new"};

typedef struct {
    const Cell *cell;
    bool paired;
} Candidate;

typedef LIST(Candidate *) Candidates;

typedef struct {
    Arena *arena;
    double tolerance;
    bool shares_a_target;
    Map old_by_axes; /* to Candidates; the key leaves out the waves */
    Candidates old_cells;
    Comparison comparison;
} Comparer;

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

/* The row's counterpart, if both have times to compare. */
static const Row *timed_counterpart(const CellPair *pair, const Row *old_row)
{
    const Row *new_row = counterpart(pair->new_cell, old_row);
    return row_is_comparable(old_row) && row_is_comparable(new_row) ? new_row : NULL;
}

static void find_winners(CellPair *pair, double tolerance)
{
    const Cell *cell = pair->old_cell;
    size_t shared = 0;
    for (size_t index = 0; index < cell->count; index++) {
        const Row *new_row = timed_counterpart(pair, cell->rows[index]);
        if (new_row != NULL) {
            pair->old_winner = better_row(pair->old_winner, cell->rows[index]);
            pair->new_winner = better_row(pair->new_winner, new_row);
            shared++;
        }
    }
    if (shared < 2) {
        return;
    }
    bool on_both_sides = false;
    bool on_one_side = false;
    for (size_t index = 0; index < cell->count; index++) {
        const Row *new_row = timed_counterpart(pair, cell->rows[index]);
        if (new_row != NULL) {
            const bool won = estimates_differ(cell->rows[index]->seconds, pair->old_winner->seconds,
                                              tolerance) <= 0;
            const bool wins =
                estimates_differ(new_row->seconds, pair->new_winner->seconds, tolerance) <= 0;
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
    } else if (pair->old_winner != NULL && timed_counterpart(pair, old_row) != NULL) {
        difference.old_value =
            pair->by_ratio ? ratio_to(old_row, pair->old_winner) : old_row->seconds;
        difference.new_value =
            pair->by_ratio ? ratio_to(new_row, counterpart(pair->new_cell, pair->old_winner))
                           : new_row->seconds;
        difference.change = pair->by_ratio && old_row == pair->old_winner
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

static Candidates *candidates_for(Comparer *comparer, const Axes *axes)
{
    Arena *arena = comparer->arena;
    void **slot =
        map_slot(arena, &comparer->old_by_axes, axes_key(arena, axes, AXIS_BIT(AXIS_WAVES)));
    if (*slot == NULL) {
        *slot = NEW(arena, Candidates, 1);
    }
    return *slot;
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
    const Candidates *candidates = candidates_for(comparer, new_cell->axes);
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
            (*candidate)->paired = paired = true;
        }
    }
    if (!paired) {
        add_pair(comparer, NULL, new_cell);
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
            Candidate *candidate = NEW(arena, Candidate, 1);
            candidate->cell = cell;
            Candidates *alike = candidates_for(&comparer, cell->axes);
            LIST_PUSH(arena, alike, candidate);
            LIST_PUSH(arena, &comparer.old_cells, candidate);
        }
    }
    LIST_EACH (table, new_results) {
        comparer.shares_a_target |= *map_slot(arena, &old_targets, (*table)->target) != NULL;
    }
    LIST_EACH (table, new_results) {
        LIST_EACH (cell, &(*table)->cells) {
            pair_up(&comparer, cell);
        }
    }
    LIST_EACH (candidate, &comparer.old_cells) {
        if (!(*candidate)->paired) {
            add_pair(&comparer, (*candidate)->cell, NULL);
        }
    }
    return comparer.comparison;
}

bool comparison_has_common_rows(const Comparison *comparison)
{
    LIST_EACH (difference, &comparison->differences) {
        if (difference->old_row != NULL && difference->new_row != NULL) {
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
