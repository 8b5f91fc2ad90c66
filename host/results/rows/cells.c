#include "results/rows/cells.h"

#include "base/text.h"

#include <string.h>

/* Printed decimals are not exact in binary, and 4.95 must still touch 4.95. */
#define ROUNDING (1 + 1e-9)

static bool clearly_slower(Estimate slow, Estimate fast, double tolerance)
{
    return slow.value > fast.value * (1 + tolerance) * ROUNDING && slow.low > fast.high * ROUNDING;
}

int estimates_differ(Estimate left, Estimate right, double tolerance)
{
    return (int)clearly_slower(left, right, tolerance) -
           (int)clearly_slower(right, left, tolerance);
}

const Row *better_row(const Row *best, const Row *row)
{
    if (best == NULL || row == NULL) {
        return best == NULL ? row : best;
    }
    if (row_is_comparable(best)) {
        return row_is_comparable(row) && row->seconds.value < best->seconds.value ? row : best;
    }
    return row_is_comparable(row) || row_is_wrong(best) ? row : best;
}

PatternKind cell_pattern(const Cell *cell)
{
    return row_pattern_kind(cell->table, cell->rows[0]);
}

bool table_is_inferred_conflict_free(const Table *table)
{
    static const char *const reviews[] = {"D123634", "D123524", "D123956"};
    static const char *const chips[] = {"gfx900", "gfx1030", NULL};
    bool named = false;
    ARRAY_EACH (review, reviews) {
        named |= strncasecmp(table->name, *review, strlen(*review)) == 0;
    }
    return named && table->source == SOURCE_PUBLISHED && text_choice(table->target, chips) >= 0;
}

bool cell_is_inferred_conflict_free(const Cell *cell)
{
    return cell_pattern(cell) == ADDRESSES_UNSTATED && table_is_inferred_conflict_free(cell->table);
}

Axes cell_inferred_axes(const Cell *cell)
{
    Axes axes = *cell->axes;
    axes.stride = cell_pattern(cell) == ADDRESSES_UNSTATED ? 0 : axes.stride;
    return axes;
}
