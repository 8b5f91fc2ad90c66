#include "measure/survey.h"

#include "launch.h"

#include <math.h>

/* Short enough to fit between pauses, and within one turn of a 20-bit counter. */
#define PROBE_SECONDS 150e-6

/* A probe that shows a queue must outlast the launch and the timer's step this many times over. */
#define QUEUE_PROBE_FACTOR 3

/* Halfway between groups that run together and groups that run in two turns. */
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

/* For a device that states no clock and has no counter. It cancels out of every time. */
#define ASSUMED_HERTZ 2e9

enum {
    ATTEMPTS = 5,
    GROWTH = 4,
    MOST_PASSES = 1 << 14, /* 50 million cycles or more: a timer that misses these is broken */
    DECISIVE_LEAD = 8,
    MOST_VOTES = 200,
    FEWEST_SPELLS = 3
};

typedef struct {
    Meter *meter;
    Launch launch; /* on one unit */
    double launch_seconds;
    double pass_seconds;
} Probe;

static bool time_probe(const Probe *probe, uint32_t units, double passes, Elapsed *elapsed,
                       Error *error)
{
    Launch launch = probe->launch;
    shape_spread(&launch.shape, units);
    launch.iterations = (uint32_t)ceil(passes);
    return launcher_time(&probe->meter->launcher, launch, elapsed, error);
}

static bool time_quickest(const Probe *probe, double passes, double *seconds, Error *error)
{
    *seconds = INFINITY;
    for (int attempt = 0;
         attempt < ATTEMPTS && (attempt == 0 || !meter_budget_is_spent(probe->meter)); attempt++) {
        Elapsed elapsed;
        if (!time_probe(probe, 1, passes, &elapsed, error)) {
            return false;
        }
        *seconds = fmin(*seconds, elapsed.seconds);
    }
    return true;
}

static double queue_probe_seconds(const Probe *probe)
{
    return fmax(PROBE_SECONDS, QUEUE_PROBE_FACTOR *
                                   fmax(probe->launch_seconds, probe->meter->launcher.timer_step));
}

static bool calibrate(Probe *probe, Error *error)
{
    if (!time_quickest(probe, 0, &probe->launch_seconds, error)) {
        return false;
    }
    for (uint32_t passes = 1; passes <= MOST_PASSES; passes *= GROWTH) {
        double seconds = 0;
        if (!time_quickest(probe, passes, &seconds, error)) {
            return false;
        }
        if (seconds - probe->launch_seconds >= queue_probe_seconds(probe) / 2) {
            probe->pass_seconds = (seconds - probe->launch_seconds) / passes;
            return true;
        }
    }
    return FAIL(error, EXIT_UNUSABLE,
                "event times do not grow with the work; is the GPU busy with something else?");
}

/* A launch that fills `units` takes twice as long as one that fills one if some group must wait.
 * The two are timed side by side, in either order, so that a pause or a slow clock is as likely to
 * sway a vote one way as the other. */
static bool run_at_once(const Probe *probe, uint32_t units, bool *at_once, Error *error)
{
    Meter *meter = probe->meter;
    const double passes = queue_probe_seconds(probe) / probe->pass_seconds;
    int lead = 0;
    for (int vote = 0; vote < MOST_VOTES && abs(lead) < DECISIVE_LEAD &&
                       (vote == 0 || !meter_budget_is_spent(meter));
         vote++) {
        const uint32_t counts[] = {1, units};
        const uint32_t first = random_below(&meter->random, 2);
        Elapsed elapsed[2];
        if (!meter_report(meter, "counting units", 0, error) ||
            !time_probe(probe, counts[first], passes, &elapsed[first], error) ||
            !time_probe(probe, counts[1 - first], passes, &elapsed[1 - first], error)) {
            return false;
        }
        const double alone = elapsed[0].seconds - probe->launch_seconds;
        lead += elapsed[1].seconds - probe->launch_seconds < QUEUED_FACTOR * alone ? 1 : -1;
    }
    *at_once = lead > 0;
    return true;
}

