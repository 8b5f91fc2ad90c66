/* What a meter learns about its device before the first measurement. */
#ifndef DSBENCH_MEASURE_SURVEY_H
#define DSBENCH_MEASURE_SURVEY_H

#include "measure/meter.h"

/* Finds how many units run at once, warms the clock up, and checks the cycle counter against the
 * events. Sets the meter's units and clocks. */
bool survey_device(Meter *meter, Error *error);

/* On a quiet device. */
double survey_expected_seconds(void);

#endif
