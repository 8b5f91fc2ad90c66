/* The median, its interval, clusters, and change over time. Nothing is assumed of the
 * distribution. Every function needs one sample or more, and leaves them in another order. */
#ifndef DSBENCH_TIME_MEASURE_STATISTICS_H
#define DSBENCH_TIME_MEASURE_STATISTICS_H

#include "results/rows/results.h"

typedef LIST(double) Samples;

/* The median, between the two order statistics that cover it with at least 95% confidence; with
 * too few samples for that, between the extremes. */
Estimate statistics_median(double *samples, size_t count);

/* The value that this share of the samples lies below. */
double statistics_quantile(double *samples, size_t count, double share);

/* The later half's median over the earlier half's, less 1; 0 if their intervals touch. */
double statistics_trend(double *samples, size_t count);

typedef struct {
    size_t count;
    double least;
    double most;
    Estimate median;
    double mean;
    double mean_error; /* its standard error */
} Cluster;

/* The lowest place where a tenth of the samples, and five at least, lie close together, with all
 * that belongs to it. Whatever disturbs a time adds to it, so these are the undisturbed ones, and
 * unlike the minimum they do not sink as noisy samples come in. `step` is how coarsely the samples
 * were read, or 0. */
Cluster statistics_lowest_cluster(double *samples, size_t count, double step);

#endif
