/* One device with dsbench's code and buffers on it: copies, launches and event times. */
#ifndef DSBENCH_DEVICE_LAUNCHER_H
#define DSBENCH_DEVICE_LAUNCHER_H

#include "base/input.h"
#include "device/device.h"

typedef enum {
    BUFFER_ADDRESSES,
    BUFFER_REGISTERS,
    BUFFER_IMAGE,
    BUFFER_CYCLES,
    BUFFER_COUNT
} Buffer;

typedef struct {
    Runtime *runtime;
    HipModule module;
    void *buffers[BUFFER_COUNT];
    HipEvent start;
    HipEvent stop;
    uint32_t *group_cycles;
    double device_seconds; /* in timed launches so far */
    size_t rejected_times; /* event times that were not positive */
} Launcher;

typedef struct {
    uint32_t groups;
    uint32_t group_size;
    uint32_t lds_bytes;
} Shape;

typedef struct {
    HipFunction function;
    Shape shape;
    uint32_t iterations;
    uint32_t lanes; /* of each wave, from 0, that run the sequence; 0 for all */
} Launch;

typedef struct {
    double seconds;
    double cycles; /* of the slowest group; 0 where there is no counter */
} Elapsed;

/* The object must outlive the launcher. Call launcher_close whether or not this succeeds. */
bool launcher_open(Arena *arena, Runtime *runtime, const Device *device, Bytes object,
                   Launcher *launcher, Error *error);
bool launcher_close(Launcher *launcher, Error *error);

bool launcher_function(Launcher *launcher, const char *name, HipFunction *function, Error *error);
bool launcher_upload(Launcher *launcher, Buffer buffer, const void *data, size_t size,
                     Error *error);
bool launcher_download(Launcher *launcher, Buffer buffer, void *data, size_t size, Error *error);

/* Runs with the LDS filled from the image buffer, and saves LDS and registers. Uses no timer. */
bool launcher_run(Launcher *launcher, Launch launch, Error *error);

/* Runs between two events. A time that is not positive is taken again, a few times at most. */
bool launcher_time(Launcher *launcher, Launch launch, Elapsed *elapsed, Error *error);

#endif
