#include "time/commands/hardware.h"

#include "base/process.h"

#include <time.h>
#include <unistd.h>

typedef struct {
    uint32_t device;
    uint32_t wave_size;
    Mode mode;
} DeviceOptions;

static bool read_options(const Arguments *arguments, DeviceOptions *chosen, Error *error)
{
    *chosen = (DeviceOptions){0};
    uint32_t wave_choice = 0; /* read only so that other sizes are refused */
    return arguments_number(arguments, OPTION_DEVICE, &chosen->device, error) &&
           arguments_choice(arguments, OPTION_WAVE, &wave_choice, error) &&
           arguments_number(arguments, OPTION_WAVE, &chosen->wave_size, error) &&
           arguments_choice(arguments, OPTION_MODE, &chosen->mode, error);
}

bool hardware_open_runtime(const Arguments *arguments, Runtime *runtime, Error *error)
{
    const RuntimeChoice choice = {arguments_text(arguments, OPTION_RUNTIME, NULL),
                                  arguments_text(arguments, OPTION_SIMULATE, NULL)};
    return arguments_exclude(arguments, OPTION_RUNTIME, OPTION_SIMULATE, error) &&
           runtime_open(arguments->arena, choice, runtime, error);
}

bool hardware_choose_device(const Arguments *arguments, Hardware *hardware, Error *error)
{
    DeviceOptions chosen;
    Devices devices;
    if (!read_options(arguments, &chosen, error) ||
        !device_list(arguments->arena, &hardware->runtime, &devices, error)) {
        return false;
    }
    if (chosen.device >= devices.count) {
        return FAIL(error, EXIT_UNUSABLE,
                    "there is no device %u; 'dsbench devices' lists %zu, from 0", chosen.device,
                    devices.count);
    }
    hardware->device = devices.items[chosen.device];
    if (devices.count > 1 && !arguments_has(arguments, OPTION_DEVICE)) {
        note("using device 0 of %zu, a %s; --device chooses another", devices.count,
             hardware->device.processor);
    }
    const char *override = process_setting("HSA_OVERRIDE_GFX_VERSION", NULL);
    if (override != NULL) {
        note("warning: HSA_OVERRIDE_GFX_VERSION=%s is set, so this chip may not really be a %s",
             override, hardware->device.processor);
    }
    Target target;
    if (!device_target(&hardware->device, &target, error)) {
        return false;
    }
    if (runtime_may_rewrite_code(&target)) {
        note("warning: HotSwap is on, so on A0 silicon ROCr rewrites two-address and addtid "
             "instructions, and their rows time other code; set HSA_HOTSWAP_DISABLE=1");
    }
    return machine_make(&target, chosen.wave_size, chosen.mode, &hardware->machine, error);
}

bool hardware_open(const Arguments *arguments, Hardware *hardware, Error *error)
{
    DeviceOptions chosen;
    return read_options(arguments, &chosen, error) &&
           hardware_open_runtime(arguments, &hardware->runtime, error) &&
           hardware_choose_device(arguments, hardware, error);
}

bool hardware_assume(const Arguments *arguments, const char *name, Hardware *hardware, Error *error)
{
    DeviceOptions chosen;
    Target target;
    if (!target_find(target_processor(arguments->arena, name), &target)) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "'%.100s' is not one of the targets that 'dsbench list --targets' shows", name);
    }
    hardware->device =
        (Device){.processor = target.name, .cus = 2, .lds_per_group = target.family->lds_bytes};
    return read_options(arguments, &chosen, error) &&
           machine_make(&target, chosen.wave_size, chosen.mode, &hardware->machine, error);
}

bool method_read_options(const Arguments *arguments, Method *method, Error *error)
{
    method->seed = (uint32_t)time(NULL) ^ (uint32_t)getpid() << 16;
    method->budget_seconds = DEFAULT_BUDGET_SECONDS;
    return arguments_number(arguments, OPTION_SEED, &method->seed, error) &&
           arguments_real(arguments, OPTION_BUDGET, &method->budget_seconds, error);
}
