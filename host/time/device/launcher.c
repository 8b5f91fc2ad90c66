/* Every call that may wait for the device is made under the watchdog. Event times are not taken on
 * trust: the launcher learns the timer's step from them, and repeats a launch whose time is
 * negative, or is 0 on a timer too fine for that. */
#include "time/device/launcher.h"

#include <math.h>

enum { MOST_NEGATIVE_TIMES = 4, MOST_ZERO_TIMES = 200, MOST_GROUPS_PER_CU = 32 };

/* Event times are floats, so equal ones may differ by this fraction. */
#define FLOAT_ROUNDING 1e-6

/* A launch takes milliseconds, and Linux resets a GPU after 2 s. But a runtime may compile code for
 * its first copy. */
enum { PATIENCE_SECONDS = 5, PATIENCE_SECONDS_AT_FIRST = 60 };

static bool stop_watching(Launcher *launcher, bool result)
{
    watchdog_watch(&launcher->watchdog, NULL, 0);
    return result;
}

/* HIP_CALL, for a call that may wait for the device. */
#define WATCHED_CALL(launcher, error, name, ...)                                                   \
    (watchdog_watch(&(launcher)->watchdog, #name, (launcher)->patience_seconds),                   \
     stop_watching(launcher, HIP_CALL((launcher)->runtime, error, name, __VA_ARGS__)))

bool launcher_open(Arena *arena, Runtime *runtime, const Device *device, Bytes object,
                   Launcher *launcher, Error *error)
{
    const size_t most_groups = (size_t)device->cus * MOST_GROUPS_PER_CU;
    *launcher = (Launcher){.runtime = runtime,
                           .patience_seconds = PATIENCE_SECONDS_AT_FIRST,
                           .records = NEW(arena, GroupRecord, most_groups),
                           .shortest_time = INFINITY,
                           .timer_step = INFINITY};
    const size_t sizes[BUFFER_COUNT] = {
        [BUFFER_ADDRESSES] = LAUNCH_MAX_GROUP_SIZE * sizeof(uint32_t),
        [BUFFER_REGISTERS] = sizeof(uint32_t) * LAUNCH_MAX_GROUP_SIZE * LAUNCH_WORDS_PER_LANE,
        [BUFFER_IMAGE] = device->lds_per_group,
        [BUFFER_RECORDS] = most_groups * sizeof(GroupRecord),
    };
    if (!watchdog_start(&launcher->watchdog, error) ||
        !HIP_CALL(runtime, error, hipSetDevice, (int)device->index)) {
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
    launcher->patience_seconds = PATIENCE_SECONDS;
    return true;
}

bool launcher_close(Launcher *launcher, Error *error)
{
    bool closed = true;
    const HipEvent events[] = {launcher->start, launcher->stop};
    ARRAY_EACH (event, events) {
        closed &= *event == NULL || WATCHED_CALL(launcher, error, hipEventDestroy, *event);
    }
    for (Buffer buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        void *memory = launcher->buffers[buffer];
        closed &= memory == NULL || WATCHED_CALL(launcher, error, hipFree, memory);
    }
    closed &= launcher->module == NULL ||
              WATCHED_CALL(launcher, error, hipModuleUnload, launcher->module);
    watchdog_stop(&launcher->watchdog);
    return closed;
}

bool launcher_function(Launcher *launcher, const char *name, HipFunction *function, Error *error)
{
    return HIP_CALL(launcher->runtime, error, hipModuleGetFunction, function, launcher->module,
                    name);
}

bool launcher_upload(Launcher *launcher, Buffer buffer, const void *data, size_t size, Error *error)
{
    return WATCHED_CALL(launcher, error, hipMemcpy, launcher->buffers[buffer], data, size,
                        HIP_HOST_TO_DEVICE);
}

bool launcher_download(Launcher *launcher, Buffer buffer, void *data, size_t size, Error *error)
{
    return WATCHED_CALL(launcher, error, hipMemcpy, data, launcher->buffers[buffer], size,
                        HIP_DEVICE_TO_HOST);
}

static bool enqueue(Launcher *launcher, Launch launch, bool saves, Error *error)
{
    LaunchArguments arguments = {
        .addresses = (uintptr_t)launcher->buffers[BUFFER_ADDRESSES],
        .registers = (uintptr_t)launcher->buffers[BUFFER_REGISTERS],
        .image = (uintptr_t)launcher->buffers[BUFFER_IMAGE],
        .records = (uintptr_t)launcher->buffers[BUFFER_RECORDS],
        .lane_mask = ~launch.lanes_off,
        .image_bytes = launch.skips_fill ? BANK_BYTES : launch.shape.lds_bytes,
        .group_bytes = launch.shape.group_size * 4,
        .iterations = launch.iterations,
        .saves = saves,
    };
    /* ROCm 5's header calls kernelParams unimplemented; `extra` works in every release. */
    size_t size = sizeof arguments;
    void *extra[] = {HIP_TAG_ARGUMENTS, &arguments, HIP_TAG_ARGUMENTS_SIZE, &size, HIP_TAG_END};
    return WATCHED_CALL(launcher, error, hipModuleLaunchKernel, launch.function,
                        launch.shape.groups, 1, 1, launch.shape.group_size, 1, 1,
                        launch.shape.lds_bytes, NULL, NULL, extra);
}

bool launcher_run(Launcher *launcher, Launch launch, Error *error)
{
    return enqueue(launcher, launch, true, error) &&
           WATCHED_CALL(launcher, error, hipDeviceSynchronize, );
}

static bool time_once(Launcher *launcher, Launch launch, float *milliseconds, Error *error)
{
    Runtime *runtime = launcher->runtime;
    if (launcher->stop == NULL && (!HIP_CALL(runtime, error, hipEventCreate, &launcher->start) ||
                                   !HIP_CALL(runtime, error, hipEventCreate, &launcher->stop))) {
        return false;
    }
    return WATCHED_CALL(launcher, error, hipEventRecord, launcher->start, NULL) &&
           enqueue(launcher, launch, false, error) &&
           WATCHED_CALL(launcher, error, hipEventRecord, launcher->stop, NULL) &&
           WATCHED_CALL(launcher, error, hipEventSynchronize, launcher->stop) &&
           WATCHED_CALL(launcher, error, hipEventElapsedTime, milliseconds, launcher->start,
                        launcher->stop);
}

static void note_time(Launcher *launcher, double seconds)
{
    if (seconds == 0) {
        return;
    }
    launcher->device_seconds += seconds;
    launcher->shortest_time = fmin(launcher->shortest_time, seconds);
    launcher->timer_step = fmin(launcher->timer_step, seconds);
    for (size_t index = 0; index < RECENT_TIMES; index++) {
        const double difference = fabs(seconds - launcher->recent_times[index]);
        if (difference > seconds * FLOAT_ROUNDING) {
            launcher->timer_step = fmin(launcher->timer_step, difference);
        }
    }
    launcher->recent_times[launcher->times_taken++ % RECENT_TIMES] = seconds;
}

/* Only a timer whose step is as long as a launch can miss one. */
static bool may_read_zero(const Launcher *launcher)
{
    return 2 * launcher->timer_step >= launcher->shortest_time;
}

bool launcher_time(Launcher *launcher, Launch launch, double *seconds, Error *error)
{
    int negatives = 0;
    int zeros = 0;
    while (negatives < MOST_NEGATIVE_TIMES && zeros < MOST_ZERO_TIMES) {
        float milliseconds = 0;
        if (!time_once(launcher, launch, &milliseconds, error)) {
            return false;
        }
        *seconds = (double)milliseconds / 1e3;
        /* Runtimes have been seen to return a negative time and success. */
        if (!isfinite(*seconds) || *seconds < 0) {
            negatives++;
            launcher->negative_times++;
        } else if (*seconds == 0 && !may_read_zero(launcher)) {
            zeros++;
            launcher->zero_times++;
        } else {
            note_time(launcher, *seconds);
            return launcher_download(launcher, BUFFER_RECORDS, launcher->records,
                                     launch.shape.groups * sizeof(GroupRecord), error);
        }
    }
    return FAIL(error, EXIT_UNUSABLE,
                "hipEventElapsedTime gave a %s time %d times running (last %g ms); "
                "this runtime's timer cannot be trusted, so try another ROCm release",
                *seconds == 0 ? "zero" : "negative", *seconds == 0 ? zeros : negatives,
                *seconds * 1e3);
}
