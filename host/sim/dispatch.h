/* One simulated launch: its groups, their waves and their barriers. */
#ifndef DSBENCH_SIM_DISPATCH_H
#define DSBENCH_SIM_DISPATCH_H

#include "launch.h"
#include "sim/wave.h"

enum { SIMULATED_CUS = 16 };

/* What a launch comes to when nothing disturbs it. */
typedef struct {
    double cycles;       /* of one turn */
    uint32_t turns;      /* more than 1 if some groups must wait for others */
    double ds_per_cycle; /* on one unit */
} Work;

/* Checks the launch against the target's limits, and runs it. A verifying launch runs in full. In a
 * timed one all waves do the same, so only the first and the last run. */
bool dispatch_run(Dispatch *dispatch, Work *work, Error *error);

/* The arguments, in the layout of dsbench's kernels; zeros if they have another size. */
LaunchArguments dispatch_arguments(const Dispatch *dispatch);

#endif
