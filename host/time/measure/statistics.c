/* Everything works on sorted samples. The median's interval comes from the binomial distribution. A
 * cluster starts as the lowest tight run of samples, and grows until no other is within its reach.
 */
#include "time/measure/statistics.h"

#include <math.h>

enum { FEWEST_IN_CORE = 5, CORE_SHARE = 10 };

/* Samples this close, as a fraction, always belong together. */
#define CLOSE 0.01

/* A core may be this many times as wide as the tightest anywhere. */
#define CORE_SLACK 4

/* In interquartile ranges from the median: three standard deviations, if the noise is normal. */
#define REACH 2.25

/* So few samples may lie close by chance, so a cluster of this size reaches twice as far. */
#define SMALL_CLUSTER 10

static int ascending(const void *left, const void *right)
{
    return ORDER(*(const double *)left, *(const double *)right);
}

/* How many samples may go from each end: the count below the median is binomial. */
static size_t outside_interval(size_t count)
{
    double log_term = -(double)count * M_LN2;
    double tail = exp(log_term);
    for (size_t dropped = 0;; dropped++) {
        log_term += log((double)(count - dropped) / (double)(dropped + 1));
        tail += exp(log_term);
        if (tail > 0.025) {
            return dropped;
        }
    }
}

static const double *sort(double *samples, size_t count)
{
    list_sort(samples, count, sizeof *samples, ascending);
    return samples;
}

static double middle(const double *sorted, size_t count)
{
    return (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
}

static Estimate median_of_sorted(const double *sorted, size_t count)
{
    const size_t outside = outside_interval(count);
    return (Estimate){middle(sorted, count), sorted[outside], sorted[count - 1 - outside]};
}

Estimate statistics_median(double *samples, size_t count)
{
    return median_of_sorted(sort(samples, count), count);
}

double statistics_quantile(double *samples, size_t count, double share)
{
    sort(samples, count);
    const double place = share * (double)(count - 1);
    return (samples[(size_t)floor(place)] + samples[(size_t)ceil(place)]) / 2;
}

double statistics_trend(double *samples, size_t count)
{
    const size_t half = count / 2;
    if (half < 4) {
        return 0; /* three against three fall apart by chance one time in ten */
    }
    const Estimate early = statistics_median(samples, half);
    const Estimate late = statistics_median(samples + count - half, half);
    const bool apart = late.low > early.high || late.high < early.low;
    return apart && early.value > 0 ? late.value / early.value - 1 : 0;
}

/* Where the lowest tight run of `size` samples starts. */
static size_t find_core(const double *sorted, size_t count, size_t size)
{
    double tightest = INFINITY;
    for (size_t first = 0; first + size <= count; first++) {
        tightest = fmin(tightest, sorted[first + size - 1] - sorted[first]);
    }
    size_t first = 0;
    while (sorted[first + size - 1] - sorted[first] >
           fmax(CORE_SLACK * tightest, CLOSE * sorted[first])) {
        first++;
    }
    return first;
}

static Cluster describe(const double *sorted, size_t count)
{
    Cluster cluster = {count, sorted[0], sorted[count - 1],
                       .median = median_of_sorted(sorted, count)};
    for (size_t index = 0; index < count; index++) {
        cluster.mean += sorted[index] / (double)count;
    }
    double squares = 0;
    for (size_t index = 0; index < count; index++) {
        squares += (sorted[index] - cluster.mean) * (sorted[index] - cluster.mean);
    }
    cluster.mean_error = sqrt(squares) / (double)count;
    return cluster;
}

Cluster statistics_lowest_cluster(double *samples, size_t count, double step)
{
    const double *sorted = sort(samples, count);
    const size_t core = MIN(MAX(count / CORE_SHARE, FEWEST_IN_CORE), count);
    size_t first = find_core(sorted, count, core);
    size_t end = first + core;
    /* The cluster takes in all within its reach, which then changes, until it stops growing. */
    for (size_t size = 0; size != end - first;) {
        size = end - first;
        const double median = middle(sorted + first, size);
        const double quartile_range = sorted[end - 1 - size / 4] - sorted[first + size / 4];
        const double doubt = 1 + SMALL_CLUSTER / (double)size;
        const double reach = fmax(REACH * quartile_range * doubt, CLOSE * median) + 1.5 * step;
        while (first > 0 && sorted[first - 1] >= median - reach) {
            first--;
        }
        while (end < count && sorted[end] <= median + reach) {
            end++;
        }
    }
    return describe(sorted + first, end - first);
}
