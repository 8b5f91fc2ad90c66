/* The meter holds what all measurements on one device share: the launcher, its code, and what
 * the survey found out. It plans, loads and verifies trials, and says what their samples come to.
 * Taking the samples is the work of rounds.c. */
#include "time/measure/meter.h"

#include "base/interrupt.h"
#include "gpu/object/code_object.h"
#include "time/kernel/kernel.h"
#include "time/verify/verify.h"

#include <math.h>

typedef struct {
    HipFunction function;
    KernelDescriptor descriptor;
} KernelHandle;

const char *const problem_words[TIMING_PROBLEM_COUNT] = {
    [TIMING_PROBLEM_NO_TIME] =
        "more work took no more time, so the timer cannot be trusted; try another ROCm release",
    [TIMING_PROBLEM_IN_TURN] =
        "the groups that share an LDS ran in turn, not together; try --mode cu, or fewer --waves",
    [TIMING_PROBLEM_OUT_OF_STEP] =
        "times are out of step with the work, as when pauses fall into every launch; stop GPU work",
    [TIMING_PROBLEM_TOO_SLOW] =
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
    meter->launcher.watchdog.rescue = (Rescue){0};
    return launcher_close(&meter->launcher, succeeded ? error : &(Error){0}) && succeeded;
}

bool meter_plan(Meter *meter, const Cases *cases, Trials *trials, Error *error)
{
    *trials = (Trials){0};
    LIST_EACH (item, cases) {
        Trial trial = {.item = *item,
                       .launch.lanes_off = ~case_active_lanes(item, meter->machine.wave_size)};
        if (!shape_fit(&meter->device, &meter->machine, &trial.item, &trial.launch.shape, error)) {
            return false;
        }
        LIST_PUSH(meter->arena, trials, trial);
    }
    return true;
}

/* The kernel's entry in `loaded`. The first time, the kernel also joins the set. */
static KernelHandle *enter_kernel(Arena *arena, Map *loaded, KernelSet *set, Kernel kernel)
{
    const char *name = kernel_name(arena, kernel);
    if (map_find(loaded, name) == NULL) {
        LIST_PUSH(arena, &set->kernels, kernel);
    }
    return MAP_ITEM(arena, loaded, name, KernelHandle);
}

bool meter_load(Meter *meter, const Trials *trials, Error *error)
{
    Arena *arena = meter->arena;
    Launcher *launcher = &meter->launcher;
    KernelSet set = {.machine = meter->machine};
    Map loaded = {0};
    const KernelHandle **of_trial = NEW(arena, const KernelHandle *, trials->count);
    for (size_t index = 0; index < trials->count; index++) {
        const Case *item = &trials->items[index].item;
        const Kernel kernel = {item->sequence, item->axes.metric == METRIC_LATENCY};
        of_trial[index] = enter_kernel(arena, &loaded, &set, kernel);
    }
    const KernelHandle *probe = enter_kernel(arena, &loaded, &set, kernel_probe(arena));
    if (!kernel_obtain(arena, &set, &meter->object, error) ||
        !launcher_open(arena, meter->runtime, &meter->device, meter->object, launcher, error)) {
        return false;
    }
    launcher->watchdog.rescue = meter->method.rescue;
    LIST_EACH (kernel, &set.kernels) {
        const char *name = kernel_name(arena, *kernel);
        KernelHandle *entry = map_find(&loaded, name);
        code_object_descriptor(meter->object, &meter->machine.target, name, &entry->descriptor);
        if (!launcher_function(launcher, name, &entry->function, error)) {
            return false;
        }
    }
    meter->probe = probe->function;
    for (size_t index = 0; index < trials->count; index++) {
        Trial *trial = &trials->items[index];
        trial->launch.function = of_trial[index]->function;
        /* The plan counted only the sequence's registers; the compiler may have taken more. */
        const uint32_t vgprs = of_trial[index]->descriptor.vgprs;
        if (trial->item.axes.waves > machine_most_waves(&meter->machine, vgprs)) {
            return FAIL(
                error, EXIT_BAD_INPUT,
                "%u waves of %s, at %u registers each, would not all be resident; lower --waves",
                trial->item.axes.waves, trial->item.sequence->label, vgprs);
        }
    }
    return true;
}

bool meter_verify(Meter *meter, const Trials *trials, Error *error)
{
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

bool meter_time(Meter *meter, Launch launch, uint32_t passes, Elapsed *elapsed, Error *error)
{
    launch.iterations = passes;
    double seconds = 0;
    if (!launcher_time(&meter->launcher, launch, &seconds, error)) {
        return false;
    }
    /* Groups that run no pass do not share the LDS, so each one's count stands by itself. */
    launch.shape.groups_per_unit = passes > 0 ? launch.shape.groups_per_unit : 1;
    *elapsed = elapsed_from_records(meter->launcher.records, launch.shape, &meter->machine);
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
        return (LoopCost){.problem = TIMING_PROBLEM_NO_TIME};
    }
    const Clocks clocks = meter_clocks(meter);
    LoopCost cost = estimate_cost(&clocks, &trial->series);
    const double accesses = (double)kernel_repeats(trial->item.sequence) * trial->item.axes.waves;
    cost.cycles = (Estimate){cost.cycles.value / accesses, cost.cycles.low / accesses,
                             cost.cycles.high / accesses};
    const double most = trial->most_cycles;
    if (cost.problem == TIMING_PROBLEM_NONE && most > 0 && cost.cycles.low > most) {
        cost.problem = TIMING_PROBLEM_TOO_SLOW;
    }
    return cost;
}

bool meter_check_times(const Meter *meter, const Trials *trials, Error *error)
{
    size_t counts[TIMING_PROBLEM_COUNT] = {0};
    TimingProblem commonest = TIMING_PROBLEM_NONE;
    LIST_EACH (trial, trials) {
        if (trial->series.samples.count > 0) {
            const TimingProblem problem = meter_cost(meter, trial).problem;
            if (problem == TIMING_PROBLEM_NONE) {
                return true;
            }
            counts[problem]++;
            commonest = counts[problem] > counts[commonest] ? problem : commonest;
        }
    }
    return trials_with_faults(trials) == trials->count ||
           FAIL(error, EXIT_UNUSABLE, "no case has a usable time: %s",
                commonest != TIMING_PROBLEM_NONE
                    ? problem_words[commonest]
                    : "the budget ran out before the first sample; raise --budget");
}

ClockRate meter_clock_rate(const Meter *meter, const Trials *trials)
{
    SCRATCH_ARENA(scratch);
    SeriesList list = {0};
    LIST_EACH (trial, trials) {
        LIST_PUSH(&scratch, &list, &trial->series);
    }
    const Clocks clocks = meter_clocks(meter);
    return estimate_clock(&clocks, &list);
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
