/* From timed launches to the cost of one pass of the loop, and to the device's clock. Pure
 * functions; docs/method.md explains them. */
#ifndef DSBENCH_TIME_MEASURE_ESTIMATOR_H
#define DSBENCH_TIME_MEASURE_ESTIMATOR_H

#include "time/measure/elapsed.h"
#include "time/measure/statistics.h"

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
    TIMING_PROBLEM_NONE,
    TIMING_PROBLEM_NO_TIME,     /* the long window took no longer than the short one */
    TIMING_PROBLEM_IN_TURN,     /* the groups of a unit did not run together */
    TIMING_PROBLEM_OUT_OF_STEP, /* the windows contradict each other, so all of one length were
                                 disturbed */
    TIMING_PROBLEM_TOO_SLOW,    /* for any LDS; the meter finds this one */
    TIMING_PROBLEM_COUNT
} TimingProblem;

typedef struct {
    Estimate cycles;  /* for one pass; 0 if there is no telling */
    uint32_t samples; /* the undisturbed ones */
    bool event_timed; /* the counter could not be used */
    TimingProblem problem;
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
