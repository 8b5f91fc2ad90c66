/* Timing one case: how long its windows are, and one sample of them. */
#ifndef DSBENCH_MEASURE_WINDOWS_H
#define DSBENCH_MEASURE_WINDOWS_H

#include "measure/meter.h"

/* It fits many times between a compositor's pauses, and four times in a 20-bit counter. */
#define LONG_WINDOW_CYCLES 256e3
#define SHORT_WINDOW_SHARE (3.0 / 16)

/* Appends a sample to the trial's series. The first call chooses the windows' lengths. */
bool windows_sample(Meter *meter, Trial *trial, Error *error);

#endif
