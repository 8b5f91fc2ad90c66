/* Checks with one tiny launch, and no timer, that a case moves the right bytes and no others. */
#ifndef DSBENCH_MEASURE_VERIFY_H
#define DSBENCH_MEASURE_VERIFY_H

#include "measure/rig.h"

/* False only if the device failed. Wrong data sets the trial's fault. */
bool verify_trial(Rig *rig, Trial *trial, Error *error);

#endif
