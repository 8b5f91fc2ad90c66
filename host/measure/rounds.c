/* A round takes one sample of each case, in a new order each time, so that whatever changes slowly
 * falls on all cases alike. After 9 rounds, and then at ever longer intervals, the results so far
 * decide which cases need more. The run ends when none does, when the budget is spent, or when it
 * is plain that no case will get a usable time. */
#include "measure/rounds.h"

#include "launch.h"
#include "measure/survey.h"
#include "measure/windows.h"

#include <math.h>

enum { MOST_ROUNDS = 2000, MOST_CLOCK_SAMPLES = 4000 };

/* Some 30 ms, however few the cases, so that a moment at a low clock does not set every time. */
enum { FEWEST_CLOCK_SAMPLES = 160 };

/* After so much device time, nothing is sampled for the clock's sake alone. */
#define LAST_CLOCK_SAMPLE_SECONDS 3.0

/* Undisturbed windows may be rare, so a run with no usable time goes on for so many rounds or so
 * much device time. */
enum { HOPELESS_ROUNDS = 200 };
#define HOPELESS_SECONDS 2.0

/* A launch on the simulator; a real one also fills the LDS. */
#define TYPICAL_LAUNCH_SECONDS 10e-6

typedef LIST(Trial *) Order;

double rounds_expected_seconds(size_t cases, double hertz)
{
    const double sample = (1 + SHORT_WINDOW_SHARE) * LONG_WINDOW_CYCLES / hertz +
                          (double)WINDOW_COUNT * TYPICAL_LAUNCH_SECONDS;
    /* Calibrating costs about one more sample. */
    return fmax((double)cases * (FEWEST_SAMPLES + 1), FEWEST_CLOCK_SAMPLES) * sample;
}

static void shuffle(Order *order, Random *random)
{
    for (size_t left = order->count; left > 1; left--) {
        Trial **picked = &order->items[random_below(random, (uint32_t)left)];
        Trial *last = order->items[left - 1];
        order->items[left - 1] = *picked;
        *picked = last;
    }
}

static bool clock_is_known(const Meter *meter, const Trials *trials)
{
    if (meter->method.cycles_only || meter->launcher.device_seconds >= LAST_CLOCK_SAMPLE_SECONDS) {
        return true;
    }
    const ClockRate rate = meter_clock_rate(meter, trials);
    return rate.samples == 0 || rate.samples >= MOST_CLOCK_SAMPLES ||
           (rate.samples >= FEWEST_CLOCK_SAMPLES && rate.error <= WANTED_CLOCK_ERROR);
}

/* The waves of one group cannot help running together, so a trial whose groups took turns starts
 * afresh as one. True if any did. */
static bool join_groups_that_took_turns(const Meter *meter, const Trials *trials)
{
    bool joined = false;
    LIST_EACH (trial, trials) {
        if (meter_cost(meter, trial).doubt == TIMING_DOUBT_IN_TURN &&
            shape_join(&trial->launch.shape)) {
            trial->series = (Series){0};
            joined = true;
        }
    }
    return joined;
}

/* Lists the trials that need more samples: none once all are precise. Until then only those that
 * are twice as precise as need be drop out, so that luck alone seldom ends one's sampling. Event
 * times depend on the clock, so those never drop out before the rest. */
static void choose_trials(const Meter *meter, const Trials *trials, Order *order)
{
    const bool needs_clock = !clock_is_known(meter, trials);
    bool all_precise = !needs_clock;
    order->count = 0;
    LIST_EACH (trial, trials) {
        if (trial->fault != NULL) {
            continue;
        }
        const LoopCost cost = meter_cost(meter, trial);
        all_precise = all_precise &&
                      cost_is_precise(&cost, meter->method.fewest_samples, meter->method.spread);
        if (needs_clock || cost.event_timed ||
            !cost_is_precise(&cost, FEWEST_SAMPLES, meter->method.spread / 2)) {
            order->items[order->count++] = trial;
        }
    }
    order->count = all_precise ? 0 : order->count;
}

/* Past the first rounds, only the budget says how long it may take. */
static bool report_round(const Meter *meter, double rounds, Error *error)
{
    if (rounds < (double)FEWEST_SAMPLES) {
        return meter_report(meter, "timing", rounds / (double)FEWEST_SAMPLES, error);
    }
    return meter_report(meter, "timing on (Ctrl-C stops and saves)",
                        fmax(meter->launcher.device_seconds / meter->method.budget_seconds,
                             rounds / (double)MOST_ROUNDS),
                        error);
}

static bool sample_in_rounds(Meter *meter, const Trials *trials, Error *error)
{
    Order order = {.items = NEW(meter->arena, Trial *, trials->count)};
    const double patient_until = meter->launcher.device_seconds + HOPELESS_SECONDS;
    size_t next_look = 0;
    for (size_t round = 0; round < MOST_ROUNDS; round++) {
        /* Looking only now and then gives luck fewer chances to end the run. */
        if (round == next_look) {
            const bool joined = join_groups_that_took_turns(meter, trials);
            const bool patient =
                round < HOPELESS_ROUNDS && meter->launcher.device_seconds < patient_until;
            if (!joined && !patient && !meter_check_times(meter, trials, &(Error){0})) {
                return true;
            }
            choose_trials(meter, trials, &order);
            next_look = round == 0 ? meter->method.fewest_samples : round + round / 2;
        }
        shuffle(&order, &meter->random);
        for (size_t index = 0; index < order.count; index++) {
            if (meter_budget_is_spent(meter)) {
                return true;
            }
            if (!report_round(meter, (double)round + (double)index / (double)order.count, error) ||
                !windows_sample(meter, order.items[index], error)) {
                return false;
            }
        }
        if (order.count == 0) {
            break;
        }
    }
    return true;
}

/* Verifying leaves its own data behind. These are random, since power and so the clock may depend
 * on how many bits flip, but are ordinary numbers in every floating-point format. */
static bool fill_buffers(Meter *meter, Error *error)
{
    const size_t image_bytes = meter->device.lds_per_group;
    const size_t register_bytes = sizeof(uint32_t) * LAUNCH_MAX_GROUP_SIZE * LAUNCH_WORDS_PER_LANE;
    const size_t count =
        (image_bytes > register_bytes ? image_bytes : register_bytes) / sizeof(uint32_t);
    Arena scratch = {0};
    Random random = random_from_seed(0);
    uint32_t *words = NEW(&scratch, uint32_t, count);
    for (size_t index = 0; index < count; index++) {
        words[index] = (random_below(&random, UINT32_MAX) & 0x83ff83ff) | 0x3c003c00;
    }
    meter->buffers_are_filled =
        launcher_upload(&meter->launcher, BUFFER_IMAGE, words, image_bytes, error) &&
        launcher_upload(&meter->launcher, BUFFER_REGISTERS, words, register_bytes, error);
    arena_free(&scratch);
    return meter->buffers_are_filled;
}

bool rounds_measure(Meter *meter, const Trials *trials, Error *error)
{
    if (trials_with_faults(trials) == trials->count) {
        return true;
    }
    if (!meter_load(meter, trials, error) ||
        (!meter->buffers_are_filled && !fill_buffers(meter, error)) ||
        (meter->units == 0 && !survey_device(meter, error))) {
        return false;
    }
    LIST_EACH (trial, trials) {
        shape_spread(&trial->launch.shape, meter->units);
    }
    return sample_in_rounds(meter, trials, error);
}
