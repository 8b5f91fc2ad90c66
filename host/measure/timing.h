/* Timing one case: how long to run it, and one sample of its cost. */
#ifndef DSBENCH_MEASURE_TIMING_H
#define DSBENCH_MEASURE_TIMING_H

#include "measure/rig.h"

/* T(N). A sample is one launch of this length and one of twice it. */
#define LAUNCH_SECONDS 1.25e-3

/* Chooses N, always starting from one iteration: no case inherits a faster one's count. */
bool timing_calibrate(Rig *rig, Trial *trial, Error *error);

/* A launch fills the device exactly, so one group that must wait for another doubles its time. This
 * finds how many units do run at once, with a calibrated trial, and fits every trial to them. */
bool timing_settle_units(Rig *rig, const Trial *trial, Error *error);

/* Appends T(2N) - T(N), per access, which cancels the cost of a launch. */
bool timing_sample(Rig *rig, Trial *trial, bool long_first, Error *error);

#endif
