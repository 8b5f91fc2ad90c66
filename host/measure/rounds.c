#include "measure/rounds.h"

#include "base/interrupt.h"
#include "base/random.h"
#include "measure/statistics.h"
#include "measure/timing.h"


#include <math.h>

enum {
    FEWEST_ROUNDS = 9, /* the first count whose interval ignores an outlier at each end */
    MOST_ROUNDS = 2000,
    WARM_UP_SAMPLES = 48,    /* 180 ms, for the clock to leave its idle state */
    CALIBRATION_LAUNCHES = 3 /* roughly, in units of LAUNCH_SECONDS */
};

typedef LIST(Trial *) Order;

double rounds_expected_seconds(size_t cases)
{
    const double with_control = (double)cases + 1;
    return LAUNCH_SECONDS *
           (3 * WARM_UP_SAMPLES + with_control * (CALIBRATION_LAUNCHES + 3 * FEWEST_ROUNDS));
}

static bool report(const Method *method, const char *stage, double done, Error *error)
{
    method->progress(method->progress_context, stage, done);
    return interrupt_check(error);
}

bool rounds_verify(Rig *rig, const Method *method, Error *error)
{
    for (size_t index = 0; index < rig->trials.count; index++) {
        if (!report(method, "verifying", (double)index / (double)rig->trials.count, error) ||
            !verify_trial(rig, &rig->trials.items[index], error)) {
            return false;
        }
    }
    return true;
}

static bool warm_up(Rig *rig, const Method *method, Trial trial, Error *error)
{
    if (!timing_calibrate(rig, &trial, error)) {
        return false;
    }
    for (size_t sample = 0; sample < WARM_UP_SAMPLES; sample++) {
        if (!report(method, "warming up", (double)sample / (double)WARM_UP_SAMPLES, error) ||
            !timing_sample(rig, &trial, false, error)) {
            return false;
        }
    }
    return true;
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

static bool all_precise(const Order *order, const Trial *control)
{
    LIST_EACH (trial, order) {
        const Samples *seconds = &(*trial)->seconds;
        if (*trial != control &&
            estimate_spread(statistics_median(seconds->items, seconds->count)) > WANTED_SPREAD) {
            return false;
        }
    }
    return true;
}

/* Past the first rounds, only the budget says how long it may take. */
static bool report_round(const Rig *rig, const Method *method, size_t samples, size_t cases,
                         Error *error)
{
    if (samples < FEWEST_ROUNDS * cases) {
        return report(method, "timing", (double)samples / (double)(FEWEST_ROUNDS * cases), error);
    }
    return report(method, "noisy, so timing on (Ctrl-C stops and saves)",
                  fmin(rig->launcher.device_seconds / method->budget_seconds, 1), error);
}

/* Every case stays in every round, so that drift weighs on all alike and leaves ratios alone. */
static bool run_rounds(Rig *rig, const Method *method, Order *order, const Trial *control,
                       Error *error)
{
    Random random = random_from_seed(method->seed);
    size_t planned = FEWEST_ROUNDS;
    for (size_t round = 0; round < MOST_ROUNDS; round++) {
        if (round >= FEWEST_ROUNDS && rig->launcher.device_seconds >= method->budget_seconds) {
            break;
        }
        /* Looking only now and then gives luck fewer chances to end the run. */
        if (round == planned) {
            if (all_precise(order, control)) {
                break;
            }
            planned += planned / 2;
        }
        shuffle(order, &random);
        for (size_t index = 0; index < order->count; index++) {
            if (!report_round(rig, method, round * order->count + index, order->count, error) ||
                !timing_sample(rig, order->items[index], round % 2 != 0, error)) {
                return false;
            }
        }
    }
    return true;
}

bool rounds_measure(Rig *rig, const Method *method, Trial *control, Error *error)
{
    Order order = {0};
    LIST_EACH (trial, &rig->trials) {
        if (trial->fault == NULL) {
            LIST_PUSH(rig->arena, &order, trial);
        }
    }
    if (order.count == 0) {
        return true;
    }
    if (!warm_up(rig, method, *order.items[0], error)) {
        return false;
    }
    for (size_t index = 0; index < order.count; index++) {
        if (!report(method, "calibrating", (double)index / (double)order.count, error) ||
            !timing_calibrate(rig, order.items[index], error)) {
            return false;
        }
    }
    LIST_EACH (trial, &order) {
        if ((*trial)->launch.shape.groups > 1) {
            if (!timing_settle_units(rig, *trial, error)) {
                return false;
            }
            break;
        }
    }
    *control = *order.items[0];
    LIST_PUSH(rig->arena, &order, control);
    return run_rounds(rig, method, &order, control, error);
}
