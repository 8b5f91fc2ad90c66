/* One simulated launch: its groups, their waves and their barriers. */
#ifndef DSBENCH_SIM_DISPATCH_H
#define DSBENCH_SIM_DISPATCH_H

#include "sim/wave.h"

enum { SIMULATED_CUS = 16, SIMULATED_MHZ = 2000 };

/* Checks the launch against the target's limits, runs it, and gives the cycles that it took. */
bool dispatch_run(Dispatch *dispatch, double *cycles, Error *error);

#endif
