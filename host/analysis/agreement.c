/* Peers are the rows of one sequence that differ only in their addresses. For each set of peers,
 * lines are tried through the origin and through pairs of rows, and the one that most rows lie on
 * is kept. A least-squares fit would let a few wrong predictions pull the line off the right ones.
 */
#include "analysis/agreement.h"

#include "analysis/verdict.h"
#include "base/map.h"
#include "base/text.h"

#include <math.h>

/* Lines are tried through at most this many rows, spread evenly over the predictions. */
enum { MOST_ANCHORS = 16 };

typedef LIST(const Row *) Peers;

/* In seconds. */
typedef struct {
    double floor;
    double fixed;
    double scale;
} Fit;

static double line_at(Fit fit, const Row *row)
{
    return fit.fixed + fit.scale * row->prediction.cycles;
}

static bool fits(Fit fit, const Row *row)
{
    const double expected = fmax(fit.floor, line_at(fit, row));
    return row->seconds.low <= expected * (1 + DEFAULT_TOLERANCE) &&
           row->seconds.high >= expected / (1 + DEFAULT_TOLERANCE);
}

typedef struct {
    const Peers *peers;
    double cycle;       /* the seconds that one cycle adds to a row */
    double least_scale; /* those that one bank cycle adds, at the least */
    Fit best;
    size_t most_fitting;
} Fitting;

/* Of lines that fit as many rows, the first one tried stays. */
static void try_line(Fitting *fitting, double fixed, double scale)
{
    const Fit fit = {fitting->best.floor, fixed, scale};
    size_t count = 0;
    LIST_EACH (row, fitting->peers) {
        count += fits(fit, *row);
    }
    /* A bank cycle takes one cycle at most. A steeper line needs nearly every row for it, or a few
     * wrong predictions could outvote the right ones. */
    const bool believable =
        scale <= fitting->cycle * (1 + DEFAULT_TOLERANCE) || count * 5 >= fitting->peers->count * 4;
    if (believable && fixed >= 0 && scale * (1 + DEFAULT_TOLERANCE) >= fitting->least_scale &&
        count > fitting->most_fitting) {
        fitting->best = fit;
        fitting->most_fitting = count;
    }
}

/* A WGP has two sets of banks, and so has gfx1250. */
static double sets_of_banks(const Table *table)
{
    Target target;
    const double ports = target_find(table->target, &target) ? target.family->ports : 1;
    return ports * (table->mode == MODE_CU ? 1 : 2);
}

/* `peers` is in the order of the predictions. */
static Fit fit_peers(const Table *table, const Peers *peers)
{
    const Row *fastest = peers->items[0];
    LIST_EACH (row, peers) {
        fastest = (*row)->seconds.value < fastest->seconds.value ? *row : fastest;
    }
    /* No access is faster than its bank cycles on every set of banks at once. Without that bound, a
     * floor could explain away any conflict that did not happen. */
    const double cycle = fastest->cycles > 0 ? fastest->seconds.value / fastest->cycles
                                             : fastest->seconds.value / fastest->prediction.cycles;
    const double least_scale = cycle / sets_of_banks(table);
    Fitting fitting = {peers, cycle, least_scale, .best = {fastest->seconds.value, 0, least_scale}};
    try_line(&fitting, 0, cycle);
    try_line(&fitting, 0, least_scale);
    const size_t step = 1 + (peers->count - 1) / MOST_ANCHORS;
    for (size_t high = (peers->count - 1) % step; high < peers->count; high += step) {
        const Row *upper = peers->items[high];
        try_line(&fitting, 0, upper->seconds.value / upper->prediction.cycles);
        for (size_t low = 0; low < high; low += step) {
            const Row *lower = peers->items[low];
            const uint32_t rise = upper->prediction.cycles - lower->prediction.cycles;
            if (rise > 0) {
                const double scale = (upper->seconds.value - lower->seconds.value) / rise;
                try_line(&fitting, lower->seconds.value - scale * lower->prediction.cycles, scale);
            }
        }
    }
    return fitting.best;
}

static int by_prediction(const void *left_item, const void *right_item)
{
    const Row *left = *(const Row *const *)left_item;
    const Row *right = *(const Row *const *)right_item;
    return FIRST_ORDER(ORDER(left->prediction.cycles, right->prediction.cycles),
                       axes_compare(&left->axes, &right->axes));
}

static void judge_peers(Arena *arena, const Table *table, Peers *peers, Agreement *agreement)
{
    LIST_SORT(peers, by_prediction);
    const Fit fit = fit_peers(table, peers);
    LIST_EACH (item, peers) {
        const Row *row = *item;
        if (fits(fit, row)) {
            agreement->agreeing++;
            agreement->on_floor += fit.floor > line_at(fit, row) * (1 + DEFAULT_TOLERANCE);
        } else {
            LIST_PUSH(arena, &agreement->disagreements,
                      (Disagreement){row, row->seconds.value / fmax(fit.floor, line_at(fit, row))});
        }
    }
}

Agreement agreement_of(Arena *arena, const Table *table)
{
    const AxisSet address_axes = ADDRESS_AXES | AXIS_BIT(AXIS_ALIGN) | AXIS_BIT(AXIS_OFFSET);
    Agreement agreement = {0};
    GROUPS(Peers) all = {0};
    LIST_EACH (item, &table->rows) {
        const Row *row = *item;
        if (row->prediction.cycles == 0 || !row_is_comparable(row)) {
            agreement.unjudged += *row->prediction.verdict != '\0';
            continue;
        }
        const char *key =
            text_join(arena, axes_key(arena, &row->axes, address_axes), " ", row->label);
        Peers *peers = GROUP_FOR(arena, &all, key, {0});
        LIST_PUSH(arena, peers, row);
    }
    LIST_EACH (peers, &all) {
        judge_peers(arena, table, *peers, &agreement);
    }
    return agreement;
}
