#include "device/runtime.h"

#include "base/clock.h"
#include "base/locate.h"
#include "base/process.h"
#include "base/rocm.h"
#include "base/text.h"

#include <dlfcn.h>
#include <string.h>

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
    const bool versioned =
        bind(library, "hipGetDevicePropertiesR0600", &runtime->hipGetDeviceProperties);
    runtime->layout = versioned ? HIP_LAYOUT_R0600 : HIP_LAYOUT_UNVERSIONED;
    for (size_t index = 0; index < COUNT_OF(functions); index++) {
        const bool bound =
            versioned && functions[index].pointer == &runtime->hipGetDeviceProperties;
        if (!bound && !bind(library, functions[index].name, functions[index].pointer)) {
            return FAIL(error, EXIT_UNUSABLE,
                        "%s is not a HIP runtime: it lacks %s; name libamdhip64.so with --runtime",
                        runtime->path, functions[index].name);
        }
    }
    return true;
}

static void *open_library(Arena *arena, const char *path, Runtime *runtime, Error *error)
{
    runtime->path = path;
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (library == NULL) {
        error_set(error, EXIT_UNUSABLE, "no HIP runtime: %s", arena_string(arena, dlerror()));
    }
    return library;
}

static void *open_installed(Arena *arena, Runtime *runtime, Error *error)
{
    /* The unversioned name comes only with a development package. */
    static const char *const names[] = {"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5",
                                        "libamdhip64.so", NULL};
    const Strings found = rocm_find(arena, ROCM_LIBRARY, names);
    if (found.count > 0) {
        return open_library(arena, found.items[0], runtime, error);
    }
    for (size_t index = 0; names[index] != NULL; index++) {
        void *library = open_library(arena, names[index], runtime, error);
        if (library != NULL) {
            return library;
        }
    }
    error_set(error, EXIT_UNUSABLE,
              "no HIP runtime: libamdhip64.so is not under %s, in a ROCm from pip, or on the "
              "library path",
              rocm_path());
    return NULL;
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
    void *library = path != NULL ? open_library(arena, path, runtime, error)
                                 : open_installed(arena, runtime, error);
    if (library == NULL) {
        return FAIL(error, EXIT_UNUSABLE, "%s. %s", arena_string(arena, error->message),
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
    for (size_t index = 0; index < COUNT_OF(variables); index++) {
        const char *value = getenv(variables[index]);
        const bool has_no_effect = runtime->stopped_hotswap && target->family->isa != ISA_GFX1250 &&
                                   text_equal(variables[index], HOTSWAP_OFF);
        if (value != NULL && !has_no_effect) {
            overrides = text_join(arena, overrides, " ",
                                  arena_printf(arena, "%s=%.200s", variables[index], value));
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
