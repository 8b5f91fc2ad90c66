#include "results/compare/lane_fit.h"

#include "base/map.h"
#include "base/text.h"
#include "results/rows/predicted.h"

#include <math.h>

/* Beyond the fit's own unknowns. With fewer, any count would fit. */
enum { FEWEST_SPARE_ROWS = 4 };

/* The model fits LLVM's tables best with so many on. */
enum { INFERRED_LANES = 8 };

/* Of one published table's points, each weighted by 1 / its published time squared. */
typedef struct {
    double weight;
    double cycles;
    double seconds;
} WeightedSums;

static double cycles_of(const FitPoint *point)
{
    return point->row->cycles != 0 ? point->row->cycles : point->row->seconds.value;
}

/* Less its table's weighted means, which takes the table's fixed cost out of the fit. */
static WeightedSums centred(const Map *sums, const FitPoint *point)
{
    const WeightedSums *sum = map_find(sums, point->published_table->name);
    const double seconds = point->published->seconds.value;
    return (WeightedSums){1 / (seconds * seconds), cycles_of(point) - sum->cycles / sum->weight,
                          seconds - sum->seconds / sum->weight};
}

/* The scale is 0 if there is no fit. */
static LaneFit fit_count(const FitPoints *points, uint32_t lanes)
{
    SCRATCH_ARENA(scratch);
    Map sums = {0};
    size_t unknowns = 1;
    bool has_misaligned = false;
    LIST_EACH (point, points) {
        WeightedSums *sum = MAP_ITEM(&scratch, &sums, point->published_table->name, WeightedSums);
        const double seconds = point->published->seconds.value;
        has_misaligned |= point->row->axes.align < BANK_BYTES;
        unknowns += sum->weight == 0;
        sum->weight += 1 / (seconds * seconds);
        sum->cycles += cycles_of(point) / (seconds * seconds);
        sum->seconds += 1 / seconds;
    }
    double covariance = 0;
    double variance = 0;
    LIST_EACH (point, points) {
        const WeightedSums off = centred(&sums, point);
        covariance += off.weight * off.cycles * off.seconds;
        variance += off.weight * off.cycles * off.cycles;
    }
    LaneFit fit = {lanes, .rows = points->count};
    if (!has_misaligned || points->count < unknowns + FEWEST_SPARE_ROWS || covariance <= 0) {
        return fit;
    }
    fit.scale = covariance / variance;
    LIST_EACH (point, points) {
        const WeightedSums off = centred(&sums, point);
        fit.mean_error +=
            fabs(fit.scale * off.cycles - off.seconds) * sqrt(off.weight) / (double)fit.rows;
    }
    return fit;
}

typedef struct {
    const char *target;
    FitPoints by_lanes[MAX_WAVE_SIZE + 1];
} ChipPoints;

ChipFits lane_fits(Arena *arena, const FitPoints *points)
{
    GROUPS(ChipPoints) chips = {0};
    LIST_EACH (point, points) {
        const char *target = point->table->target;
        const uint32_t lanes = row_active_lanes(point->table, point->row);
        if (text_equal(target, point->published_table->target) && lanes <= MAX_WAVE_SIZE) {
            ChipPoints *chip = GROUP_FOR(arena, &chips, target, {.target = target});
            LIST_PUSH(arena, &chip->by_lanes[lanes], *point);
        }
    }
    ChipFits fits = {0};
    LIST_EACH (chip, &chips) {
        ChipFit fitted = {.target = (*chip)->target};
        for (uint32_t lanes = 1; lanes <= MAX_WAVE_SIZE; lanes++) {
            const LaneFit fit = fit_count(&(*chip)->by_lanes[lanes], lanes);
            if (fit.scale == 0) {
                continue;
            }
            LIST_PUSH(arena, &fitted.counts, fit);
            if (FIRST_ORDER(ORDER(fitted.best.rows, fit.rows),
                            ORDER(fit.mean_error, fitted.best.mean_error)) < 0) {
                fitted.best = fit;
            }
        }
        if (fitted.counts.count > 0) {
            LIST_PUSH(arena, &fits, fitted);
        }
    }
    return fits;
}

static double predicted_cycles(const BankFile *banks, const Machine *machine, Row row,
                               uint32_t lanes)
{
    row.axes.lanes = lanes;
    return predicted_row(banks, machine, &row).cycles;
}

bool lanes_explain_winner(const Table *table, const Row *published_winner, const Row *winner)
{
    SCRATCH_ARENA(scratch);
    Machine machine;
    BankFile banks;
    if (!table_machine(table, &machine) || !bank_file_load(&scratch, NULL, &banks, &(Error){0})) {
        return false;
    }
    const uint32_t lanes = winner->axes.lanes;
    return predicted_cycles(&banks, &machine, *winner, lanes) <
               predicted_cycles(&banks, &machine, *published_winner, lanes) &&
           predicted_cycles(&banks, &machine, *winner, INFERRED_LANES) >=
               predicted_cycles(&banks, &machine, *published_winner, INFERRED_LANES);
}
