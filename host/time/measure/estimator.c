/* Whatever disturbs a window adds to it, so each length of window is reduced to its lowest cluster.
 * The long one's median less the short one's is then the cost of the passes between them. The rest
 * of the file asks whether that can be believed: whether a count may have wrapped, whether the
 * groups ran together, and whether the windows agree with each other. The clock comes from the same
 * samples. */
#include "time/measure/estimator.h"

#include <math.h>

/* What a window costs besides its passes, as a fraction of the long one, and beyond what a window
 * of one pass shows. A pause adds or hides far more. */
#define LEAST_FIXED_PART (-0.03)
#define MOST_FIXED_PART 0.10

/* A pass may seem to cost this many times a whole window of one pass, which is a rough measure. */
#define MOST_OVER_ONE_PASS 1.25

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
static Cluster counted(Arena *scratch, const Clocks *clocks, const Series *series, Window window)
{
    const double launch_seconds = least_launch_seconds(series);
    double *counts = NEW(scratch, double, series->samples.count);
    double *staggers = NEW(scratch, double, series->samples.count);
    size_t valid = 0;
    LIST_EACH (sample, &series->samples) {
        if (series->passes[window] == 0 ||
            window_count_is_valid(clocks, sample->windows[window], launch_seconds)) {
            counts[valid] = sample->windows[window].cycles;
            staggers[valid++] = sample->windows[window].stagger;
        }
    }
    if (valid == 0 || valid * VALID_SHARE < series->samples.count) {
        return (Cluster){0};
    }
    /* Counts that differ by a stagger belong together, or the lowest cluster would hold more of the
     * long windows than of the short. */
    return statistics_lowest_cluster(counts, valid, statistics_quantile(staggers, valid, 0.5));
}

/* The undisturbed event times of one window, each times `scale`. */
static Cluster timed(Arena *scratch, const Clocks *clocks, const Series *series, Window window,
                     double scale)
{
    Samples times = {0};
    LIST_EACH (sample, &series->samples) {
        LIST_PUSH(scratch, &times, sample->windows[window].seconds * scale);
    }
    return statistics_lowest_cluster(times.items, times.count, clocks->timer_step * scale);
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
    const size_t samples = MIN(windows[WINDOW_SHORT].count, windows[WINDOW_LONG].count);
    return (LoopCost){.cycles = value > 0 ? (Estimate){value, value - below, value + above}
                                          : (Estimate){0},
                      .samples = (uint32_t)samples};
}

/* Whether the windows' lengths agree with the cost of a pass. Pauses that fall into every short and
 * long window look like a slower loop, and only the window of one pass gives them away: `once` is
 * its count, or 0. `blur` is the timer's step. */
static bool is_in_step(const Series *series, const Cluster windows[WINDOW_COUNT], double once,
                       double per_pass, double blur)
{
    const double empty = windows[WINDOW_EMPTY].median.value;
    const double whole = windows[WINDOW_LONG].median.value - empty;
    const double fixed =
        windows[WINDOW_SHORT].median.value - empty - per_pass * series->passes[WINDOW_SHORT];
    return fixed + blur >= LEAST_FIXED_PART * whole &&
           fixed - blur <= MOST_FIXED_PART * whole + fmax(once - per_pass, 0) &&
           (once == 0 || per_pass <= MOST_OVER_ONE_PASS * once);
}

/* Whether a unit's groups did so in most samples. A group that can keep the LDS busy by itself may
 * have it first, so long as the others are waiting for it. */
static bool ran_together(const Series *series)
{
    size_t together = 0;
    LIST_EACH (sample, &series->samples) {
        const Elapsed *windows = sample->windows;
        together += windows[WINDOW_SHORT].overlap > 0.5 && windows[WINDOW_LONG].overlap > 0.5 &&
                    windows[WINDOW_LONG].even_pace > 0.5;
    }
    return 2 * together > series->samples.count;
}

