/* Charts of the instruction table. */
#ifndef DSBENCH_CHARTS_INSTRUCTION_CHARTS_H
#define DSBENCH_CHARTS_INSTRUCTION_CHARTS_H

#include "charts/sketch.h"

/* For each class: a bar for each instruction and cost, at the most lanes that were timed, and if
 * there are several, each cost against the lanes. */
void instruction_charts_add(Arena *arena, const Table *table, Quantity quantity, Charts *charts);

#endif
