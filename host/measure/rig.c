#include "measure/rig.h"

#include "base/map.h"
#include "isa/code_object.h"
#include "kernel/compile.h"
#include "measure/verify.h"

bool rig_plan(Arena *arena, const Device *device, const Machine *machine, const Plan *plan,
              Rig *rig, Error *error)
{
    *rig = (Rig){.arena = arena,
                 .device = *device,
                 .machine = *machine,
                 .units = shape_units(device, machine)};
    LIST_EACH (item, &plan->cases) {
        Trial trial = {.item = *item};
        if (!shape_fit(device, machine, &trial.item, &trial.launch.shape, error)) {
            return false;
        }
        LIST_PUSH(arena, &rig->trials, trial);
    }
    return true;
}

/* The plan counted only the sequence's registers; the compiler may have taken more. */
static bool check_residency(const Rig *rig, const Trial *trial, const char *kernel, Error *error)
{
    KernelDescriptor descriptor = {0};
    return (code_object_descriptor(rig->object, &rig->machine.target, kernel, &descriptor) &&
            trial->item.axes.waves <= machine_most_waves(&rig->machine, descriptor.vgprs)) ||
           FAIL(error, EXIT_BAD_INPUT,
                "%u waves of %s, at %u registers each, would not all be "
                "resident; lower --waves",
                trial->item.axes.waves, trial->item.sequence->label, descriptor.vgprs);
}

bool rig_open(Rig *rig, Runtime *runtime, const Plan *plan, Error *error)
{
    Arena *arena = rig->arena;
    const bool latency = plan->cases.items[0].axes.metric == METRIC_LATENCY;
    KernelSet set = {.machine = rig->machine};
    LIST_EACH (sequence, &plan->sequences) {
        LIST_PUSH(arena, &set.kernels, (Kernel){*sequence, latency});
    }
    if (!kernel_obtain(arena, &set, &rig->object, error) ||
        !launcher_open(arena, runtime, &rig->device, rig->object, &rig->launcher, error)) {
        return false;
    }
    Map functions = {0};
    LIST_EACH (trial, &rig->trials) {
        const char *kernel = kernel_name(arena, (Kernel){trial->item.sequence, latency});
        void **known = map_slot(arena, &functions, kernel);
        trial->launch.function = *known;
        if (!check_residency(rig, trial, kernel, error) ||
            (*known == NULL &&
             !launcher_function(&rig->launcher, kernel, &trial->launch.function, error))) {
            return false;
        }
        *known = trial->launch.function;
    }
    return true;
}

bool verify_trial(Rig *rig, Trial *trial, Error *error)
{
    const LoadedKernel kernel = {&rig->launcher, &rig->machine, rig->device.lds_per_group,
                                 trial->launch.function};
    return verify_case(rig->arena, &kernel, &trial->item, &trial->fault, error);
}

bool rig_close(Rig *rig, Error *error)
{
    return rig->launcher.runtime == NULL || launcher_close(&rig->launcher, error);
}

size_t rig_wrong_count(const Rig *rig)
{
    size_t wrong = 0;
    LIST_EACH (trial, &rig->trials) {
        wrong += trial->fault != NULL;
    }
    return wrong;
}