LoopCost estimate_cost(const Clocks *clocks, const Series *series)
{
    SCRATCH_ARENA(scratch);
    Cluster windows[WINDOW_COUNT] = {
        [WINDOW_SHORT] = counted(&scratch, clocks, series, WINDOW_SHORT),
        [WINDOW_LONG] = counted(&scratch, clocks, series, WINDOW_LONG)};
    const bool event_timed = windows[WINDOW_SHORT].count == 0 || windows[WINDOW_LONG].count == 0;
    for (Window window = WINDOW_EMPTY; event_timed && window < WINDOW_COUNT; window++) {
        windows[window] = timed(&scratch, clocks, series, window, clocks->hertz);
    }
    const double blur = event_timed ? clocks->timer_step * clocks->hertz : 0;
    LoopCost cost = cost_between(series, windows, blur);
    cost.event_timed = event_timed;
    const double once = counted(&scratch, clocks, series, WINDOW_ONCE).median.high /
                        (1 - series->once_waves_left_out);
    if (cost.cycles.value <= 0) {
        cost.problem = TIMING_PROBLEM_NO_TIME;
    } else if (!ran_together(series)) {
        cost.problem = TIMING_PROBLEM_IN_TURN;
    } else if (!is_in_step(series, windows, once, cost.cycles.value, blur)) {
        cost.problem = TIMING_PROBLEM_OUT_OF_STEP;
        cost.cycles.low = 0; /* a pause only ever adds */
    }
    return cost;
}

bool cost_is_precise(const LoopCost *cost, uint32_t samples, double spread)
{
    return cost->samples >= samples && estimate_spread(cost->cycles) <= spread;
}

/* A series, with what it takes to read the clock from its long windows. */
typedef struct {
    const Series *series;
    Cluster counts;
    double least_launch_seconds;
    double usual_launch_seconds;
    double usual_launch_ticks; /* for which its groups start one after another */
} ClockSeries;

static double usual_launch_ticks(Arena *scratch, const Series *series)
{
    Samples ticks = {0};
    LIST_EACH (sample, &series->samples) {
        LIST_PUSH(scratch, &ticks, sample->windows[WINDOW_EMPTY].ticks);
    }
    return statistics_lowest_cluster(ticks.items, ticks.count, 1).mean;
}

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
    /* Events wait for the slowest unit, so the cycles must be the whole launch's too. */
    const double cycles = (window.ticks - source->usual_launch_ticks) * window.cycles_per_tick;
    const bool possible =
        cycles > 0 && (window.seconds + clocks->timer_step) * clocks->fastest_hertz > cycles;
    return undisturbed && possible ? (window.seconds - source->usual_launch_seconds) / cycles : NAN;
}

/* The periods are in the order in which they were read. */
static ClockRate rate_from_periods(const Clocks *clocks, const Samples *periods, double step)
{
    if (periods->count == 0) {
        return (ClockRate){0};
    }
    const double trend = statistics_trend(periods->items, periods->count);
    const Cluster fastest = statistics_lowest_cluster(periods->items, periods->count, step);
    if (!(fastest.mean > 0 && fastest.mean * clocks->slowest_hertz < 1)) {
        return (ClockRate){.error = INFINITY, .samples = periods->count};
    }
    /* The empty windows, which were subtracted, err as much as the long ones. */
    return (ClockRate){.hertz = 1 / fastest.mean,
                       .error = M_SQRT2 * fastest.mean_error / fastest.mean,
                       .trend = 1 / (1 + trend) - 1,
                       .samples = periods->count};
}

ClockRate estimate_clock(const Clocks *clocks, const SeriesList *list)
{
    SCRATCH_ARENA(scratch);
    LIST(ClockSeries) sources = {0};
    size_t rounds = 0;
    double least_cycles = INFINITY;
    LIST_EACH (item, list) {
        const Series *series = *item;
        const Cluster counts = counted(&scratch, clocks, series, WINDOW_LONG);
        if (counts.count > 0) {
            LIST_PUSH(&scratch, &sources,
                      (ClockSeries){series, counts, least_launch_seconds(series),
                                    timed(&scratch, clocks, series, WINDOW_EMPTY, 1).mean,
                                    usual_launch_ticks(&scratch, series)});
            rounds = MAX(rounds, series->samples.count);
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
    return rate_from_periods(clocks, &periods, clocks->timer_step / least_cycles);
}

bool clock_rate_is_usable(ClockRate rate)
{
    return rate.hertz > 0 && rate.error <= MOST_CLOCK_ERROR;
}
