/* The simulator's face: HIP's entry points, with faults on request. A module is disassembled when
 * it is loaded, and a kernel is decoded when it is looked up. A launch runs to its end inside the
 * call and moves device time on, so an event only has to note that time. */
#include "base/process.h"
#include "base/text.h"
#include "gpu/object/tools.h"
#include "time/device/hip_abi.h"
#include "time/sim/dispatch.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#pragma GCC visibility push(default)
#define FUNCTION(name, ...) HipStatus name(__VA_ARGS__);
HIP_FUNCTIONS(FUNCTION)
#undef FUNCTION
HipStatus hipGetDevicePropertiesR0600(void *properties, int device);
const char *hipGetErrorString(HipStatus status);
const char *dsbenchSimulate(const char *targets);
#pragma GCC visibility pop

struct ihipModule_t {
    Bytes object;
    Listing listing;
    Target target;
};

struct ihipModuleSymbol_t {
    const char *name;
    LoadedKernel kernel;
};

struct ihipEvent_t {
    double seconds;
    bool recorded;
};

/* HIP's interface has no context argument, so the state is global. */
static struct {
    Arena arena;
    Settings settings;
    LIST(Target) devices;
    size_t current;
    Memory memory;
    Units units;
    Map known_work;
    Error error;
    FILE *log;
    double synchronised_seconds; /* what the host has waited for */
    double calls;
    double launches;
    double event_times;
} sim;

__attribute__((destructor)) static void shut_down(void)
{
    if (sim.log != NULL) {
        fclose(sim.log);
    }
    arena_free(&sim.arena);
    memset(&sim, 0, sizeof sim);
}

/* Keeps the devices that the list names, in its order, up to the first bad entry. */
static void hide_devices(const char *visible)
{
    const Target *all = sim.devices.items;
    const size_t count = sim.devices.count;
    sim.devices.items = NULL;
    sim.devices.count = 0;
    for (uint32_t index = 0; text_skip_number(&visible, &index) && index < count;) {
        LIST_PUSH(&sim.arena, &sim.devices, all[index]);
        text_skip_any_case(&visible, ",");
    }
}

const char *dsbenchSimulate(const char *targets)
{
    shut_down();
    if (!settings_parse(&sim.arena, process_setting("DSBENCH_SIM", ""), &sim.settings,
                        &sim.error)) {
        return sim.error.message;
    }
    char *rest = arena_string(&sim.arena, targets != NULL ? targets : sim.settings.target);
    for (const char *name; (name = strsep(&rest, ",")) != NULL;) {
        Target target;
        if (!target_find(target_processor(&sim.arena, name), &target)) {
            return arena_printf(&sim.arena,
                                "cannot simulate '%s'; 'dsbench list --targets' "
                                "names the targets",
                                name);
        }
        LIST_PUSH(&sim.arena, &sim.devices, target);
    }
    if (getenv("HIP_VISIBLE_DEVICES") != NULL) {
        hide_devices(getenv("HIP_VISIBLE_DEVICES"));
    }
    sim.units = units_start(&sim.settings);
    sim.log = sim.settings.log != NULL ? fopen(sim.settings.log, "we") : NULL;
    return NULL;
}

const char *hipGetErrorString(HipStatus status)
{
    return status == HIP_OK ? "no error" : sim.error.message;
}

static HipStatus refuse(HipStatus status, const char *reason)
{
    error_set(&sim.error, EXIT_UNUSABLE, "%s", reason);
    return status;
}

static bool is_injected_failure(const char *call, const char *kernel)
{
    if (sim.log != NULL) {
        fprintf(sim.log, "%s %.9f %s\n", call, sim.units.timeline.now, kernel);
    }
    return ++sim.calls == sim.settings.fail_call;
}

/* Every call starts with one of these: it is logged, and returns here if it is the one to fail. */
#define ENTER_FOR(kernel)                                                                          \
    if (is_injected_failure(__func__, kernel)) {                                                   \
        return refuse(HIP_UNKNOWN, "a failure injected by DSBENCH_SIM");                           \
    }
#define ENTER() ENTER_FOR("")

