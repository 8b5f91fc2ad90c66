#include "measure/survey.h"

#include "launch.h"
#include "measure/windows.h"

#include <math.h>

/* Short enough to fit between pauses, and within one turn of a 20-bit counter. */
#define PROBE_SECONDS 150e-6

/* A probe that shows a queue lasts so long, and so many times a launch or the timer's step. */
#define QUEUE_PROBE_SECONDS 400e-6
#define QUEUE_PROBE_FACTOR 3

/* Groups that run in two turns take at least 1.75 times as long, launch included. The launch is not
 * subtracted, since its cost changes with the clock. */
#define QUEUED_FACTOR 1.5

/* Warming up ends when a spell is no faster than the one before. */
#define SPELL_SECONDS 0.04
#define STILL_RISING 1.005
#define LONGEST_WARM_UP_SECONDS 2.0
#define WARM_UP_BUDGET_SHARE 0.25

/* Only the RDNA3 and later manuals say which clock the counter follows. A rate outside these
 * multiples of the nominal clock is taken to be some other clock. */
#define SLOWEST_COUNTER 0.12
#define FASTEST_COUNTER 1.5

/* The nominal clock is no upper bound, and nor is the one seen while warming up. */
#define CLOCK_HEADROOM 1.25

/* For a device that states no clock. It cancels out of every time that events give. */
#define ASSUMED_HERTZ 2e9

enum {
    ATTEMPTS = 5,
    CALIBRATION_ATTEMPTS =
        16, /* a probe that seemed slow would be made too short to show a queue */
    GROWTH = 4,
    MOST_PASSES = 1 << 14, /* 50 million cycles or more: a timer that misses these is broken */
    /* Too few units would leave groups a WGP each, and wrong cycles; too many only spoil GB/s. So a
     * queue takes more votes to believe. */
    LEAD_FOR_AT_ONCE = 2,
    LEAD_FOR_QUEUE = -6,
    MOST_VOTES = 25,
    FEWEST_SPELLS = 3
};

typedef struct {
    Meter *meter;
    Launch launch; /* on one unit */
    double launch_seconds;
    double pass_seconds;
} Survey;

static bool time_probe(const Survey *survey, uint32_t units, double passes, Elapsed *elapsed,
                       Error *error)
{
    Launch launch = survey->launch;
    shape_spread(&launch.shape, units);
    launch.iterations = (uint32_t)ceil(passes);
    return launcher_time(&survey->meter->launcher, launch, elapsed, error);
}

/* The first try is made whatever the budget. */
static bool may_try(const Meter *meter, int tries, int most)
{
    return tries == 0 || (tries < most && !meter_budget_is_spent(meter));
}

static bool time_quickest(const Survey *survey, double passes, double *seconds, Error *error)
{
    *seconds = INFINITY;
    for (int attempt = 0; may_try(survey->meter, attempt, CALIBRATION_ATTEMPTS); attempt++) {
        Elapsed elapsed;
        if (!time_probe(survey, 1, passes, &elapsed, error)) {
            return false;
        }
        *seconds = fmin(*seconds, elapsed.seconds);
    }
    return true;
}

static double queue_probe_seconds(const Survey *survey)
{
    return fmax(QUEUE_PROBE_SECONDS, QUEUE_PROBE_FACTOR * fmax(survey->launch_seconds,
                                                               survey->meter->launcher.timer_step));
}

static bool calibrate(Survey *survey, Error *error)
{
    if (!time_quickest(survey, 0, &survey->launch_seconds, error)) {
        return false;
    }
    for (uint32_t passes = 1; passes <= MOST_PASSES; passes *= GROWTH) {
        double seconds = 0;
        if (!time_quickest(survey, passes, &seconds, error)) {
            return false;
        }
        if (seconds - survey->launch_seconds >= queue_probe_seconds(survey) / 2) {
            survey->pass_seconds = (seconds - survey->launch_seconds) / passes;
            return true;
        }
    }
    return FAIL(error, EXIT_UNUSABLE,
                "event times do not grow with the work; is the GPU busy with something else?");
}

/* A launch that fills `units` takes twice as long as one that fills one if some group must wait.
 * The two are timed side by side, so that they meet the same clock, and the quickest of each
 * counts, since it is the least paused. */
static bool vote_at_once(const Survey *survey, uint32_t units, bool *at_once, Error *error)
{
    Meter *meter = survey->meter;
    const double passes = queue_probe_seconds(survey) / survey->pass_seconds;
    const uint32_t counts[] = {1, units};
    double quickest[] = {INFINITY, INFINITY};
    for (int attempt = 0; may_try(meter, attempt, ATTEMPTS); attempt++) {
        /* In either order, or regular pauses could fall into step with it. */
        const uint32_t first = random_below(&meter->random, 2);
        for (uint32_t turn = 0; turn < 2; turn++) {
            Elapsed elapsed;
            if (!time_probe(survey, counts[turn ^ first], passes, &elapsed, error)) {
                return false;
            }
            quickest[turn ^ first] = fmin(quickest[turn ^ first], elapsed.seconds);
        }
    }
    *at_once = quickest[1] < QUEUED_FACTOR * quickest[0];
    return meter_report(meter, "counting units", 0, error);
}

