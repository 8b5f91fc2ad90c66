#include "measure/estimator.h"

#include <math.h>

/* What a window costs besides its passes, as a fraction of the long one. The barriers add a little,
 * and groups that start one after another hide a little. A pause adds or hides far more. */
#define LEAST_FIXED_PART (-0.03)
#define MOST_FIXED_PART 0.10

#define MOST_CLOCK_ERROR 0.025

/* The counter is given up for a case when under a tenth of its counts are valid. */
enum { VALID_SHARE = 10 };

bool window_count_is_valid(const Clocks *clocks, Elapsed window, double launch_seconds)
{
    const double longest = window.seconds + clocks->timer_step - launch_seconds;
    return clocks->counter_works && window.cycles > 0 &&
           longest * clocks->fastest_hertz < window.cycles + clocks->counter_period;
}

static double least_launch_seconds(const Series *series)
{
    double least = INFINITY;
    LIST_EACH (sample, &series->samples) {
        least = fmin(least, sample->windows[WINDOW_EMPTY].seconds);
    }
    return least;
}

/* The undisturbed counts of one window; none if too few are valid. */
static Cluster counted(const Clocks *clocks, const Series *series, Window window)
{
    const double launch_seconds = least_launch_seconds(series);
    Arena scratch = {0};
    Samples counts = {0};
    LIST_EACH (sample, &series->samples) {
        if (window_count_is_valid(clocks, sample->windows[window], launch_seconds)) {
            LIST_PUSH(&scratch, &counts, sample->windows[window].cycles);
        }
    }
    const Cluster cluster = counts.count * VALID_SHARE >= series->samples.count
                                ? statistics_lowest_cluster(counts.items, counts.count, 0)
                                : (Cluster){0};
    arena_free(&scratch);
    return cluster;
}

/* The undisturbed event times of one window, each times `scale`. */
static Cluster timed(const Clocks *clocks, const Series *series, Window window, double scale)
{
    Arena scratch = {0};
    Samples times = {0};
    LIST_EACH (sample, &series->samples) {
        LIST_PUSH(&scratch, &times, sample->windows[window].seconds * scale);
    }
    const Cluster cluster =
        statistics_lowest_cluster(times.items, times.count, clocks->timer_step * scale);
    arena_free(&scratch);
    return cluster;
}

/* The difference of the two medians cancels what a window costs besides its passes. `blur` is how
 * far off a reading may be however often it is taken. */
static LoopCost cost_between(const Series *series, const Cluster windows[WINDOW_COUNT], double blur)
{
    const Estimate few = windows[WINDOW_SHORT].median;
    const Estimate many = windows[WINDOW_LONG].median;
    const double passes = series->passes[WINDOW_LONG] - series->passes[WINDOW_SHORT];
    const double value = (many.value - few.value) / passes;
    const double below = (hypot(many.value - many.low, few.high - few.value) + blur) / passes;
    const double above = (hypot(many.high - many.value, few.value - few.low) + blur) / passes;
    const double empty = windows[WINDOW_EMPTY].median.value;
    const double fixed_part =
        (few.value - empty - value * series->passes[WINDOW_SHORT]) / (many.value - empty);
    const size_t samples = windows[WINDOW_SHORT].count < windows[WINDOW_LONG].count
                               ? windows[WINDOW_SHORT].count
                               : windows[WINDOW_LONG].count;
    return (LoopCost){
        .cycles = value > 0 ? (Estimate){value, value - below, value + above} : (Estimate){0},
        .samples = (uint32_t)samples,
        .inconsistent = !(fixed_part >= LEAST_FIXED_PART && fixed_part <= MOST_FIXED_PART)};
}