/* Like the runtime's own waits, this one is not ended by a signal. */
static void wait_for_device(void)
{
    while (sim.units.timeline.now > sim.settings.hang_seconds) {
        fflush(NULL); /* for the log */
        pause();
    }
}

HipStatus hipRuntimeGetVersion(int *version)
{
    ENTER()
    *version = 0;
    return HIP_OK;
}

HipStatus hipGetDeviceCount(int *count)
{
    ENTER()
    *count = (int)sim.devices.count;
    return *count > 0 ? HIP_OK : refuse(HIP_NO_DEVICE, "no device");
}

static HipStatus fill_properties(char *properties, int device, HipPropertiesLayout layout)
{
    if ((size_t)device >= sim.devices.count) {
        return refuse(HIP_INVALID_DEVICE, "no such device");
    }
    const Target *target = &sim.devices.items[device];
    const bool counts_wgps = target->family->has_wgp_mode &&
                             !text_equal(process_setting("GPU_ENABLE_WGP_MODE", "1"), "0");
    const size_t lds_per_group = target->family->lds_bytes;
    const int clock_khz = (int)(SIMULATED_MHZ * 1000 / sim.settings.boost);
    const int multiprocessors = SIMULATED_CUS / (counts_wgps ? 2 : 1);
    memset(properties, 0, layout.size);
    snprintf(properties, HIP_NAME_BYTES, "%s", sim.settings.name);
    snprintf(properties + layout.target_id, HIP_NAME_BYTES, "%s%s", target->name,
             target->family->generation == 9 ? ":xnack-" : "");
    memcpy(properties + layout.lds_per_group, &lds_per_group, sizeof lds_per_group);
    memcpy(properties + layout.clock_khz, &clock_khz, sizeof clock_khz);
    memcpy(properties + layout.multiprocessors, &multiprocessors, sizeof multiprocessors);
    return HIP_OK;
}

HipStatus hipGetDeviceProperties(void *properties, int device)
{
    ENTER()
    return fill_properties(properties, device, HIP_LAYOUT_UNVERSIONED);
}

HipStatus hipGetDevicePropertiesR0600(void *properties, int device)
{
    ENTER()
    return fill_properties(properties, device, HIP_LAYOUT_R0600);
}

HipStatus hipSetDevice(int device)
{
    ENTER()
    if ((size_t)device >= sim.devices.count) {
        return refuse(HIP_INVALID_DEVICE, "no such device");
    }
    sim.current = (size_t)device;
    return HIP_OK;
}

HipStatus hipModuleLoadData(HipModule *module, const void *image)
{
    ENTER()
    HipModule loaded = NEW(&sim.arena, struct ihipModule_t, 1);
    const size_t size = code_object_size(image);
    loaded->object = (Bytes){arena_copy(&sim.arena, image, size), size};
    loaded->target = sim.devices.items[sim.current];
    if (!code_object_check(loaded->object, &loaded->target, &sim.error) ||
        !tool_disassemble(&sim.arena, loaded->object, &loaded->target, 0, &loaded->listing,
                          &sim.error)) {
        return HIP_NO_BINARY_FOR_GPU;
    }
    *module = loaded;
    return HIP_OK;
}

HipStatus hipModuleGetFunction(HipFunction *function, HipModule module, const char *name)
{
    ENTER()
    const Function *listed = listing_find(&module->listing, name);
    KernelDescriptor descriptor;
    if (listed == NULL ||
        !code_object_descriptor(module->object, &module->target, name, &descriptor)) {
        return refuse(HIP_NOT_FOUND, "no such kernel");
    }
    *function = NEW(&sim.arena, struct ihipModuleSymbol_t, 1);
    (*function)->name = listed->name;
    (*function)->kernel = loader_load(&sim.arena, listed, &module->target, descriptor);
    return HIP_OK;
}

HipStatus hipModuleUnload(HipModule module)
{
    ENTER()
    wait_for_device();
    module->listing = (Listing){0};
    return HIP_OK;
}

HipStatus hipMalloc(void **memory, size_t size)
{
    ENTER()
    const uint64_t address = memory_allocate(&sim.arena, &sim.memory, size);
    memcpy(memory, &address, sizeof *memory);
    return HIP_OK;
}

