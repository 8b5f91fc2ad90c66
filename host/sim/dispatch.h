/* One simulated launch: its groups, their waves and their barriers. */
#ifndef DSBENCH_SIM_DISPATCH_H
#define DSBENCH_SIM_DISPATCH_H

#include "launch.h"
#include "sim/wave.h"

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
} Work;

/* Checks the launch against the target's limits, and runs it. A verifying launch runs in full. In a
 * timed one all waves do the same, so only two run. */
bool dispatch_run(Dispatch *dispatch, Work *work, Error *error);

/* The arguments, in the layout of dsbench's kernels; zeros if they have another size. */
LaunchArguments dispatch_arguments(const Dispatch *dispatch);

#endif
