/* The survey times a probe kernel, which has one wave in each group and waits after every access.
 * It finds how long a pass of that takes, sees from the groups' records how many units run at once,
 * and then keeps the device busy until its clock stops rising. Those launches also show how fast
 * the cycle counter runs. Each answer is a quantile of many readings, so that no one of them
 * decides. */
#include "time/measure/meter.h"

#include <math.h>

/* Short enough to fit between pauses, and within one turn of a 20-bit counter. */
#define PROBE_SECONDS 150e-6

/* To show which groups had to queue, a probe lasts at least so long, and at least so many times
 * an empty launch or the timer's step. */
#define QUEUE_PROBE_SECONDS 400e-6
#define QUEUE_PROBE_FACTOR 3

/* Warming up goes in steps of this length, and ends with one that is no faster than the last. */
#define WARM_UP_STEP_SECONDS 0.04
#define STILL_RISING 1.005
#define LONGEST_WARM_UP_SECONDS 2.0
#define WARM_UP_BUDGET_SHARE 0.25

/* Only the RDNA3 and later manuals say which clock the counter follows. One that runs below this
 * share of the nominal clock, or faster than any GPU does, is taken to follow some other. The
 * nominal clock is no upper bound: cards run at 1.8 times theirs. */
#define SLOWEST_COUNTER 0.12
#define FASTEST_COUNTER_HERTZ 4.5e9

/* A pause that wraps the counter lowers a reading of its rate, and so does a clock that is still
 * rising. */
#define COUNTER_RATE_QUANTILE 0.98

/* The clock may yet rise above the one seen while warming up. */
#define CLOCK_HEADROOM 1.25

/* For a device that states no clock. It cancels out of every time that events give. */
#define ASSUMED_HERTZ 2e9

enum {
    READINGS = 16, /* behind each answer */
    GROWTH = 4,
    MOST_PASSES = 1 << 14, /* 50 million cycles or more: a timer that misses these is broken */
    FEWEST_WARM_UP_STEPS = 3
};

typedef struct {
    Meter *meter;
    Launch launch; /* of the probe, on one unit */
    double launch_seconds;
    double pass_seconds;
    Samples counter_rates; /* in the launches of the warm-up, but for the impossible ones */
    size_t impossible_rates;
} Survey;

static bool time_probe(const Survey *survey, uint32_t units, double passes, Elapsed *elapsed,
                       Error *error)
{
    Launch launch = survey->launch;
    shape_spread(&launch.shape, units);
    return meter_time(survey->meter, launch, (uint32_t)ceil(passes), elapsed, error);
}

/* The first is taken whatever the budget. */
static bool takes_reading(const Meter *meter, size_t taken)
{
    return taken == 0 || (taken < READINGS && !meter_budget_is_spent(meter));
}

/* One of the quickest times, which are the least paused. */
static bool time_quick(const Survey *survey, double passes, double *seconds, Error *error)
{
    double times[READINGS];
    size_t taken = 0;
    while (takes_reading(survey->meter, taken)) {
        Elapsed elapsed;
        if (!time_probe(survey, 1, passes, &elapsed, error)) {
            return false;
        }
        times[taken++] = elapsed.seconds;
    }
    *seconds = statistics_quantile(times, taken, 0.1);
    return true;
}

static double queue_probe_seconds(const Survey *survey)
{
    return fmax(QUEUE_PROBE_SECONDS, QUEUE_PROBE_FACTOR * fmax(survey->launch_seconds,
                                                               survey->meter->launcher.timer_step));
}

static bool calibrate(Survey *survey, Error *error)
{
    if (!time_quick(survey, 0, &survey->launch_seconds, error)) {
        return false;
    }
    for (uint32_t passes = 1; passes <= MOST_PASSES; passes *= GROWTH) {
        double seconds = 0;
        if (!time_quick(survey, passes, &seconds, error)) {
            return false;
        }
        if (seconds - survey->launch_seconds >= queue_probe_seconds(survey) / 2) {
            survey->pass_seconds = (seconds - survey->launch_seconds) / passes;
            return true;
        }
    }
    return FAIL(
        error, EXIT_UNUSABLE, "event times %s",
        survey->meter->launcher.device_seconds == 0
            ? "are all 0; this runtime's timer cannot be trusted, so try another ROCm release"
            : "do not grow with the work; is the GPU busy with something else?");
}

/* A device may report units that it will not use. Some groups then start only when others end. */
static bool count_units(const Survey *survey, uint32_t *units, Error *error)
{
    const Meter *meter = survey->meter;
    const uint32_t reported = shape_units(&meter->device, &meter->machine);
    const double passes = queue_probe_seconds(survey) / survey->pass_seconds;
    double groups[READINGS];
    size_t taken = 0;
    while (takes_reading(meter, taken)) {
        Elapsed elapsed;
        if (!meter_report(meter, "counting units", 0, error) ||
            !time_probe(survey, reported, passes, &elapsed, error)) {
            return false;
        }
        groups[taken++] = elapsed.at_once;
    }
    /* A stall can make a group late, but nothing lets a queued one start early. */
    *units = (uint32_t)fmax(
        statistics_quantile(groups, taken, 0.8) / survey->launch.shape.groups_per_unit, 1);
    return true;
}

