/* Pairs the cells of two sets of results, and judges each row against its counterpart.
 *
 * The old cells are indexed by their axes, and each new cell meets those that it may pair with.
 * Between runs of one device, times or counted cycles are compared. Between other tables, each row
 * becomes a ratio to its cell's old winner, and the ratios are compared. What is left on one side
 * is listed too, and searched for rows that only an address pattern keeps apart.
 *
 * Published cycles pair by instruction and not by cell, since they do not state their offsets. */
#include "results/compare/compare.h"

#include "base/map.h"
#include "base/text.h"

#include <math.h>

/* A printed header gives the accesses to six digits. */
#define ACCESSES_PRECISION 1e-5

/* A PatternGap is only a hint, and not worth trying every pair of strides in two long sweeps. */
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
    Map old_by_axes; /* to OldCells; the key leaves out the waves and the lanes */
    OldCells old_cells;
    Map paired_in_cycles; /* the rows that met published cycles, by row_identity */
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

bool difference_is_finding(const Difference *difference)
{
    const Basis basis = difference->pair->basis;
    const Change change = difference->change;
    return change == CHANGE_WRONG_DATA || (basis == BASIS_TIME && change == CHANGE_SLOWER) ||
           (basis == BASIS_PUBLISHED_CYCLES &&
            (change == CHANGE_SLOWER || change == CHANGE_FASTER));
}

bool table_is_published_cycles(const Table *table)
{
    return table->source == SOURCE_PUBLISHED && table_is_instructions(table);
}

/* Judging a pair */