HipStatus hipFree(void *memory)
{
    ENTER()
    wait_for_device();
    return memory_release(&sim.memory, (uintptr_t)memory)
               ? HIP_OK
               : refuse(HIP_INVALID_VALUE, "not an allocation");
}

HipStatus hipMemcpy(void *to, const void *from, size_t size, HipCopyKind kind)
{
    ENTER()
    wait_for_device();
    const bool uploads = kind == HIP_HOST_TO_DEVICE;
    void *device = memory_at(&sim.memory, (uintptr_t)(uploads ? to : from), size);
    if (device == NULL) {
        return refuse(HIP_INVALID_VALUE, "the copy is out of range of every buffer");
    }
    memcpy(uploads ? device : to, uploads ? from : device, size);
    return HIP_OK;
}

HipStatus hipModuleLaunchKernel(HipFunction function, unsigned grid_x, unsigned grid_y,
                                unsigned grid_z, unsigned block_x, unsigned block_y,
                                unsigned block_z, unsigned lds_bytes, HipStream stream,
                                void **parameters, void **extra)
{
    ENTER_FOR(function->name)
    if (grid_y * grid_z * block_y * block_z != 1 || stream != NULL || parameters != NULL ||
        extra == NULL || extra[0] != HIP_TAG_ARGUMENTS || extra[2] != HIP_TAG_ARGUMENTS_SIZE ||
        extra[4] != HIP_TAG_END) {
        return refuse(HIP_INVALID_VALUE, "only one dimension, the null stream and `extra` work");
    }
    if (++sim.launches == sim.settings.interrupt_launch) {
        raise(SIGINT);
    }
    Dispatch dispatch = {.kernel = &function->kernel,
                         .settings = &sim.settings,
                         .memory = &sim.memory,
                         .arguments = {extra[1], *(const size_t *)extra[3]},
                         .groups = grid_x,
                         .group_size = block_x,
                         .lds_bytes = lds_bytes};
    if (!dispatch_run(&sim.arena, &sim.known_work, &sim.units, &dispatch, &sim.error)) {
        error_prefix(&sim.error, "the simulator stopped %s", function->name);
        return HIP_LAUNCH_FAILURE;
    }
    return HIP_OK;
}

HipStatus hipDeviceSynchronize(void)
{
    ENTER()
    wait_for_device();
    sim.synchronised_seconds = sim.units.timeline.now;
    return HIP_OK;
}

HipStatus hipEventCreate(HipEvent *event)
{
    ENTER()
    *event = NEW(&sim.arena, struct ihipEvent_t, 1);
    return HIP_OK;
}

HipStatus hipEventDestroy(HipEvent event)
{
    ENTER()
    event->recorded = false;
    return HIP_OK;
}

HipStatus hipEventRecord(HipEvent event, HipStream stream)
{
    ENTER()
    *event = (struct ihipEvent_t){timeline_stamp(&sim.units.timeline), true};
    return stream == NULL ? HIP_OK : refuse(HIP_INVALID_HANDLE, "no such stream");
}

HipStatus hipEventSynchronize(HipEvent event)
{
    ENTER()
    wait_for_device();
    sim.synchronised_seconds = fmax(sim.synchronised_seconds, event->seconds);
    return HIP_OK;
}

HipStatus hipEventElapsedTime(float *milliseconds, HipEvent start, HipEvent stop)
{
    ENTER()
    if (!start->recorded || !stop->recorded) {
        return refuse(HIP_INVALID_HANDLE, "an event was never recorded");
    }
    if (stop->seconds > sim.synchronised_seconds) {
        return refuse(HIP_NOT_READY, "nothing waited for the event");
    }
    const double since_first_bad = ++sim.event_times - sim.settings.bad_event_first;
    const bool bad = sim.settings.bad_event_first != 0 && since_first_bad >= 0 &&
                     since_first_bad < sim.settings.bad_event_count;
    *milliseconds = (float)((stop->seconds - start->seconds) * (bad ? -1e3 : 1e3));
    if (random_fraction(&sim.units.random) < sim.settings.zero_event_chance) {
        *milliseconds = 0;
    }
    return HIP_OK;
}
