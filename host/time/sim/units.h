/* The simulated device's units, on which the groups of a launch take their time. */
#ifndef DSBENCH_TIME_SIM_UNITS_H
#define DSBENCH_TIME_SIM_UNITS_H

#include "launch.h"
#include "time/sim/timeline.h"
#include "time/sim/wave.h"

enum { SIMULATED_CUS = 16 };

/* What a launch comes to when nothing disturbs it. */
typedef struct {
    uint32_t units;         /* that get work */
    uint32_t resident;      /* how many groups share one */
    double fill_cycles;     /* up to the first barrier */
    double cycles;          /* after that, for a group that shares its unit so */
    double cycles_alone;    /* for a group that has its unit to itself */
    double ds_per_cycle;    /* on one unit */
    bool fill_has_priority; /* a wave's s_setprio is higher at its first barrier than at its last */
    bool is_stored;
    GroupRecord stored; /* by the last group of a timed launch */
} Work;

typedef struct {
    Timeline timeline;
    Random random;                             /* for all but the timeline */
    const LoadedKernel *looped[SIMULATED_CUS]; /* whose loop is in each unit's cache */
} Units;

Units units_start(const Settings *settings);

/* Moves the timeline past the launch. Unless `records` is NULL, each group stores a GroupRecord
 * there: `work->stored`, with whatever disturbed that group added. */
void units_run(Units *units, const Dispatch *dispatch, const Work *work, uint8_t *records);

#endif
