/* From timed launches to the cost of one pass of the loop, and to the device's clock. Pure
 * functions; docs/method.md explains them. */
#ifndef DSBENCH_MEASURE_ESTIMATOR_H
#define DSBENCH_MEASURE_ESTIMATOR_H

#include "device/launcher.h"
#include "results/results.h"

/* elapsed.c: from the records of a launch's groups to what the launch shows. Pure functions. */

typedef struct {
    double seconds; /* by events */
    /* Those of a typical unit, from its first group's start to its last one's end. A narrow counter
     * may have wrapped. */
    double cycles;
    double cycles_per_tick; /* of the real-time counter */
    double ticks;           /* from the first start to the last end, on the slowest die */
    double overlap;         /* the share of units whose groups were all under way at some moment */
    /* The next two concern only groups that cannot keep the LDS busy by themselves. */
    double even_pace; /* the share of units on which none got far ahead of the others */
    double stagger;   /* the most cycles that starting apart added on any unit */
    uint32_t at_once; /* how many groups started before the first on their die had ended */
} Elapsed;

/* All but the seconds. */
Elapsed elapsed_from_records(const GroupRecord *records, Shape shape, const Machine *machine);

/* The cycles after which the count in a record wraps. */
double elapsed_counter_period(const Machine *machine);

/* statistics.c: the median, its interval, clusters, and change over time. Nothing is assumed of the
 * distribution. Every function needs one sample or more, and leaves them in another order. */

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

/* estimator.c */

/* A row is `ok` when its interval is within this fraction of its value. */
#define WANTED_SPREAD 0.005

/* The first count whose interval ignores an outlier at each end. */
enum { FEWEST_SAMPLES = 9 };

/* A window is one launch, with the loop run once, not at all, a few times or many. */
typedef enum { WINDOW_ONCE, WINDOW_EMPTY, WINDOW_SHORT, WINDOW_LONG, WINDOW_COUNT } Window;

/* It fits many times between a compositor's pauses, and four times in a 20-bit counter. */
#define LONG_WINDOW_CYCLES 256e3

typedef struct {
    Elapsed windows[WINDOW_COUNT];
} Sample;

/* All that has been timed of one case. */
typedef struct {
    uint32_t passes[WINDOW_COUNT]; /* all 0 until it is calibrated */
    double
        once_waves_left_out; /* the share, where a pass of them all is too long to miss a pause */
    LIST(Sample) samples;
} Series;

/* How far the device's two clocks can be believed. */
typedef struct {
    bool counter_works;
    double counter_period; /* the cycles after which it wraps */
    double long_window_cycles;
    double slowest_hertz; /* a clock that seems slower was misread */
    double fastest_hertz; /* the shader clock is taken never to beat this */
    double timer_step;    /* of event times, in seconds */
    double hertz;         /* the nominal clock, which turns event times into cycles */
} Clocks;

/* Why a cost is not to be believed. */
typedef enum {
    TIMING_DOUBT_NONE,
    TIMING_DOUBT_NO_TIME,     /* the long window took no longer than the short one */
    TIMING_DOUBT_IN_TURN,     /* the groups of a unit did not run together */
    TIMING_DOUBT_OUT_OF_STEP, /* the windows contradict each other, so all of one length were
                                 disturbed */
    TIMING_DOUBT_TOO_SLOW,    /* for any LDS; the meter finds this one */
    TIMING_DOUBT_COUNT
} TimingDoubt;

typedef struct {
    Estimate cycles;  /* for one pass; 0 if there is no telling */
    uint32_t samples; /* the undisturbed ones */
    bool event_timed; /* the counter could not be used */
    TimingDoubt doubt;
} LoopCost;

/* False if the window took so long that the counter may have wrapped. `launch_seconds` is the
 * least that an empty window took. */
bool window_count_is_valid(const Clocks *clocks, Elapsed window, double launch_seconds);

/* The series needs one sample or more. */
LoopCost estimate_cost(const Clocks *clocks, const Series *series);

/* It rests on so many samples at least, and its interval is within `spread`. */
bool cost_is_precise(const LoopCost *cost, uint32_t samples, double spread);

typedef LIST(const Series *) SeriesList;

typedef struct {
    double hertz; /* the fastest that the clock stayed at; 0 if no count was valid */
    double error; /* its standard error, as a fraction */
    double trend; /* from the first half of the run to the second, as a fraction */
    size_t samples;
} ClockRate;

/* Cycles over event time, in the long windows that nothing paused. */
ClockRate estimate_clock(const Clocks *clocks, const SeriesList *list);

/* False if event times are so uneven that the nominal clock is the better guess. */
bool clock_rate_is_usable(ClockRate rate);

#endif
