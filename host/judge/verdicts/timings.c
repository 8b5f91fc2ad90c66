/* Every cell is indexed by its access alone, so that a choice can be judged again in the other
 * address pattern and on other chips. Each such verdict still rests on two rows of one table. */
#include "judge/verdicts/timings.h"

#include "base/text.h"

static const char *access_key(Arena *arena, const Cell *cell)
{
    return axes_key(arena, cell->axes, AXIS_BIT(AXIS_STRIDE) | AXIS_BIT(AXIS_WAVES));
}

static bool same_setup(const Cell *left, const Cell *right)
{
    const Table *one = left->table;
    const Table *other = right->table;
    return text_equal(one->target, other->target) && one->source == other->source &&
           text_equal(one->device, other->device) && one->wave_size == other->wave_size &&
           one->mode == other->mode && left->axes->waves == right->axes->waves;
}

static void index_cell(Arena *arena, Map *alike, const Cell *cell)
{
    SCRATCH_ARENA(scratch);
    CellList *cells = MAP_ITEM(arena, alike, access_key(&scratch, cell), CellList);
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

static void add_tables(Arena *arena, Timings *timings, const Results *tables)
{
    LIST_EACH (table, tables) {
        LIST_PUSH(arena, &timings->all, *table);
        LIST_EACH (cell, &(*table)->cells) {
            index_cell(arena, &timings->alike, cell);
        }
    }
}

Timings timings_make(Predictor *predictor, Results judged, Results background, double tolerance)
{
    Timings timings = {judged, .tolerance = tolerance, .predictor = predictor};
    add_tables(predictor->arena, &timings, &judged);
    add_tables(predictor->arena, &timings, &background);
    return timings;
}

const CellList *timings_alike(const Timings *timings, const Cell *cell)
{
    SCRATCH_ARENA(scratch);
    return map_find(&timings->alike, access_key(&scratch, cell));
}

const Cell *cell_in_other_pattern(const CellList *alike, const Cell *cell)
{
    const PatternKind own = cell_pattern(cell);
    if (own != ADDRESSES_SHARED && own != ADDRESSES_DENSE) {
        return NULL;
    }
    const PatternKind wanted = own == ADDRESSES_SHARED ? ADDRESSES_DENSE : ADDRESSES_SHARED;
    LIST_EACH (other, alike) {
        if (cell_pattern(*other) == wanted && same_setup(*other, cell)) {
            const Cell *in_run = table_find_cell(cell->table, (*other)->axes);
            return in_run != NULL ? in_run : *other;
        }
    }
    return NULL;
}