/* If one cell is from LLVM's tables, which do not say how many lanes were on: the other. */
static const Cell *beside_llvm(const Cell *old_cell, const Cell *new_cell)
{
    if (old_cell == NULL || new_cell == NULL ||
        cell_is_inferred_conflict_free(old_cell) == cell_is_inferred_conflict_free(new_cell)) {
        return NULL;
    }
    return cell_is_inferred_conflict_free(old_cell) ? new_cell : old_cell;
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

/* An instruction table lists different operations, which do not compete. */
static bool hold_rivals(const Cell *old_cell, const Cell *new_cell)
{
    return !table_is_instructions(old_cell->table) && !table_is_instructions(new_cell->table);
}

/* Whether the row is timed on both sides, and is a way to do what the others of its cell do. */
static bool is_rival(const CellPair *pair, const Row *old_row)
{
    return row_is_plain(old_row) && hold_rivals(pair->old_cell, pair->new_cell) &&
           row_is_comparable(old_row) && row_is_comparable(counterpart(pair->new_cell, old_row));
}

static bool keeps_up(const Row *row, const Row *winner, double tolerance)
{
    return estimates_differ(row->seconds, winner->seconds, tolerance) <= 0;
}

static bool lanes_explain(const CellPair *pair)
{
    const Cell *cell = beside_llvm(pair->old_cell, pair->new_cell);
    const bool is_new = cell == pair->new_cell;
    return cell != NULL &&
           lanes_explain_winner(cell->table,
                                counterpart(cell, is_new ? pair->old_winner : pair->new_winner),
                                is_new ? pair->new_winner : pair->old_winner);
}

static void find_winners(CellPair *pair, double tolerance)
{
    const Cell *cell = pair->old_cell;
    size_t rivals = 0;
    EACH (row, cell->rows, cell->count) {
        if (is_rival(pair, *row)) {
            pair->old_winner = better_row(pair->old_winner, *row);
            pair->new_winner = better_row(pair->new_winner, counterpart(pair->new_cell, *row));
            rivals++;
        }
    }
    if (rivals < 2) {
        return;
    }
    bool on_both_sides = false; /* some row is among the winners */
    bool on_one_side = false;
    EACH (row, cell->rows, cell->count) {
        if (is_rival(pair, *row)) {
            const bool won = keeps_up(*row, pair->old_winner, tolerance);
            const bool wins =
                keeps_up(counterpart(pair->new_cell, *row), pair->new_winner, tolerance);
            on_both_sides |= won && wins;
            on_one_side |= won != wins;
        }
    }
    if (!on_both_sides) {
        pair->winners = lanes_explain(pair) ? WINNERS_DIFFER_BY_LANES : WINNERS_DIFFER;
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

/* From the seconds where the clock is known, so that an edited time still counts. */
static Estimate cycles_of(const CellPair *pair, const Row *row)
{
    const double stated = fmax(pair->old_cell->table->accesses, pair->new_cell->table->accesses);
    const double accesses = stated != 0 ? stated : ACCESSES_PER_ROW;
    const double scale =
        row->clock_mhz != 0 ? row->clock_mhz * 1e6 / accesses : row->cycles / row->seconds.value;
    return (Estimate){row->seconds.value * scale, row->seconds.low * scale,
                      row->seconds.high * scale};
}

/* Cycles that rest on the nominal clock, or on events, cannot vouch for a chip's counter. */
static bool has_exact_cycles(const Row *row)
{
    return row_is_comparable(row) && row->cycles != 0 &&
           text_equal(row->clock_source, CLOCK_COUNTER) && !row_has_flag(row, FLAG_EVENT_TIMED);
}

static bool can_compare(const CellPair *pair, const Row *old_row, const Row *new_row)
{
    switch (pair->basis) {
    case BASIS_TIME:
        return row_is_comparable(old_row) && row_is_comparable(new_row);
    case BASIS_RATIO:
        return is_rival(pair, old_row);
    default:
        return has_exact_cycles(old_row) && has_exact_cycles(new_row);
    }
}

static void set_values(Difference *difference)
{
    const CellPair *pair = difference->pair;
    const Row *old_row = difference->old_row;
    const Row *new_row = difference->new_row;
    if (pair->basis == BASIS_RATIO) {
        difference->old_value = ratio_to(old_row, pair->old_winner);
        difference->new_value = ratio_to(new_row, counterpart(pair->new_cell, pair->old_winner));
        return;
    }
    difference->in_cycles =
        pair->basis != BASIS_TIME || (counted_cycles(old_row) && counted_cycles(new_row));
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
    } else if (can_compare(pair, old_row, new_row)) {
        set_values(&difference);
        difference.change = pair->basis == BASIS_RATIO && old_row == pair->old_winner
                                ? CHANGE_REFERENCE
                                : classify(difference.old_value, difference.new_value, tolerance);
    }
    if (pair->basis == BASIS_MODELLED_CYCLES && difference.change == CHANGE_SAME) {
        difference.change = CHANGE_CANNOT_TELL; /* a model that fits is no evidence */
    }
    return difference;
}

static const char *row_identity(Arena *arena, const Row *row)
{
    return arena_printf(arena, "%p", (const void *)row);
}

/* Either row may be NULL. The other is then left out if it has already met published cycles. */
static void add_difference(Comparer *comparer, const CellPair *pair, const Row *old_row,
                           const Row *new_row)
{
    Arena *arena = comparer->arena;
    Comparison *comparison = &comparer->comparison;
    const Difference difference = difference_of(pair, old_row, new_row, comparer->tolerance);
    if (!difference_is_one_sided(&difference)) {
        comparison->has_finding |= difference_is_finding(&difference);
        comparison->judged_something |=
            pair->basis != BASIS_MODELLED_CYCLES &&
            (difference.change != CHANGE_CANNOT_TELL || difference.new_value.value != 0);
    } else if (map_find(&comparer->paired_in_cycles,
                        row_identity(arena, difference_row(&difference))) != NULL) {
        return;
    }
    LIST_PUSH(arena, &comparison->differences, difference);
}

/* Pairing with published cycles */

/* What a row must share with published cycles, or "" if it is not one aligned instruction with all
 * lanes side by side. Lanes that read one address take as long, as the same source measured. */
static const char *cycles_key(Arena *arena, const Table *table, const Row *row)
{
    const Axes *axes = &row->axes;
    const bool conflict_free =
        row_is_dense(row) || (row_is_shared(row) && axes->direction == ACCESS_READ);
    if (row->sequence == NULL || row->sequence->count != 1 || !conflict_free || axes->lanes != 0 ||
        axes->align < natural_alignment(row_dense_stride(row))) {
        return "";
    }
    return arena_printf(arena, "%s %s %u %u %u %u", table->target,
                        operation_name(row->sequence->instructions[0].operation), axes->metric,
                        table->mode, axes->waves, table_wave_size(table));
}

typedef struct {
    const Cell *cell;
    const Row *row;
} PlacedRow;

typedef LIST(PlacedRow) PlacedRows;

/* Those of the published cycles, or else those of all other tables. */
static PlacedRows rows_of(Arena *arena, const Results *results, bool published_cycles)
{
    PlacedRows rows = {0};
    LIST_EACH (table, results) {
        if (table_is_published_cycles(*table) != published_cycles) {
            continue;
        }
        LIST_EACH (cell, &(*table)->cells) {
            EACH (row, cell->rows, cell->count) {
                LIST_PUSH(arena, &rows, (PlacedRow){cell, *row});
            }
        }
    }
    return rows;
}

static void add_cycles_pair(Comparer *comparer, const PlacedRow *published, const PlacedRow *other,
                            bool published_is_old)
{
    Arena *arena = comparer->arena;
    const PlacedRow *old = published_is_old ? published : other;
    const PlacedRow *new = published_is_old ? other : published;
    CellPair *pair = NEW_COPY(arena, CellPair,
                              {old->cell, new->cell, new->cell, .basis = BASIS_MODELLED_CYCLES});
    if (!source_is_modelled(other->cell->table->source)) {
        pair->basis = BASIS_PUBLISHED_CYCLES;
        comparer->comparison.cycles_source = published->cell->table;
    }
    LIST_PUSH(arena, &comparer->comparison.pairs, pair);
    add_difference(comparer, pair, old->row, new->row);
    map_add(arena, &comparer->paired_in_cycles, row_identity(arena, old->row));
    map_add(arena, &comparer->paired_in_cycles, row_identity(arena, new->row));
}

static void pair_cycles(Comparer *comparer, const Results *published_side,
                        const Results *other_side, bool published_is_old)
{
    Arena *arena = comparer->arena;
    const PlacedRows published_rows = rows_of(arena, published_side, true);
    if (published_rows.count == 0) {
        return;
    }
    Map by_key = {0};
    LIST_EACH (published, &published_rows) {
        const char *key = cycles_key(arena, published->cell->table, published->row);
        *map_slot(arena, &by_key, key) = *key != '\0' ? published : NULL;
    }
    const PlacedRows other_rows = rows_of(arena, other_side, false);
    LIST_EACH (other, &other_rows) {
        const PlacedRow *published =
            map_find(&by_key, cycles_key(arena, other->cell->table, other->row));
        if (published != NULL) {
            add_cycles_pair(comparer, published, other, published_is_old);
        }
    }
}

/* Pairing cells */

static void add_pair(Comparer *comparer, const Cell *old_cell, const Cell *new_cell)
{
    Arena *arena = comparer->arena;
    CellPair *pair = NEW_COPY(arena, CellPair,
                              {.old_cell = old_cell,
                               .new_cell = new_cell,
                               .cell = new_cell != NULL ? new_cell : old_cell});
    if (old_cell != NULL && new_cell != NULL) {
        pair->basis = same_device(old_cell->table, new_cell->table) ? BASIS_TIME : BASIS_RATIO;
        find_winners(pair, comparer->tolerance);
    }
    LIST_PUSH(arena, &comparer->comparison.pairs, pair);
    for (size_t index = 0; old_cell != NULL && index < old_cell->count; index++) {
        const Row *row = old_cell->rows[index];
        add_difference(comparer, pair, row, counterpart(new_cell, row));
    }
    for (size_t index = 0; new_cell != NULL && index < new_cell->count; index++) {
        const Row *row = new_cell->rows[index];
        if (counterpart(old_cell, row) == NULL) {
            add_difference(comparer, pair, NULL, row);
        }
    }
}

/* The cells in `map` that agree with this one on the axes that are not `left_out`. */
static OldCells *cells_alike(Arena *arena, Map *map, const Cell *cell, AxisSet left_out)
{
    const Axes axes = cell_inferred_axes(cell);
    return MAP_ITEM(arena, map,
                    axes_key(arena, &axes, left_out | AXIS_BIT(AXIS_WAVES) | AXIS_BIT(AXIS_LANES)),
                    OldCells);
}

/* Devices differ in their default waves and a published table gives none, so between those the
 * waves must match only where one side sweeps them. */
static bool may_pair(const Comparer *comparer, const Cell *old_cell, const Cell *new_cell)
{
    const Table *old_table = old_cell->table;
    const Table *new_table = new_cell->table;
    if (table_is_published_cycles(old_table) != table_is_published_cycles(new_table) ||
        (comparer->shares_a_target && !text_equal(old_table->target, new_table->target)) ||
        (old_cell->axes->lanes != new_cell->axes->lanes &&
         beside_llvm(old_cell, new_cell) == NULL)) {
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

/* The rows that the two cells would compare, if their addresses were the same. */
static size_t rows_in_common(const Comparer *comparer, const Cell *old_cell, const Cell *new_cell)
{
    const bool needs_rivals = !same_device(old_cell->table, new_cell->table);
    if (!may_pair(comparer, old_cell, new_cell) ||
        (needs_rivals && !hold_rivals(old_cell, new_cell))) {
        return 0;
    }
    size_t rows = 0;
    EACH (row, new_cell->rows, new_cell->count) {
        rows += counterpart(old_cell, *row) != NULL;
    }
    return rows;
}

static void note_gap(Comparer *comparer, const Cell *new_cell, const OldCells *unpaired)
{
    PatternGap *gap = &comparer->comparison.gap;
    for (size_t tried = 0; tried < unpaired->count && tried < MOST_CELLS_TRIED_FOR_GAP; tried++) {
        const Cell *old_cell = unpaired->items[tried]->cell;
        const size_t rows = rows_in_common(comparer, old_cell, new_cell);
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

/* Counting lanes, and winners */

static ChipFits fit_lanes(Arena *arena, const Comparison *comparison)
{
    FitPoints points = {0};
    LIST_EACH (difference, &comparison->differences) {
        const CellPair *pair = difference->pair;
        const Cell *cell = beside_llvm(pair->old_cell, pair->new_cell);
        if (cell != NULL && row_is_comparable(difference->old_row) &&
            row_is_comparable(difference->new_row)) {
            const bool is_new = cell == pair->new_cell;
            LIST_PUSH(arena, &points,
                      (FitPoint){(is_new ? pair->old_cell : pair->new_cell)->table,
                                 is_new ? difference->old_row : difference->new_row, cell->table,
                                 is_new ? difference->new_row : difference->old_row});
        }
    }
    return lane_fits(arena, &points);
}

static void count_winners(Comparison *comparison)
{
    LIST_EACH (item, &comparison->pairs) {
        CellPair *pair = *item;
        const Cell *cell = beside_llvm(pair->old_cell, pair->new_cell);
        LIST_EACH (fit, &comparison->fits) {
            pair->set_aside |= cell != NULL && text_equal(cell->table->target, fit->target) &&
                               row_active_lanes(cell->table, cell->rows[0]) != fit->best.lanes;
        }
        comparison->winners[pair->winners] += !pair->set_aside;
    }
    comparison->has_finding |= comparison->winners[WINNERS_DIFFER] > 0;
}

/* If so, only tables of one target pair. Published cycles do not count, so that a run of their chip
 * is still compared with the published tables of other chips. */
static bool share_a_target(const Results *old_results, const Results *new_results)
{
    LIST_EACH (old, old_results) {
        LIST_EACH (new, new_results) {
            if (text_equal((*old)->target, (*new)->target) && !table_is_published_cycles(*old) &&
                !table_is_published_cycles(*new)) {
                return true;
            }
        }
    }
    return false;
}

Comparison compare_results(Arena *arena, const Results *old_results, const Results *new_results,
                           double tolerance)
{
    Comparer comparer = {.arena = arena,
                         .tolerance = tolerance,
                         .shares_a_target = share_a_target(old_results, new_results)};
    pair_cycles(&comparer, old_results, new_results, true);
    pair_cycles(&comparer, new_results, old_results, false);
    LIST_EACH (table, old_results) {
        LIST_EACH (cell, &(*table)->cells) {
            OldCell *candidate = NEW_COPY(arena, OldCell, {.cell = cell});
            OldCells *alike = cells_alike(arena, &comparer.old_by_axes, cell, 0);
            LIST_PUSH(arena, alike, candidate);
            LIST_PUSH(arena, &comparer.old_cells, candidate);
        }
    }
    LIST_EACH (table, new_results) {
        LIST_EACH (cell, &(*table)->cells) {
            pair_up(&comparer, cell);
        }
    }
    add_unpaired(&comparer);
    comparer.comparison.fits = fit_lanes(arena, &comparer.comparison);
    count_winners(&comparer.comparison);
    return comparer.comparison;
}

bool comparison_check_units(const Comparison *comparison, Error *error)
{
    LIST_EACH (difference, &comparison->differences) {
        const CellPair *pair = difference->pair;
        if (pair->basis != BASIS_TIME ||
            !can_compare(pair, difference->old_row, difference->new_row)) {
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
