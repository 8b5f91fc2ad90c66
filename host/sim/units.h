/* Where the groups of a launch run, and when each opens and closes its window. This is all that
 * differs from unit to unit; what happens to the whole device is the timeline's. */
#ifndef DSBENCH_SIM_UNITS_H
#define DSBENCH_SIM_UNITS_H

#include "base/random.h"
#include "sim/dispatch.h"

/* Times are in cycles since the launch began, on a device that is never paused. */
typedef struct {
    uint32_t unit;
    double opens;  /* it has filled its LDS, and reads its counters */
    double closes; /* it reads them again */
} GroupRun;

/* What units remember from one launch to the next: whose loop is in each one's cache. */
typedef struct {
    const LoadedKernel *looped[SIMULATED_CUS];
} UnitCaches;

/* One for each group, in `arena`. */
GroupRun *units_run(Arena *arena, const Dispatch *dispatch, const Work *work, UnitCaches *caches,
                    Random *random);

#endif
