/* The runtime is opened with dlopen, so that dsbench starts without ROCm and the simulator can
 * stand in for it. Its functions are bound by name, and a device's properties are read by offset,
 * since their layout differs between releases. Where there is no device, the driver's node and the
 * environment are searched for the reason. */
#include "time/device/device.h"

#include "base/clock.h"
#include "base/locate.h"
#include "base/process.h"
#include "base/text.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#define HOTSWAP_OFF "HSA_HOTSWAP_DISABLE"
#define HOTSWAP_ON "HSA_HOTSWAP_ENABLE"

/* ISO C has no cast from dlsym's result to a function pointer. */
static bool bind(void *library, const char *name, void *function_pointer)
{
    void *symbol = dlsym(library, name);
    if (symbol != NULL) {
        memcpy(function_pointer, &symbol, sizeof symbol);
    }
    return symbol != NULL;
}

static bool bind_all(void *library, Runtime *runtime, Error *error)
{
    const struct {
        const char *name;
        void *pointer;
    } functions[] = {
#define FUNCTION(name, ...) {#name, &runtime->name},
        HIP_FUNCTIONS(FUNCTION) FUNCTION(hipGetErrorString, HipStatus)
#undef FUNCTION
    };
    /* Since ROCm 6 there is a second symbol for the properties, with a layout of its own. */
    const bool versioned =
        bind(library, "hipGetDevicePropertiesR0600", &runtime->hipGetDeviceProperties);
    runtime->layout = versioned ? HIP_LAYOUT_R0600 : HIP_LAYOUT_UNVERSIONED;
    ARRAY_EACH (function, functions) {
        const bool bound = versioned && function->pointer == &runtime->hipGetDeviceProperties;
        if (!bound && !bind(library, function->name, function->pointer)) {
            return FAIL(error, EXIT_UNUSABLE,
                        "%s is not a HIP runtime: it lacks %s; name libamdhip64.so with --runtime",
                        runtime->path, function->name);
        }
    }
    return true;
}

/* The library at `path`, or with none, ROCm's or else the system's. If NULL, `cause` says why. */
static void *open_library(Arena *arena, const char *path, Runtime *runtime, const char **cause)
{
    /* The unversioned name comes only with a development package. */
    static const char *const names[] = {"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5",
                                        "libamdhip64.so", NULL};
    const Strings found =
        path != NULL ? (Strings){&path, 1} : rocm_find(arena, ROCM_LIBRARY, names);
    void *library = NULL;
    if (found.count > 0) {
        runtime->path = found.items[0];
        library = dlopen(runtime->path, RTLD_NOW | RTLD_LOCAL);
        *cause = dlerror();
        return library;
    }
    for (size_t index = 0; library == NULL && names[index] != NULL; index++) {
        runtime->path = names[index];
        library = dlopen(runtime->path, RTLD_NOW | RTLD_LOCAL);
    }
    *cause = arena_printf(
        arena, "libamdhip64.so is not under %s, in a ROCm from pip, or on the library path",
        rocm_path());
    return library;
}

/* As ROCr reads its switches. */
static bool is_switched_on(const char *variable)
{
    static const char *const off[] = {"0", "off", "false", "no", "n", "f", NULL};
    return text_choice(process_setting(variable, "0"), off) < 0;
}

bool runtime_may_rewrite_code(const Target *target)
{
    return target->family->isa == ISA_GFX1250 && !is_switched_on(HOTSWAP_OFF);
}

bool runtime_open(Arena *arena, RuntimeChoice choice, Runtime *runtime, Error *error)
{
    *runtime = (Runtime){0};
    /* ROCr reads this as it starts, before anyone knows the chip. Only gfx1250 is affected. */
    if (process_setting(HOTSWAP_OFF, NULL) == NULL && !is_switched_on(HOTSWAP_ON)) {
        runtime->stopped_hotswap = setenv(HOTSWAP_OFF, "1", true) == 0;
    }
    const char *path =
        choice.simulate != NULL ? locate_own_file(arena, "libdsbench-sim.so") : choice.library;
    const char *cause = NULL;
    void *library = open_library(arena, path, runtime, &cause);
    if (library == NULL) {
        return FAIL(error, EXIT_UNUSABLE, "no HIP runtime: %s. %s", cause,
                    choice.simulate != NULL
                        ? "Build or install dsbench again"
                        : "Install ROCm (on Debian, libamdhip64-dev), set ROCM_PATH, or name the "
                          "library with --runtime");
    }
    const char *(*simulate)(const char *targets) = NULL;
    runtime->simulated = bind(library, SIMULATOR_SYMBOL, &simulate);
    const char *refusal = runtime->simulated ? simulate(choice.simulate) : NULL;
    if (refusal != NULL) {
        return FAIL(error, EXIT_BAD_INPUT, "%s", refusal);
    }
    return bind_all(library, runtime, error);
}