static void note_counter_rate(Survey *survey, Elapsed elapsed)
{
    const double longest =
        elapsed.seconds + survey->meter->launcher.timer_step - survey->launch_seconds;
    if (elapsed.cycles < FASTEST_COUNTER_HERTZ * longest) {
        LIST_PUSH(survey->meter->arena, &survey->counter_rates, elapsed.cycles / longest);
    } else {
        survey->impossible_rates++;
    }
}

/* Gives the time of one undisturbed pass in this step. */
static bool run_warm_up_step(Survey *survey, uint32_t units, double passes, double until,
                             double *pass_seconds, Error *error)
{
    const Launcher *launcher = &survey->meter->launcher;
    SCRATCH_ARENA(scratch);
    Samples times = {0};
    bool ran = true;
    do {
        Elapsed elapsed = {0};
        ran = time_probe(survey, units, passes, &elapsed, error);
        LIST_PUSH(&scratch, &times, elapsed.seconds - survey->launch_seconds);
        note_counter_rate(survey, elapsed);
    } while (ran && launcher->device_seconds < until);
    *pass_seconds =
        statistics_lowest_cluster(times.items, times.count, launcher->timer_step).mean / passes;
    return ran;
}

static bool warm_up(Survey *survey, uint32_t units, Error *error)
{
    const Meter *meter = survey->meter;
    const double *now = &meter->launcher.device_seconds;
    const double end =
        fmin(*now + LONGEST_WARM_UP_SECONDS, WARM_UP_BUDGET_SHARE * meter->method.budget_seconds);
    double pass_seconds = survey->pass_seconds;
    for (int steps = 1;; steps++) {
        const double before = pass_seconds;
        const double passes =
            fmin(ceil(PROBE_SECONDS / fmax(before, survey->pass_seconds / (double)GROWTH)),
                 (double)MOST_PASSES);
        if (!meter_report(meter, "warming up", fmin((steps - 1) / (double)FEWEST_WARM_UP_STEPS, 1),
                          error) ||
            !run_warm_up_step(survey, units, passes, fmin(*now + WARM_UP_STEP_SECONDS, end),
                              &pass_seconds, error)) {
            return false;
        }
        const bool rising = before > pass_seconds * STILL_RISING;
        if (*now >= end || (steps >= FEWEST_WARM_UP_STEPS && !rising)) {
            return true;
        }
    }
}

static Clocks judge_clocks(const Survey *survey)
{
    const Meter *meter = survey->meter;
    const Samples *rates = &survey->counter_rates;
    /* A group that is moved during a pause gives an impossible count too, so the counter itself is
     * blamed only if nine in ten were. */
    const bool too_fast = survey->impossible_rates >= 9 * rates->count;
    const double rate =
        too_fast ? 0 : statistics_quantile(rates->items, rates->count, COUNTER_RATE_QUANTILE);
    const double nominal = meter->device.nominal_mhz * 1e6;
    const bool follows_clock = rate > SLOWEST_COUNTER * nominal;
    const double assumed = nominal > 0 ? nominal : ASSUMED_HERTZ;
    const double period = elapsed_counter_period(&meter->machine);
    const double fastest = CLOCK_HEADROOM * fmax(assumed, rate);
    /* On a slow clock, a window of the usual length would last long enough to hide a wrap. */
    const double safe_cycles = follows_clock ? period / 2 * rate / fastest : INFINITY;
    return (Clocks){.counter_works = follows_clock,
                    .counter_period = period,
                    .long_window_cycles = fmin(LONG_WINDOW_CYCLES, safe_cycles),
                    .slowest_hertz = SLOWEST_COUNTER * nominal,
                    .fastest_hertz = fastest,
                    .hertz = assumed};
}

bool survey_device(Meter *meter, Error *error)
{
    static const uint32_t addresses[LAUNCH_MAX_GROUP_SIZE] = {0};
    Survey survey = {meter, .launch = {meter->probe,
                                       .shape = shape_of_probe(&meter->device, &meter->machine),
                                       .skips_fill = true}};
    uint32_t units = 0;
    if (!launcher_upload(&meter->launcher, BUFFER_ADDRESSES, addresses, sizeof addresses, error) ||
        !calibrate(&survey, error) || !count_units(&survey, &units, error) ||
        !warm_up(&survey, units, error)) {
        return false;
    }
    meter->units = units;
    meter->clocks = judge_clocks(&survey);
    return true;
}

double survey_expected_seconds(void)
{
    return (double)READINGS * QUEUE_PROBE_SECONDS +
           (double)FEWEST_WARM_UP_STEPS * WARM_UP_STEP_SECONDS;
}
