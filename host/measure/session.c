#include "measure/session.h"

#include "base/map.h"
#include "isa/code_object.h"
#include "kernel/compile.h"

bool session_plan(Arena *arena, const Device *device, const Machine *machine, const Plan *plan,
                  Session *session, Error *error)
{
    *session = (Session){.arena = arena,
                         .device = *device,
                         .machine = *machine,
                         .units = shape_units(device, machine)};
    LIST_EACH (item, &plan->cases) {
        Trial trial = {.item = *item};
        if (!shape_fit(device, machine, &trial.item, &trial.launch.shape, error)) {
            return false;
        }
        LIST_PUSH(arena, &session->trials, trial);
    }
    return true;
}

/* The plan counted only the sequence's registers; the compiler may have taken more. */
static bool check_residency(const Session *session, const Trial *trial, const char *kernel,
                            Error *error)
{
    KernelDescriptor descriptor = {0};
    return (code_object_descriptor(session->object, &session->machine.target, kernel,
                                   &descriptor) &&
            trial->item.axes.waves <= machine_most_waves(&session->machine, descriptor.vgprs)) ||
           FAIL(error, EXIT_BAD_INPUT,
                "%u waves of %s, at %u registers each, would not all be "
                "resident; lower --waves",
                trial->item.axes.waves, trial->item.sequence->label, descriptor.vgprs);
}

bool session_open(Session *session, Runtime *runtime, const Plan *plan, Error *error)
{
    Arena *arena = session->arena;
    const KernelSet set = {.machine = session->machine,
                           .sequences = plan->sequences,
                           .latency = plan->cases.items[0].axes.metric == METRIC_LATENCY};
    if (!kernel_obtain(arena, &set, &session->object, error) ||
        !launcher_open(arena, runtime, &session->device, session->object, &session->launcher,
                       error)) {
        return false;
    }
    Map functions = {0};
    LIST_EACH (trial, &session->trials) {
        const char *kernel = kernel_name(arena, trial->item.sequence, set.latency);
        void **known = map_slot(arena, &functions, kernel);
        trial->launch.function = *known;
        if (!check_residency(session, trial, kernel, error) ||
            (*known == NULL &&
             !launcher_function(&session->launcher, kernel, &trial->launch.function, error))) {
            return false;
        }
        *known = trial->launch.function;
    }
    return true;
}

bool session_close(Session *session, Error *error)
{
    return session->launcher.runtime == NULL || launcher_close(&session->launcher, error);
}

size_t session_wrong_count(const Session *session)
{
    size_t wrong = 0;
    LIST_EACH (trial, &session->trials) {
        wrong += trial->fault != NULL;
    }
    return wrong;
}
