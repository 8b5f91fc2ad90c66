/* One simulated launch: its groups, their waves and their barriers. */
#ifndef DSBENCH_TIME_SIM_DISPATCH_H
#define DSBENCH_TIME_SIM_DISPATCH_H

#include "base/map.h"
#include "time/sim/units.h"

/* Checks the launch against the target's limits, and runs it. `known_work` remembers timed
 * launches, in `arena`. */
bool dispatch_run(Arena *arena, Map *known_work, Units *units, Dispatch *dispatch, Error *error);

#endif
