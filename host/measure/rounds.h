/* The measuring loop: samples of every case, in shuffled rounds. */
#ifndef DSBENCH_MEASURE_ROUNDS_H
#define DSBENCH_MEASURE_ROUNDS_H

#include "measure/meter.h"

/* The clock is sampled until its standard error is below this fraction. */
#define WANTED_CLOCK_ERROR 0.005

/* Samples the trials that have no fault, until they are precise, the budget is spent or none can be
 * timed (see meter_check_times). After Ctrl-C or a failure, the samples so far stay in the trials.
 */
bool rounds_measure(Meter *meter, const Trials *trials, Error *error);

/* Device time for this many cases on a quiet device, the survey included. */
double rounds_expected_seconds(size_t cases, double hertz);

#endif
