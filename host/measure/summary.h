/* From a rig's samples to a table of results. */
#ifndef DSBENCH_MEASURE_SUMMARY_H
#define DSBENCH_MEASURE_SUMMARY_H

#include "measure/rig.h"

#include <time.h>

/* A table with no rows yet, that says where and how they will have been measured. */
bool summary_start(const Rig *rig, uint32_t seed, time_t started, Table *table, Error *error);

/* Adds a row for each trial that has a sample or a fault. In a run that was stopped early, a row
 * that is not yet precise is `partial` rather than `noisy`. */
void summary_add_rows(const Rig *rig, const Trial *control, bool stopped_early, Table *table);

#endif