LoopCost estimate_cost(const Clocks *clocks, const Series *series)
{
    Cluster windows[WINDOW_COUNT] = {[WINDOW_SHORT] = counted(clocks, series, WINDOW_SHORT),
                                     [WINDOW_LONG] = counted(clocks, series, WINDOW_LONG)};
    const bool event_timed = windows[WINDOW_SHORT].count == 0 || windows[WINDOW_LONG].count == 0;
    for (Window window = 0; event_timed && window < WINDOW_COUNT; window++) {
        windows[window] = timed(clocks, series, window, clocks->hertz);
    }
    LoopCost cost =
        cost_between(series, windows, event_timed ? clocks->timer_step * clocks->hertz : 0);
    cost.event_timed = event_timed;
    /* Pauses so frequent that every window has its share look like a slower loop, except in the
     * shortest window of all. */
    cost.inconsistent |=
        series->most_cycles_per_pass > 0 && cost.cycles.value > series->most_cycles_per_pass;
    cost.cycles.low = cost.inconsistent ? 0 : cost.cycles.low; /* a pause only ever adds */
    return cost;
}

bool cost_is_precise(const LoopCost *cost, uint32_t samples, double spread)
{
    return cost->samples >= samples && !cost->inconsistent &&
           estimate_spread(cost->cycles) <= spread;
}

/* What makes a long window of one series a reading of the clock. */
typedef struct {
    const Series *series;
    Cluster counts;
    double least_launch_seconds;
    double usual_launch_seconds;
} ClockSeries;

/* Seconds per cycle, so that a slow clock and a pause both lie above the truth; NAN for none. */
static double read_period(const Clocks *clocks, const ClockSeries *source, size_t round)
{
    if (round >= source->series->samples.count) {
        return NAN;
    }
    const Elapsed window = source->series->samples.items[round].windows[WINDOW_LONG];
    const bool undisturbed = window_count_is_valid(clocks, window, source->least_launch_seconds) &&
                             window.cycles >= source->counts.least &&
                             window.cycles <= source->counts.most;
    return undisturbed ? (window.seconds - source->usual_launch_seconds) / window.cycles : NAN;
}

ClockRate estimate_clock(const Clocks *clocks, const SeriesList *list)
{
    Arena scratch = {0};
    LIST(ClockSeries) sources = {0};
    size_t rounds = 0;
    double least_cycles = INFINITY;
    LIST_EACH (item, list) {
        const Series *series = *item;
        const Cluster counts =
            series->samples.count > 0 ? counted(clocks, series, WINDOW_LONG) : (Cluster){0};
        if (counts.count > 0) {
            LIST_PUSH(&scratch, &sources,
                      (ClockSeries){series, counts, least_launch_seconds(series),
                                    timed(clocks, series, WINDOW_EMPTY, 1).mean});
            rounds = series->samples.count > rounds ? series->samples.count : rounds;
            least_cycles = fmin(least_cycles, counts.least);
        }
    }
    Samples periods = {0};
    for (size_t round = 0; round < rounds; round++) {
        LIST_EACH (source, &sources) {
            const double period = read_period(clocks, source, round);
            if (!isnan(period)) {
                LIST_PUSH(&scratch, &periods, period);
            }
        }
    }
    ClockRate rate = {.error = periods.count > 0 ? INFINITY : 0, .samples = periods.count};
    const Cluster fastest = periods.count > 0
                                ? statistics_lowest_cluster(periods.items, periods.count,
                                                            clocks->timer_step / least_cycles)
                                : (Cluster){0};
    if (fastest.mean > 0 && fastest.mean * clocks->slowest_hertz < 1) {
        rate.hertz = 1 / fastest.mean;
        rate.error =
            M_SQRT2 * fastest.mean_error / fastest.mean; /* the empty windows err as much */
        rate.trend = 1 / (1 + statistics_trend(periods.items, periods.count)) - 1;
    }
    arena_free(&scratch);
    return rate;
}

bool clock_rate_is_usable(ClockRate rate)
{
    return rate.hertz > 0 && rate.error <= MOST_CLOCK_ERROR;
}