bool runtime_version(Arena *arena, Runtime *runtime, const char **version, Error *error)
{
    int number = 0;
    if (!HIP_CALL(runtime, error, hipRuntimeGetVersion, &number)) {
        return false;
    }
    *version = runtime->simulated ? "dsbench simulator"
                                  : arena_printf(arena, "HIP %d.%d.%d", number / 10000000,
                                                 number / 100000 % 100, number % 100000);
    return true;
}

const char *runtime_overrides(Arena *arena, const Runtime *runtime, const Target *target)
{
    static const char *const variables[] = {"HSA_OVERRIDE_GFX_VERSION",
                                            "HIP_VISIBLE_DEVICES",
                                            "CUDA_VISIBLE_DEVICES",
                                            "ROCR_VISIBLE_DEVICES",
                                            "GPU_DEVICE_ORDINAL",
                                            "GPU_ENABLE_WGP_MODE",
                                            "HSA_CU_MASK",
                                            "ROC_GLOBAL_CU_MASK",
                                            "HSA_COOP_CU_COUNT",
                                            "HSA_XNACK",
                                            HOTSWAP_OFF,
                                            HOTSWAP_ON,
                                            "HSA_DISABLE_GFX12_STRICT",
                                            "AMD_SERIALIZE_KERNEL",
                                            "HIP_LAUNCH_BLOCKING",
                                            "DSBENCH_KERNELS",
                                            "DSBENCH_SIM"};
    const char *overrides = "";
    ARRAY_EACH (variable, variables) {
        const char *value = getenv(*variable);
        const bool has_no_effect = runtime->stopped_hotswap && target->family->isa != ISA_GFX1250 &&
                                   text_equal(*variable, HOTSWAP_OFF);
        if (value != NULL && !has_no_effect) {
            overrides = text_join(arena, overrides, " ",
                                  arena_printf(arena, "%s=%.200s", *variable, value));
        }
    }
    return overrides;
}

void runtime_enter(Runtime *runtime)
{
    runtime->entered_at = clock_seconds();
}

bool runtime_leave(Runtime *runtime, const char *call, HipStatus status, Error *error)
{
    runtime->seconds_inside += clock_seconds() - runtime->entered_at;
    return status == HIP_OK || FAIL(error, EXIT_UNUSABLE, "%s failed with HIP error %d: %s", call,
                                    (int)status, runtime->hipGetErrorString(status));
}

const char *device_driver_node(DriverNodes nodes, Error *error)
{
    const bool under_wsl = access(nodes.native, F_OK) != 0 && access(nodes.wsl, F_OK) == 0;
    const char *node = under_wsl ? nodes.wsl : nodes.native;
    if (access(node, R_OK | W_OK) == 0) {
        return node;
    }
    if (errno == ENOENT) {
        error_set(error, EXIT_UNUSABLE,
                  "no AMD GPU: %s does not exist. Load the amdgpu driver, or give a container "
                  "--device /dev/kfd --device /dev/dri (under WSL2, --device /dev/dxg). Without a "
                  "GPU, try --simulate gfx1030",
                  node);
    } else {
        error_set(error, EXIT_UNUSABLE,
                  "no access to %s: %s. Run 'sudo usermod -aG render,video $USER' and log in again",
                  node, strerror(errno));
    }
    return NULL;
}

