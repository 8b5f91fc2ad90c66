/* The measuring loop: verify, warm up, calibrate, then sample in shuffled rounds. */
#ifndef DSBENCH_MEASURE_ROUNDS_H
#define DSBENCH_MEASURE_ROUNDS_H

#include "measure/rig.h"

/* Enough for 30 rows to keep their ratios within 1% when each launch varies by 2%. */
#define DEFAULT_BUDGET_SECONDS 150

/* Sampling stops when every interval is within this fraction of its median. */
#define WANTED_SPREAD 0.005

/* `done` is the fraction of the named stage. */
typedef void ProgressHandler(void *context, const char *stage, double done);

typedef struct {
    uint32_t seed;
    double budget_seconds; /* of device time; the first nine rounds run regardless */
    ProgressHandler *progress;
    void *progress_context;
} Method;

/* Verifies every trial. Stops early on Ctrl-C or a failure. */
bool rounds_verify(Rig *rig, const Method *method, Error *error);

/* Times the trials that moved the right data. `control` repeats the first of them. After Ctrl-C or
 * a failure, the samples taken so far stay in the trials. */
bool rounds_measure(Rig *rig, const Method *method, Trial *control, Error *error);

/* Device time for this many cases on a quiet device. */
double rounds_expected_seconds(size_t cases);

#endif
