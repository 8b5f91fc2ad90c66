#include "device/launcher.h"

#include "launch.h"

#include <math.h>

enum { TIMING_ATTEMPTS = 4, MOST_GROUPS_PER_CU = 32 };

bool launcher_open(Arena *arena, Runtime *runtime, const Device *device, Bytes object,
                   Launcher *launcher, Error *error)
{
    const size_t most_groups = (size_t)device->cus * MOST_GROUPS_PER_CU;
    *launcher = (Launcher){.runtime = runtime, .group_cycles = NEW(arena, uint32_t, most_groups)};
    const size_t sizes[BUFFER_COUNT] = {
        [BUFFER_ADDRESSES] = LAUNCH_MAX_GROUP_SIZE * sizeof(uint32_t),
        [BUFFER_REGISTERS] = sizeof(uint32_t) * LAUNCH_MAX_GROUP_SIZE * LAUNCH_WORDS_PER_LANE,
        [BUFFER_IMAGE] = device->lds_per_group,
        [BUFFER_CYCLES] = most_groups * sizeof(uint32_t),
    };
    if (!HIP_CALL(runtime, error, hipSetDevice, (int)device->index)) {
        return false;
    }
    HipModule module = NULL;
    if (!HIP_CALL(runtime, error, hipModuleLoadData, &module, object.data)) {
        return FAIL_WITHIN(error,
                           "no code for device %u: the runtime refuses the %s code object (build "
                           "it with this ROCm's own hipcc)",
                           device->index, device->processor);
    }
    launcher->module = module;
    for (Buffer buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        const void *zeros = NEW(arena, char, sizes[buffer]);
        if (!HIP_CALL(runtime, error, hipMalloc, &launcher->buffers[buffer], sizes[buffer]) ||
            !launcher_upload(launcher, buffer, zeros, sizes[buffer], error)) {
            return false;
        }
    }
    return true;
}

bool launcher_close(Launcher *launcher, Error *error)
{
    Runtime *runtime = launcher->runtime;
    bool closed = true;
    const HipEvent events[] = {launcher->start, launcher->stop};
    for (size_t index = 0; index < COUNT_OF(events); index++) {
        closed &= events[index] == NULL || HIP_CALL(runtime, error, hipEventDestroy, events[index]);
    }
    for (Buffer buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        void *memory = launcher->buffers[buffer];
        closed &= memory == NULL || HIP_CALL(runtime, error, hipFree, memory);
    }
    closed &=
        launcher->module == NULL || HIP_CALL(runtime, error, hipModuleUnload, launcher->module);
    return closed;
}

bool launcher_function(Launcher *launcher, const char *name, HipFunction *function, Error *error)
{
    return HIP_CALL(launcher->runtime, error, hipModuleGetFunction, function, launcher->module,
                    name);
}

bool launcher_upload(Launcher *launcher, Buffer buffer, const void *data, size_t size, Error *error)
{
    return HIP_CALL(launcher->runtime, error, hipMemcpy, launcher->buffers[buffer], data, size,
                    HIP_HOST_TO_DEVICE);
}

bool launcher_download(Launcher *launcher, Buffer buffer, void *data, size_t size, Error *error)
{
    return HIP_CALL(launcher->runtime, error, hipMemcpy, data, launcher->buffers[buffer], size,
                    HIP_DEVICE_TO_HOST);
}

static bool enqueue(Launcher *launcher, Launch launch, bool saves, Error *error)
{
    LaunchArguments arguments = {
        .addresses = (uintptr_t)launcher->buffers[BUFFER_ADDRESSES],
        .registers = (uintptr_t)launcher->buffers[BUFFER_REGISTERS],
        .image = (uintptr_t)launcher->buffers[BUFFER_IMAGE],
        .cycles = (uintptr_t)launcher->buffers[BUFFER_CYCLES],
        .lane_mask = launch.lanes % 64 == 0 ? UINT64_MAX : (UINT64_C(1) << launch.lanes) - 1,
        .image_bytes = launch.shape.lds_bytes,
        .group_bytes = launch.shape.group_size * 4,
        .iterations = launch.iterations,
        .saves = saves,
    };
    /* ROCm 5's header calls kernelParams unimplemented; `extra` works in every release. */
    size_t size = sizeof arguments;
    void *extra[] = {HIP_TAG_ARGUMENTS, &arguments, HIP_TAG_ARGUMENTS_SIZE, &size, HIP_TAG_END};
    return HIP_CALL(launcher->runtime, error, hipModuleLaunchKernel, launch.function,
                    launch.shape.groups, 1, 1, launch.shape.group_size, 1, 1,
                    launch.shape.lds_bytes, NULL, NULL, extra);
}

bool launcher_run(Launcher *launcher, Launch launch, Error *error)
{
    return enqueue(launcher, launch, true, error) &&
           HIP_CALL(launcher->runtime, error, hipDeviceSynchronize, );
}

static bool time_once(Launcher *launcher, Launch launch, float *milliseconds, Error *error)
{
    Runtime *runtime = launcher->runtime;
    if (launcher->stop == NULL && (!HIP_CALL(runtime, error, hipEventCreate, &launcher->start) ||
                                   !HIP_CALL(runtime, error, hipEventCreate, &launcher->stop))) {
        return false;
    }
    return HIP_CALL(runtime, error, hipEventRecord, launcher->start, NULL) &&
           enqueue(launcher, launch, false, error) &&
           HIP_CALL(runtime, error, hipEventRecord, launcher->stop, NULL) &&
           HIP_CALL(runtime, error, hipEventSynchronize, launcher->stop) &&
           HIP_CALL(runtime, error, hipEventElapsedTime, milliseconds, launcher->start,
                    launcher->stop);
}

static bool read_cycles(Launcher *launcher, uint32_t groups, double *cycles, Error *error)
{
    if (!launcher_download(launcher, BUFFER_CYCLES, launcher->group_cycles,
                           groups * sizeof(uint32_t), error)) {
        return false;
    }
    *cycles = 0;
    for (uint32_t group = 0; group < groups; group++) {
        *cycles = fmax(*cycles, (double)launcher->group_cycles[group]);
    }
    return true;
}

bool launcher_time(Launcher *launcher, Launch launch, Elapsed *elapsed, Error *error)
{
    float milliseconds = 0;
    for (int attempt = 0; attempt < TIMING_ATTEMPTS; attempt++) {
        if (!time_once(launcher, launch, &milliseconds, error)) {
            return false;
        }
        /* Runtimes have been seen to return a negative time and success. */
        if (isfinite(milliseconds) && milliseconds > 0) {
            elapsed->seconds = (double)milliseconds / 1e3;
            launcher->device_seconds += elapsed->seconds;
            return read_cycles(launcher, launch.shape.groups, &elapsed->cycles, error);
        }
        launcher->rejected_times++;
    }
    return FAIL(error, EXIT_UNUSABLE,
                "hipEventElapsedTime gave a negative or zero time %d times running (last %g ms); "
                "this runtime's timer cannot be trusted, so try another ROCm release",
                TIMING_ATTEMPTS, (double)milliseconds);
}