static bool run_at_once(const Survey *survey, uint32_t units, bool *at_once, Error *error)
{
    int lead = 0;
    for (int vote = 0; lead > LEAD_FOR_QUEUE && lead < LEAD_FOR_AT_ONCE &&
                       may_try(survey->meter, vote, MOST_VOTES);
         vote++) {
        if (!vote_at_once(survey, units, at_once, error)) {
            return false;
        }
        lead += *at_once ? 1 : -1;
    }
    *at_once = lead > LEAD_FOR_QUEUE / 2;
    return true;
}

/* The answer is 1, or a count that was seen to run at once. */
static bool count_units(const Survey *survey, uint32_t *units, Error *error)
{
    uint32_t too_many = shape_units(&survey->meter->device, &survey->meter->machine) + 1;
    *units = 1;
    for (uint32_t tried = too_many - 1; tried > *units; tried = (*units + too_many) / 2) {
        bool at_once = false;
        if (!run_at_once(survey, tried, &at_once, error)) {
            return false;
        }
        *(at_once ? units : &too_many) = tried;
    }
    return true;
}

/* The counter's highest rate in any launch. A pause, a wrap or a late event only lowers it. */
typedef struct {
    double certain; /* over the whole event time */
    double likely;  /* less what a launch costs */
} CounterRate;

/* Gives the time of one undisturbed pass in this spell. */
static bool run_spell(const Survey *survey, uint32_t units, double passes, double until,
                      CounterRate *rate, double *pass_seconds, Error *error)
{
    const Launcher *launcher = &survey->meter->launcher;
    Arena scratch = {0};
    Samples times = {0};
    bool ran = true;
    do {
        Elapsed elapsed = {0};
        ran = time_probe(survey, units, passes, &elapsed, error);
        LIST_PUSH(&scratch, &times, elapsed.seconds - survey->launch_seconds);
        const double longest = elapsed.seconds + launcher->timer_step;
        rate->certain = fmax(rate->certain, elapsed.cycles / longest);
        rate->likely = fmax(rate->likely, elapsed.cycles / (longest - survey->launch_seconds));
    } while (ran && launcher->device_seconds < until);
    *pass_seconds =
        statistics_lowest_cluster(times.items, times.count, launcher->timer_step).mean / passes;
    arena_free(&scratch);
    return ran;
}

static bool warm_up(const Survey *survey, uint32_t units, CounterRate *rate, Error *error)
{
    const Meter *meter = survey->meter;
    const double *now = &meter->launcher.device_seconds;
    const double end =
        fmin(*now + LONGEST_WARM_UP_SECONDS, WARM_UP_BUDGET_SHARE * meter->method.budget_seconds);
    double pass_seconds = survey->pass_seconds;
    bool rising = true;
    for (int spells = 0; spells == 0 || (*now < end && (spells < FEWEST_SPELLS || rising));
         spells++) {
        const double before = pass_seconds;
        const double passes =
            fmin(ceil(PROBE_SECONDS / fmax(before, survey->pass_seconds / (double)GROWTH)),
                 (double)MOST_PASSES);
        if (!meter_report(meter, "warming up", fmin((double)spells / (double)FEWEST_SPELLS, 1),
                          error) ||
            !run_spell(survey, units, passes, fmin(*now + SPELL_SECONDS, end), rate, &pass_seconds,
                       error)) {
            return false;
        }
        rising = before > pass_seconds * STILL_RISING;
    }
    return true;
}

static Clocks judge_clocks(const Meter *meter, CounterRate rate)
{
    const double nominal = meter->device.nominal_mhz * 1e6;
    const bool follows_clock = rate.likely > SLOWEST_COUNTER * nominal &&
                               (nominal == 0 || rate.certain < FASTEST_COUNTER * nominal);
    const double assumed = nominal > 0 ? nominal : ASSUMED_HERTZ;
    const double period = meter->launcher.counter_mask + 1.0;
    const double fastest = CLOCK_HEADROOM * fmax(assumed, rate.certain);
    /* On a slow clock, a window of the usual length would last long enough to hide a wrap. */
    const double safe_cycles = follows_clock ? period / 2 * rate.likely / fastest : INFINITY;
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
    Survey survey = {meter, .launch = {meter_probe(meter),
                                       .shape = shape_of_probe(&meter->device, &meter->machine),
                                       .skips_fill = true}};
    uint32_t units = 0;
    CounterRate rate = {0};
    if (!launcher_upload(&meter->launcher, BUFFER_ADDRESSES, addresses, sizeof addresses, error) ||
        !calibrate(&survey, error) || !count_units(&survey, &units, error) ||
        !warm_up(&survey, units, &rate, error)) {
        return false;
    }
    meter->units = units;
    meter->clocks = judge_clocks(meter, rate);
    return true;
}

double survey_expected_seconds(void)
{
    const double counting_units = (double)(2 * LEAD_FOR_AT_ONCE * ATTEMPTS) * QUEUE_PROBE_SECONDS;
    return counting_units + (double)FEWEST_SPELLS * SPELL_SECONDS;
}
