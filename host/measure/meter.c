/* The meter holds what all measurements on one device share: the launcher, the kernels loaded so
 * far, and what the survey found out. It plans, loads and verifies trials, and says what their
 * samples come to. Taking the samples is the work of rounds.c. */
#include "measure/meter.h"

#include "base/interrupt.h"
#include "kernel/compile.h"
#include "object/code_object.h"
#include "verify/verify.h"

#include <math.h>

typedef struct {
    HipFunction function;
    uint32_t vgprs;
} Loaded;

const char *const doubt_words[TIMING_DOUBT_COUNT] = {
    [TIMING_DOUBT_NO_TIME] =
        "more work took no more time, so the timer cannot be trusted; try another ROCm release",
    [TIMING_DOUBT_IN_TURN] =
        "the groups that share an LDS ran in turn, not together; try --mode cu, or fewer --waves",
    [TIMING_DOUBT_OUT_OF_STEP] =
        "times are out of step with the work, as when pauses fall into every launch; stop GPU work",
    [TIMING_DOUBT_TOO_SLOW] =
        "accesses took far longer than any LDS needs for their pattern; stop other GPU work",
};

Meter meter_open(Arena *arena, Runtime *runtime, const Device *device, const Machine *machine,
                 Method method)
{
    method.budget_seconds = fmax(method.budget_seconds, LEAST_BUDGET_SECONDS);
    method.fewest_samples = method.fewest_samples > 0 ? method.fewest_samples : FEWEST_SAMPLES;
    method.spread = method.spread > 0 ? method.spread : WANTED_SPREAD;
    return (Meter){arena,    runtime, *device,
                   *machine, method,  .random = random_from_seed(method.seed)};
}

bool meter_close(Meter *meter, bool succeeded, Error *error)
{
    Launcher *launcher = &meter->launcher;
    launcher->watchdog.rescue = (Rescue){0};
    Error later;
    const bool closed =
        launcher->runtime == NULL || launcher_close(launcher, succeeded ? error : &later);
    return succeeded && closed;
}

bool meter_plan(Meter *meter, const Cases *cases, Trials *trials, Error *error)
{
    *trials = (Trials){0};
    LIST_EACH (item, cases) {
        Trial trial = {.item = *item, .launch.lanes = item->axes.lanes};
        if (!shape_fit(&meter->device, &meter->machine, &trial.item, &trial.launch.shape, error)) {
            return false;
        }
        LIST_PUSH(meter->arena, trials, trial);
    }
    return true;
}

static Kernel kernel_of(const Trial *trial)
{
    return (Kernel){trial->item.sequence, trial->item.axes.metric == METRIC_LATENCY};
}

static Loaded *loaded_kernel(Meter *meter, Kernel kernel)
{
    Arena scratch = {0};
    Loaded *loaded = MAP_ITEM(meter->arena, &meter->kernels, kernel_name(&scratch, kernel), Loaded);
    arena_free(&scratch);
    return loaded;
}

static void add_if_missing(Meter *meter, Kernel kernel, KernelSet *missing)
{
    Loaded *loaded = loaded_kernel(meter, kernel);
    if (loaded->vgprs == 0) {
        loaded->vgprs = UINT32_MAX; /* listed, so that it is not listed twice */
        LIST_PUSH(meter->arena, &missing->kernels, kernel);
    }
}

static bool load_set(Meter *meter, const KernelSet *set, Error *error)
{
    Arena *arena = meter->arena;
    Launcher *launcher = &meter->launcher;
    Bytes object;
    if (!kernel_obtain(arena, set, &object, error)) {
        return false;
    }
    const bool first = launcher->runtime == NULL;
    meter->object = first ? object : meter->object;
    if (first ? !launcher_open(arena, meter->runtime, &meter->device, object, launcher, error)
              : !launcher_load(arena, launcher, object, error)) {
        return false;
    }
    launcher->watchdog.rescue = meter->method.rescue;
    LIST_EACH (kernel, &set->kernels) {
        const char *name = kernel_name(arena, *kernel);
        Loaded *loaded = loaded_kernel(meter, *kernel);
        KernelDescriptor descriptor = {0};
        code_object_descriptor(object, &meter->machine.target, name, &descriptor);
        loaded->vgprs = descriptor.vgprs;
        if (!launcher_function(launcher, name, &loaded->function, error)) {
            return false;
        }
    }
    return true;
}

