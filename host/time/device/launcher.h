/* One device with dsbench's code and buffers on it: copies, launches and event times. */
#ifndef DSBENCH_TIME_DEVICE_LAUNCHER_H
#define DSBENCH_TIME_DEVICE_LAUNCHER_H

#include "base/error.h"
#include "base/input.h"
#include "gpu/isa/lanes.h"
#include "launch.h"
#include "time/device/device.h"
#include "time/device/watchdog.h"

typedef enum {
    BUFFER_ADDRESSES,
    BUFFER_REGISTERS,
    BUFFER_IMAGE,
    BUFFER_RECORDS,
    BUFFER_COUNT
} Buffer;

enum { RECENT_TIMES = 8 };

/* It must not move once it is open. */
typedef struct {
    Runtime *runtime;
    Watchdog watchdog;
    unsigned patience_seconds;
    HipModule module;
    void *buffers[BUFFER_COUNT];
    HipEvent start;
    HipEvent stop;
    GroupRecord *records;  /* of the last timed launch */
    double device_seconds; /* in timed launches so far */
    size_t negative_times; /* event times that were taken again */
    size_t zero_times;
    double shortest_time; /* but for 0 */
    /* The least difference seen between two event times, which the timer's step cannot exceed;
     * infinite until one has been over 0. */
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
    LaneSet lanes_off; /* those of each wave that do not run the sequence */
    bool skips_fill;   /* fills only the first word of the LDS */
} Launch;

/* The object must outlive the launcher. Call launcher_close whether or not this succeeds; a zeroed
 * launcher may be closed too. */
bool launcher_open(Arena *arena, Runtime *runtime, const Device *device, Bytes object,
                   Launcher *launcher, Error *error);
bool launcher_close(Launcher *launcher, Error *error);

bool launcher_function(Launcher *launcher, const char *name, HipFunction *function, Error *error);
bool launcher_upload(Launcher *launcher, Buffer buffer, const void *data, size_t size,
                     Error *error);
bool launcher_download(Launcher *launcher, Buffer buffer, void *data, size_t size, Error *error);

/* Runs with the LDS filled from the image buffer, and saves LDS and registers. Uses no timer. */
bool launcher_run(Launcher *launcher, Launch launch, Error *error);

/* Runs between two events, and fetches the groups' records. A time that cannot be true is taken
 * again, some times at most. */
bool launcher_time(Launcher *launcher, Launch launch, double *seconds, Error *error);

#endif
