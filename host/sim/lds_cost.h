/* What a DS instruction costs in the simulator. docs/simulator.md states the rule. */
#ifndef DSBENCH_SIM_LDS_COST_H
#define DSBENCH_SIM_LDS_COST_H

#include "sim/lds_effect.h"
#include "sim/settings.h"

/* The cycles for which one wave's access keeps its unit's LDS busy. */
double lds_cost(const LdsAccess *access, const Settings *settings);

#endif
