/* Charts of a table's rows, along whichever axis the table sweeps. */
#ifndef DSBENCH_RESULTS_CHARTS_TIME_CHARTS_H
#define DSBENCH_RESULTS_CHARTS_TIME_CHARTS_H

#include "base/page/gnuplot.h"
#include "results/charts/sketch.h"

/* One chart for each width and direction, and for each value of the axes that are not drawn; for an
 * instruction table, one for each class. Rows that lack the quantity make none. */
void time_charts_add(Arena *arena, const Table *table, Quantity quantity, Charts *charts);

/* For a report: the same, without charts of one bar or those that show another's rows again. */
void time_charts_add_sparingly(Arena *arena, const Table *table, Charts *charts);

#endif
