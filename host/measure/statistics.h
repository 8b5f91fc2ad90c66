/* The median, its interval, and change over time. Nothing is assumed of the distribution. */
#ifndef DSBENCH_MEASURE_STATISTICS_H
#define DSBENCH_MEASURE_STATISTICS_H

#include "results/results.h"

/* The median, between the two order statistics that cover it with at least 95% confidence; with
 * too few samples for that, between the extremes. Needs one sample or more. */
Estimate statistics_median(const double *samples, size_t count);

/* The later half's median over the earlier half's, less 1; 0 if their intervals touch. */
double statistics_trend(const double *samples, size_t count);

#endif
