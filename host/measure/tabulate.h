/* From a meter's trials to a table of results. */
#ifndef DSBENCH_MEASURE_TABULATE_H
#define DSBENCH_MEASURE_TABULATE_H

#include "measure/meter.h"

#include <time.h>

/* A table with no rows yet, that says where and how they will have been measured. The meter must
 * have loaded its code. */
bool tabulate_start(const Meter *meter, time_t started, Table *table, Error *error);

/* `start` with a row for each trial. In a run that is `unfinished`, a row that is not yet precise
 * is `partial` rather than `noisy`, and a trial with nothing to show has none. Does not use the
 * device. */
Table *tabulate_trials(Arena *arena, const Table *start, const Meter *meter, const Trials *trials,
                       bool unfinished);

#endif
