#include "measure/timing.h"

#include "kernel/source.h"
#include "launch.h"

#include <math.h>

#define GROWTH 8.0

/* Halfway between groups that run together and groups that run in two turns. */
#define QUEUED_FACTOR 1.5

/* No GPU clocks this fast, so a count planned from it is never too small. */
#define FASTEST_HERTZ 4e9

/* Waves share their addresses: the LDS serves one wave at a time, and big strides still fit. */
static bool upload_addresses(Rig *rig, const Trial *trial, Error *error)
{
    uint32_t addresses[LAUNCH_MAX_GROUP_SIZE] = {0};
    const uint32_t wave_size = rig->machine.wave_size;
    const uint32_t lanes = trial->launch.shape.group_size;
    for (uint32_t lane = 0; lane < lanes; lane++) {
        addresses[lane] =
            lane < wave_size ? case_lane_address(&trial->item, lane) : addresses[lane - wave_size];
    }
    return launcher_upload(&rig->launcher, BUFFER_ADDRESSES, addresses, lanes * sizeof *addresses,
                           error);
}

static double accesses_per_iteration(const Trial *trial)
{
    return (double)kernel_repeats(trial->item.sequence) * trial->item.axes.waves;
}

/* The count at which even an LDS at its peak needs a whole launch. Whatever a broken timer says,
 * no launch is planned beyond it. */
static double most_iterations(const Rig *rig, const Trial *trial)
{
    const Sequence *sequence = trial->item.sequence;
    const double cycles = (double)(sequence->words * BANK_BYTES) * rig->machine.wave_size /
                          machine_peak_bytes_per_clock(&rig->machine);
    return ceil(LAUNCH_SECONDS * FASTEST_HERTZ / (cycles * accesses_per_iteration(trial)));
}

static bool time_iterations(Rig *rig, const Trial *trial, double iterations, Elapsed *elapsed,
                            Error *error)
{
    Launch launch = trial->launch;
    launch.iterations = (uint32_t)iterations;
    return launcher_time(&rig->launcher, launch, elapsed, error);
}

bool timing_calibrate(Rig *rig, Trial *trial, Error *error)
{
    /* The quicker of two, since a kernel's first launch may pay for loading it. */
    Elapsed first;
    Elapsed latest;
    if (!upload_addresses(rig, trial, error) || !time_iterations(rig, trial, 1, &first, error) ||
        !time_iterations(rig, trial, 1, &latest, error)) {
        return false;
    }
    const double base = fmin(first.seconds, latest.seconds);
    const double most = fmax(most_iterations(rig, trial), 2);
    double iterations = 1;
    double extra = 0;
    while (extra < LAUNCH_SECONDS / 4 && iterations < most) {
        iterations = fmin(iterations == 1 ? 2 : iterations * GROWTH, most);
        if (!time_iterations(rig, trial, iterations, &latest, error) ||
            (latest.seconds - base >= LAUNCH_SECONDS / 4 &&
             !time_iterations(rig, trial, iterations, &first, error))) {
            return false;
        }
        /* A launch that seems long enough is repeated, in case it was only interrupted. */
        extra = latest.seconds - base;
        extra = extra >= LAUNCH_SECONDS / 4 ? fmin(extra, first.seconds - base) : extra;
    }
    if (extra <= 0) {
        return FAIL(error, EXIT_UNUSABLE,
                    "event times do not grow with the work for %s; is the GPU busy with something "
                    "else?",
                    trial->item.sequence->label);
    }
    trial->launch.iterations =
        (uint32_t)fmin(fmax(round(LAUNCH_SECONDS * (iterations - 1) / extra), 1), most);
    return true;
}

static bool quickest_of_three(Rig *rig, Trial trial, uint32_t groups, double *seconds, Error *error)
{
    trial.launch.shape.groups = groups;
    *seconds = INFINITY;
    for (int attempt = 0; attempt < 3; attempt++) {
        Elapsed elapsed;
        if (!launcher_time(&rig->launcher, trial.launch, &elapsed, error)) {
            return false;
        }
        *seconds = fmin(*seconds, elapsed.seconds);
    }
    return true;
}

bool timing_settle_units(Rig *rig, const Trial *trial, Error *error)
{
    const uint32_t all = rig->units;
    const uint32_t per_unit = trial->launch.shape.groups / all;
    /* Few enough to run at once, yet some unit is full, so it takes as long as a whole launch
     * should. */
    const uint32_t few = per_unit == 1 ? (all + 1) / 2 : (per_unit - 1) * all + 1;
    double unqueued = 0;
    if (!upload_addresses(rig, trial, error) ||
        !quickest_of_three(rig, *trial, few, &unqueued, error)) {
        return false;
    }
    for (; rig->units > all / 2 + 1; rig->units--) {
        double seconds = 0;
        if (!quickest_of_three(rig, *trial, per_unit * rig->units, &seconds, error)) {
            return false;
        }
        if (seconds < QUEUED_FACTOR * unqueued) {
            break;
        }
    }
    LIST_EACH (other, &rig->trials) {
        Shape *shape = &other->launch.shape;
        shape->groups = shape->groups >= all ? shape->groups / all * rig->units : 1;
    }
    return true;
}

bool timing_sample(Rig *rig, Trial *trial, bool long_first, Error *error)
{
    const double iterations = trial->launch.iterations;
    Elapsed first;
    Elapsed second;
    if (!upload_addresses(rig, trial, error) ||
        !time_iterations(rig, trial, iterations * (long_first ? 2 : 1), &first, error) ||
        !time_iterations(rig, trial, iterations * (long_first ? 1 : 2), &second, error)) {
        return false;
    }
    const double accesses = iterations * accesses_per_iteration(trial) * (long_first ? -1 : 1);
    LIST_PUSH(rig->arena, &trial->seconds, (second.seconds - first.seconds) / accesses);
    LIST_PUSH(rig->arena, &trial->cycles, (second.cycles - first.cycles) / accesses);
    return true;
}
