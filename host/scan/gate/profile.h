/* The LDS counters in a profiler's CSV: that of rocprofv3, rocprof-compute or rocprof 1. */
#ifndef DSBENCH_SCAN_GATE_PROFILE_H
#define DSBENCH_SCAN_GATE_PROFILE_H

#include "base/list.h"
#include "base/map.h"

typedef enum {
    COUNTER_EXTRA, /* SQ_LDS_BANK_CONFLICT */
    COUNTER_BUSY,  /* SQ_LDS_IDX_ACTIVE */
    COUNTER_WAVES,
    COUNTERS
} Counter;

/* Over the dispatches that have the counter. */
typedef struct {
    uint64_t dispatches;
    double total, least, most;
} Reading;

/* The dispatches of one kernel with one size of work-group and of grid. */
typedef struct {
    const char *name; /* as the profiler has it, without its ".kd" */
    uint32_t group_threads;
    uint64_t groups;
    Reading readings[COUNTERS];
} Dispatches;

typedef LIST(Dispatches) Profile;

/* Several files are passes over one program. Fails if they have no LDS counter, or only zeros. */
bool profile_read(Arena *arena, const Strings *paths, Profile *profile, Error *error);

#endif
