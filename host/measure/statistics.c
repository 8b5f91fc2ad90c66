#include "measure/statistics.h"

#include <math.h>
#include <string.h>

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

Estimate statistics_median(const double *samples, size_t count)
{
    Arena scratch = {0};
    double *sorted = memcpy(NEW(&scratch, double, count), samples, count * sizeof *samples);
    list_sort(sorted, count, sizeof *sorted, ascending);
    const size_t outside = outside_interval(count);
    const Estimate estimate = {(sorted[(count - 1) / 2] + sorted[count / 2]) / 2, sorted[outside],
                               sorted[count - 1 - outside]};
    arena_free(&scratch);
    return estimate;
}

double statistics_trend(const double *samples, size_t count)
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