static bool explain_no_device(const Runtime *runtime, Error *error)
{
    static const char *const filters[] = {"HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES",
                                          "CUDA_VISIBLE_DEVICES"};
    const char *node = runtime->simulated ? "" : device_driver_node(DRIVER_NODES, error);
    if (node == NULL) {
        return false;
    }
    ARRAY_EACH (filter, filters) {
        if (getenv(*filter) != NULL) {
            return FAIL(error, EXIT_UNUSABLE, "no AMD GPU is visible with %s='%s'; unset it",
                        *filter, getenv(*filter));
        }
    }
    return FAIL(error, EXIT_UNUSABLE,
                "no AMD GPU that %s supports. Check that rocminfo lists the card and that %s; a "
                "recent card needs a newer ROCm (set ROCM_PATH)",
                runtime->path,
                text_equal(node, DRIVER_NODES.wsl)
                    ? "this ROCm and the Windows driver are both made for WSL2"
                    : "you may open /dev/dri/renderD*");
}

static bool has_wgp_mode(const char *processor)
{
    Target target;
    return target_find(processor, &target) ? target.family->has_wgp_mode
                                           : target_generation(processor) >= 10;
}

/* On RDNA the runtime counts WGPs, unless this flag, read as clr reads it, is off. */
static bool runtime_counts_wgps(void)
{
    const char *flag = process_setting("GPU_ENABLE_WGP_MODE", "true");
    return text_equal(flag, "true") || strtol(flag, NULL, 10) != 0;
}

static bool describe(Arena *arena, Runtime *runtime, int index, Device *device, Error *error)
{
    const HipPropertiesLayout *layout = &runtime->layout;
    /* Twice the size, in case a runtime has added fields without a new symbol. */
    char *properties = NEW(arena, char, 2 * layout->size);
    if (!HIP_CALL(runtime, error, hipGetDeviceProperties, properties, index)) {
        return false;
    }
    size_t lds_per_group = 0;
    int clock_khz = 0;
    int multiprocessors = 0;
    memcpy(&lds_per_group, properties + layout->lds_per_group, sizeof lds_per_group);
    memcpy(&clock_khz, properties + layout->clock_khz, sizeof clock_khz);
    memcpy(&multiprocessors, properties + layout->multiprocessors, sizeof multiprocessors);
    *device = (Device){
        .index = (uint32_t)index,
        .name = arena_printf(arena, "%.*s", HIP_NAME_BYTES, properties),
        .target_id = arena_printf(arena, "%.*s", HIP_NAME_BYTES, properties + layout->target_id),
        .cus = (uint32_t)multiprocessors,
        .lds_per_group = (uint32_t)lds_per_group,
        .nominal_mhz = clock_khz > 0 ? clock_khz / 1e3 : 0,
    };
    device->processor = target_processor(arena, device->target_id);
    if (has_wgp_mode(device->processor) && runtime_counts_wgps()) {
        device->cus *= 2;
    }
    return (multiprocessors > 0 && lds_per_group > 0) ||
           FAIL(error, EXIT_UNUSABLE, "%s says that device %d has no compute units or no LDS",
                runtime->path, index);
}

bool device_list(Arena *arena, Runtime *runtime, Devices *devices, Error *error)
{
    *devices = (Devices){0};
    int count = 0;
    runtime_enter(runtime);
    const HipStatus status = runtime->hipGetDeviceCount(&count);
    /* Without a usable driver, runtimes differ in which of these they answer. */
    if (status == HIP_NO_DEVICE || status == HIP_INVALID_DEVICE ||
        (status == HIP_OK && count < 1)) {
        return explain_no_device(runtime, error);
    }
    if (!runtime_leave(runtime, "hipGetDeviceCount", status, error)) {
        return false;
    }
    for (int index = 0; index < count; index++) {
        Device device;
        if (!describe(arena, runtime, index, &device, error)) {
            return false;
        }
        LIST_PUSH(arena, devices, device);
    }
    return true;
}

bool device_target(const Device *device, Target *target, Error *error)
{
    return target_find(device->processor, target) ||
           FAIL(error, EXIT_UNUSABLE,
                "no code for device %u: dsbench does not know its target, '%s'. Choose another "
                "with --device, or, from gfx9 on, add a row to host/gpu/isa/targets.def",
                device->index, device->processor);
}