/* The answer is 1, or a count that was seen to run at once. */
static bool count_units(const Probe *probe, uint32_t *units, Error *error)
{
    uint32_t too_many = shape_units(&probe->meter->device, &probe->meter->machine) + 1;
    *units = 1;
    for (uint32_t tried = too_many - 1; tried > *units; tried = (*units + too_many) / 2) {
        bool at_once = false;
        if (!run_at_once(probe, tried, &at_once, error)) {
            return false;
        }
        *(at_once ? units : &too_many) = tried;
    }
    return true;
}

typedef struct {
    double seconds;
    double cycles;
} Spell;

/* What an undisturbed probe took in this spell. */
static bool run_spell(const Probe *probe, uint32_t units, double until, Spell *spell, Error *error)
{
    const Launcher *launcher = &probe->meter->launcher;
    Arena scratch = {0};
    Samples seconds = {0};
    Samples cycles = {0};
    bool ran = true;
    do {
        Elapsed elapsed = {0};
        ran = time_probe(probe, units, PROBE_SECONDS / probe->pass_seconds, &elapsed, error);
        LIST_PUSH(&scratch, &seconds, elapsed.seconds);
        LIST_PUSH(&scratch, &cycles, elapsed.cycles);
    } while (ran && launcher->device_seconds < until);
    const Cluster quickest =
        statistics_lowest_cluster(seconds.items, seconds.count, launcher->timer_step);
    Samples counts = {0};
    for (size_t index = 0; index < seconds.count; index++) {
        if (seconds.items[index] >= quickest.least && seconds.items[index] <= quickest.most) {
            LIST_PUSH(&scratch, &counts, cycles.items[index]);
        }
    }
    *spell = (Spell){quickest.mean - probe->launch_seconds,
                     statistics_median(counts.items, counts.count).value};
    arena_free(&scratch);
    return ran;
}

static bool warm_up(const Probe *probe, uint32_t units, Spell *last, Error *error)
{
    const Meter *meter = probe->meter;
    const double *now = &meter->launcher.device_seconds;
    const double end =
        fmin(*now + LONGEST_WARM_UP_SECONDS, WARM_UP_BUDGET_SHARE * meter->method.budget_seconds);
    bool rising = true;
    *last = (Spell){0};
    for (int spells = 0; spells == 0 || (*now < end && (spells < FEWEST_SPELLS || rising));
         spells++) {
        const double before = last->seconds;
        if (!meter_report(meter, "warming up", fmin((double)spells / (double)FEWEST_SPELLS, 1),
                          error) ||
            !run_spell(probe, units, fmin(*now + SPELL_SECONDS, end), last, error)) {
            return false;
        }
        rising = before > last->seconds * STILL_RISING;
    }
    return true;
}

static Clocks judge_clocks(const Meter *meter, Spell spell)
{
    const double nominal = meter->device.nominal_mhz * 1e6;
    const double counted = spell.seconds > 0 ? spell.cycles / spell.seconds : 0;
    const bool works = counted > 0 && (nominal == 0 || (counted > SLOWEST_COUNTER * nominal &&
                                                        counted < FASTEST_COUNTER * nominal));
    const double assumed = nominal > 0 ? nominal : ASSUMED_HERTZ;
    return (Clocks){.counter_works = works,
                    .counter_period = meter->launcher.counter_mask + 1.0,
                    .fastest_hertz = CLOCK_HEADROOM * fmax(assumed, counted),
                    .hertz = works ? counted : assumed};
}

bool survey_device(Meter *meter, HipFunction probe_function, Error *error)
{
    static const uint32_t addresses[LAUNCH_MAX_GROUP_SIZE] = {0};
    Probe probe = {meter, .launch = {probe_function,
                                     .shape = shape_of_probe(&meter->device, &meter->machine),
                                     .skips_fill = true}};
    uint32_t units = 0;
    Spell spell;
    if (!launcher_upload(&meter->launcher, BUFFER_ADDRESSES, addresses, sizeof addresses, error) ||
        !calibrate(&probe, error) || !count_units(&probe, &units, error) ||
        !warm_up(&probe, units, &spell, error)) {
        return false;
    }
    meter->units = units;
    meter->clocks = judge_clocks(meter, spell);
    return true;
}

double survey_expected_seconds(void)
{
    return (double)FEWEST_SPELLS * SPELL_SECONDS;
}
