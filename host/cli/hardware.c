#include "cli/hardware.h"

#include "base/locate.h"
#include "base/text.h"

typedef struct {
    uint32_t device;
    uint32_t wave_size;
    Mode mode;
} Wishes;

static bool read_wishes(const Arguments *arguments, Wishes *wishes, Error *error)
{
    *wishes = (Wishes){0};
    uint32_t checked = 0;
    return arguments_number(arguments, OPTION_DEVICE, &wishes->device, error) &&
           arguments_choice(arguments, OPTION_WAVE, &checked, error) &&
           arguments_number(arguments, OPTION_WAVE, &wishes->wave_size, error) &&
           arguments_choice(arguments, OPTION_MODE, &wishes->mode, error);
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
    Wishes wishes;
    Devices devices;
    if (!read_wishes(arguments, &wishes, error) ||
        !device_list(arguments->arena, &hardware->runtime, &devices, error)) {
        return false;
    }
    if (wishes.device >= devices.count) {
        return FAIL(error, EXIT_UNUSABLE,
                    "there is no device %u; 'dsbench devices' lists %zu, from 0", wishes.device,
                    devices.count);
    }
    hardware->device = devices.items[wishes.device];
    if (devices.count > 1 && !arguments_has(arguments, OPTION_DEVICE)) {
        note("using device 0 of %zu, a %s; --device chooses another", devices.count,
             hardware->device.processor);
    }
    const char *override = locate_setting("HSA_OVERRIDE_GFX_VERSION", NULL);
    if (override != NULL) {
        note("warning: HSA_OVERRIDE_GFX_VERSION=%s is set, so this chip may not really be a %s",
             override, hardware->device.processor);
    }
    Target target;
    return device_target(&hardware->device, &target, error) &&
           machine_make(&target, wishes.wave_size, wishes.mode, &hardware->machine, error);
}

bool hardware_open(const Arguments *arguments, Hardware *hardware, Error *error)
{
    Wishes wishes;
    return read_wishes(arguments, &wishes, error) &&
           hardware_open_runtime(arguments, &hardware->runtime, error) &&
           hardware_choose_device(arguments, hardware, error);
}

bool hardware_imagine(const Arguments *arguments, Hardware *hardware, Error *error)
{
    Wishes wishes;
    Target target;
    target_find("gfx1030", &target);
    hardware->device =
        (Device){.processor = target.name, .cus = 2, .lds_per_group = target.family->lds_bytes};
    return read_wishes(arguments, &wishes, error) &&
           machine_make(&target, wishes.wave_size, wishes.mode, &hardware->machine, error);
}
