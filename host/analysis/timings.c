#include "analysis/timings.h"

#include "base/text.h"
#include "results/axes.h"

typedef LIST(const Cell *) Cells;

static Cells *cells_alike(Arena *arena, Map *alike, const Cell *cell)
{
    Arena scratch = {0};
    void **slot = map_slot(
        arena, alike, axes_key(&scratch, cell->axes, AXIS_BIT(AXIS_STRIDE) | AXIS_BIT(AXIS_WAVES)));
    arena_free(&scratch);
    if (*slot == NULL) {
        *slot = NEW(arena, Cells, 1);
    }
    return *slot;
}

static bool same_setup(const Cell *left, const Cell *right)
{
    const Table *one = left->table;
    const Table *other = right->table;
    return text_equal(one->target, other->target) && one->source == other->source &&
           text_equal(one->device, other->device) && one->wave_size == other->wave_size &&
           one->mode == other->mode && left->axes->waves == right->axes->waves;
}

/* Of runs that repeat one another only the fullest cell is kept, so that look-ups stay short. */
static void index_cell(Arena *arena, Map *alike, const Cell *cell)
{
    Cells *cells = cells_alike(arena, alike, cell);
    if (cell_pattern(cell) >= ADDRESSES_STRIDED) {
        return;
    }
    LIST_EACH (held, cells) {
        if ((*held)->axes->stride == cell->axes->stride && same_setup(*held, cell)) {
            *held = cell->count > (*held)->count ? cell : *held;
            return;
        }
    }
    LIST_PUSH(arena, cells, cell);
}

Timings timings_make(Arena *arena, Results judged, Results background, double tolerance)
{
    Timings timings = {judged, background, tolerance, .layouts = array_layouts(arena)};
    const Results *const parts[] = {&judged, &background};
    for (size_t part = 0; part < COUNT_OF(parts); part++) {
        LIST_EACH (table, parts[part]) {
            LIST_EACH (cell, &(*table)->cells) {
                index_cell(arena, &timings.alike, cell);
            }
        }
    }
    return timings;
}

static int axes_against_cell(const void *axes, const void *cell)
{
    return axes_compare(axes, ((const Cell *)cell)->axes);
}

/* From the same run if it has one, otherwise from another run on the same device. */
static const Cell *in_other_pattern(const Cells *alike, const Cell *cell)
{
    const PatternKind own = cell_pattern(cell);
    if (own != ADDRESSES_SHARED && own != ADDRESSES_DENSE) {
        return NULL;
    }
    LIST_EACH (other, alike) {
        if (cell_pattern(*other) ==
                (own == ADDRESSES_SHARED ? ADDRESSES_DENSE : ADDRESSES_SHARED) &&
            same_setup(*other, cell)) {
            const Cell *in_run = bsearch((*other)->axes, cell->table->cells.items,
                                         cell->table->cells.count, sizeof(Cell), axes_against_cell);
            return in_run != NULL ? in_run : *other;
        }
    }
    return NULL;
}

static bool wins_on(const Scope *scope, const char *target)
{
    LIST_EACH (win, &scope->wins_elsewhere) {
        if (text_equal(win->cell->table->target, target)) {
            return true;
        }
    }
    return false;
}

/* A choice also wins if it beats the rival that the finding would put in its place. */
static Judgement against_same_rival(const Judgement *judgement, const Cell *cell, double tolerance)
{
    const Row *rival = judgement->rival;
    return judge(cell, cell_find_footprint(cell, judgement->chosen->sequence),
                 rival != NULL ? cell_find_footprint(cell, rival->sequence) : NULL, tolerance);
}

static const Judgement *find_reversal(Arena *arena, const Judgement *one, const Judgement *other,
                                      double tolerance)
{
    const Judgement *loss = one->verdict == VERDICT_CONTRADICTED ? one : other;
    const Judgement *tie = loss == one ? other : one;
    if (loss->verdict != VERDICT_CONTRADICTED || tie->verdict != VERDICT_TIE) {
        return NULL;
    }
    Judgement *reversal = NEW(arena, Judgement, 1);
    *reversal = against_same_rival(loss, tie->cell, tolerance);
    return reversal->verdict == VERDICT_CONFIRMED ? reversal : NULL;
}

static const ArrayCost *in_array(Arena *arena, const Timings *timings, const Cell *cell,
                                 const Row *row)
{
    if (row == NULL) {
        return NULL;
    }
    ArrayCost *cost = NEW(arena, ArrayCost, 1);
    *cost = array_cost(&timings->layouts, cell->table->target, cell->table->wave_size,
                       row->sequence, cell->axes->offset);
    return cost;
}

Scope timings_scope(Arena *arena, const Timings *timings, const Judgement *judgement,
                    Rejudge *rejudge, const void *question)
{
    const Cell *cell = judgement->cell;
    Map index = timings->alike; /* every cell has its key there, so nothing is added */
    const Cells *alike = cells_alike(arena, &index, cell);
    const Cell *twin = in_other_pattern(alike, cell);
    Scope scope = {0};
    if (twin != NULL) {
        scope.other_pattern = rejudge(question, twin, timings->tolerance);
        scope.reversal = find_reversal(arena, judgement, &scope.other_pattern, timings->tolerance);
    }
    if (!verdict_is_finding(judgement->verdict)) {
        return scope;
    }
    scope.chosen_in_array = in_array(arena, timings, cell, judgement->chosen);
    scope.rival_in_array = in_array(arena, timings, cell, judgement->rival);
    LIST_EACH (other, alike) {
        const char *target = (*other)->table->target;
        if (text_equal(target, cell->table->target) || wins_on(&scope, target) ||
            cell_inferred_axes(*other).stride != cell_inferred_axes(cell).stride) {
            continue;
        }
        Judgement there = rejudge(question, *other, timings->tolerance);
        if (there.verdict != VERDICT_CONFIRMED) {
            there = against_same_rival(judgement, *other, timings->tolerance);
        }
        if (there.verdict == VERDICT_CONFIRMED) {
            LIST_PUSH(arena, &scope.wins_elsewhere, there);
        }
    }
    return scope;
}

Holds scope_holds(const Judgement *judgement, const Scope *scope)
{
    const Verdict own = judgement->verdict;
    const Verdict other = scope->other_pattern.verdict;
    if (scope->other_pattern.cell == NULL || !verdict_is_decided(own) ||
        !verdict_is_decided(other)) {
        return HOLDS_UNKNOWN;
    }
    if (own == other || (verdict_is_finding(own) && verdict_is_finding(other))) {
        return HOLDS_IN_BOTH;
    }
    const bool ties = own == VERDICT_TIE || other == VERDICT_TIE;
    return ties && scope->reversal == NULL ? HOLDS_IN_ONE : HOLDS_WINNER_CHANGES;
}
