#include "device/device.h"

#include "base/process.h"
#include "base/text.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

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
    for (size_t index = 0; index < COUNT_OF(filters); index++) {
        if (getenv(filters[index]) != NULL) {
            return FAIL(error, EXIT_UNUSABLE, "no AMD GPU is visible with %s='%s'; unset it",
                        filters[index], getenv(filters[index]));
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
    const HipStatus status = runtime->hipGetDeviceCount(&count);
    /* Without a usable driver, runtimes differ in which of these they answer. */
    if (status == HIP_NO_DEVICE || status == HIP_INVALID_DEVICE ||
        (status == HIP_OK && count < 1)) {
        return explain_no_device(runtime, error);
    }
    runtime_enter(runtime);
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
                "with --device, or, from gfx9 on, add a row to host/isa/targets.def",
                device->index, device->processor);
}