bool meter_load(Meter *meter, const Trials *trials, Error *error)
{
    KernelSet missing = {.machine = meter->machine};
    LIST_EACH (trial, trials) {
        if (trial->launch.function == NULL) {
            add_if_missing(meter, kernel_of(trial), &missing);
        }
    }
    add_if_missing(meter, kernel_probe(meter->arena), &missing);
    if (missing.kernels.count > 0 && !load_set(meter, &missing, error)) {
        return false;
    }
    LIST_EACH (trial, trials) {
        if (trial->launch.function != NULL) {
            continue;
        }
        /* The plan counted only the sequence's registers; the compiler may have taken more. */
        const Loaded *loaded = loaded_kernel(meter, kernel_of(trial));
        if (trial->item.axes.waves > machine_most_waves(&meter->machine, loaded->vgprs)) {
            return FAIL(
                error, EXIT_BAD_INPUT,
                "%u waves of %s, at %u registers each, would not all be resident; lower --waves",
                trial->item.axes.waves, trial->item.sequence->label, loaded->vgprs);
        }
        trial->launch.function = loaded->function;
    }
    return true;
}

bool meter_verify(Meter *meter, const Trials *trials, Error *error)
{
    if (!meter_load(meter, trials, error)) {
        return false;
    }
    meter->buffers_are_filled = false;
    LIST_EACH (trial, trials) {
        const KernelOnDevice kernel = {&meter->launcher, &meter->machine,
                                       meter->device.lds_per_group, trial->launch.function};
        const double done = (double)(trial - trials->items) / (double)trials->count;
        if (!meter_report(meter, "verifying", done, error) ||
            !verify_case(meter->arena, &kernel, &trial->item, &trial->fault, error)) {
            return false;
        }
    }
    return true;
}

HipFunction meter_probe(Meter *meter)
{
    return loaded_kernel(meter, kernel_probe(meter->arena))->function;
}

bool meter_time(Meter *meter, Launch launch, Elapsed *elapsed, Error *error)
{
    double seconds = 0;
    if (!launcher_time(&meter->launcher, launch, &seconds, error)) {
        return false;
    }
    *elapsed = records_read(meter->launcher.records, launch.shape, &meter->machine);
    elapsed->seconds = seconds;
    return true;
}

Clocks meter_clocks(const Meter *meter)
{
    Clocks clocks = meter->clocks;
    clocks.timer_step = meter->launcher.timer_step;
    return clocks;
}

LoopCost meter_cost(const Meter *meter, const Trial *trial)
{
    if (trial->series.samples.count == 0) {
        return (LoopCost){.doubt = TIMING_DOUBT_NO_TIME};
    }
    const Clocks clocks = meter_clocks(meter);
    LoopCost cost = estimate_cost(&clocks, &trial->series);
    const double accesses = (double)kernel_repeats(trial->item.sequence) * trial->item.axes.waves;
    cost.cycles = (Estimate){cost.cycles.value / accesses, cost.cycles.low / accesses,
                             cost.cycles.high / accesses};
    const double most = trial->expectation.most_cycles;
    if (cost.doubt == TIMING_DOUBT_NONE && most > 0 && cost.cycles.low > most) {
        cost.doubt = TIMING_DOUBT_TOO_SLOW;
    }
    return cost;
}

bool meter_check_times(const Meter *meter, const Trials *trials, Error *error)
{
    size_t counts[TIMING_DOUBT_COUNT] = {0};
    TimingDoubt commonest = TIMING_DOUBT_NONE;
    LIST_EACH (trial, trials) {
        if (trial->series.samples.count > 0) {
            const TimingDoubt doubt = meter_cost(meter, trial).doubt;
            if (doubt == TIMING_DOUBT_NONE) {
                return true;
            }
            counts[doubt]++;
            commonest = counts[doubt] > counts[commonest] ? doubt : commonest;
        }
    }
    return trials_with_faults(trials) == trials->count ||
           FAIL(error, EXIT_UNUSABLE, "no case has a usable time: %s",
                commonest != TIMING_DOUBT_NONE
                    ? doubt_words[commonest]
                    : "the budget ran out before the first sample; raise --budget");
}

ClockRate meter_clock_rate(const Meter *meter, const Trials *trials)
{
    Arena scratch = {0};
    SeriesList list = {0};
    LIST_EACH (trial, trials) {
        LIST_PUSH(&scratch, &list, &trial->series);
    }
    const Clocks clocks = meter_clocks(meter);
    const ClockRate rate = estimate_clock(&clocks, &list);
    arena_free(&scratch);
    return rate;
}

bool meter_budget_is_spent(const Meter *meter)
{
    return meter->launcher.device_seconds >= meter->method.budget_seconds;
}

bool meter_report(const Meter *meter, const char *stage, double done, Error *error)
{
    if (meter->method.progress != NULL) {
        meter->method.progress(meter->method.progress_context, stage, done);
    }
    return interrupt_check(error);
}

size_t trials_with_faults(const Trials *trials)
{
    size_t count = 0;
    LIST_EACH (trial, trials) {
        count += trial->fault != NULL;
    }
    return count;
}
