/* One device with dsbench's code and buffers on it: copies, launches and event times. */
#ifndef DSBENCH_DEVICE_LAUNCHER_H
#define DSBENCH_DEVICE_LAUNCHER_H

#include "base/input.h"
#include "device/device.h"
#include "device/watchdog.h"

typedef enum {
    BUFFER_ADDRESSES,
    BUFFER_REGISTERS,
    BUFFER_IMAGE,
    BUFFER_CYCLES,
    BUFFER_COUNT
} Buffer;

enum { RECENT_TIMES = 8 };

/* It must not move once it is open. */
typedef struct {
    Runtime *runtime;
    Watchdog watchdog;
    unsigned patience_seconds;
    LIST(HipModule) modules;
    void *buffers[BUFFER_COUNT];
    HipEvent start;
    HipEvent stop;
    uint32_t *group_cycles;
    uint32_t counter_mask;
    double device_seconds; /* in timed launches so far */
    size_t rejected_times; /* event times that were negative */
    /* The least difference seen between two event times, which the timer's step cannot exceed;
     * 0 until two have differed. */
    double timer_step;
    double recent_times[RECENT_TIMES];
    size_t times_taken;
} Launcher;

typedef struct {
    uint32_t groups;
    uint32_t group_size;
    uint32_t lds_bytes;
    uint32_t groups_per_unit; /* that fill one; 0 for a group that runs alone on the device */
} Shape;

typedef struct {
    HipFunction function;
    Shape shape;
    uint32_t iterations;
    uint32_t lanes;  /* of each wave, from 0, that run the sequence; 0 for all */
    bool skips_fill; /* fills only the first word of the LDS */
} Launch;

typedef struct {
    double seconds;
    double cycles; /* of the slowest group; a narrow counter may have wrapped */
} Elapsed;

/* The object must outlive the launcher. Call launcher_close whether or not this succeeds. */
bool launcher_open(Arena *arena, Runtime *runtime, const Device *device, Bytes object,
                   Launcher *launcher, Error *error);
bool launcher_close(Launcher *launcher, Error *error);

/* Loads more code. launcher_function looks in what was loaded last. */
bool launcher_load(Arena *arena, Launcher *launcher, Bytes object, Error *error);
bool launcher_function(Launcher *launcher, const char *name, HipFunction *function, Error *error);
bool launcher_upload(Launcher *launcher, Buffer buffer, const void *data, size_t size,
                     Error *error);
bool launcher_download(Launcher *launcher, Buffer buffer, void *data, size_t size, Error *error);

/* Runs with the LDS filled from the image buffer, and saves LDS and registers. Uses no timer. */
bool launcher_run(Launcher *launcher, Launch launch, Error *error);

/* Runs between two events. A negative time is taken again, a few times at most. */
bool launcher_time(Launcher *launcher, Launch launch, Elapsed *elapsed, Error *error);

#endif
