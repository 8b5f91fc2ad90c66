/* A meter times cases on one device. Open it, plan a trial for each case, load their code, verify
 * them, sample them with rounds_measure, and close it. */
#ifndef DSBENCH_TIME_MEASURE_METER_H
#define DSBENCH_TIME_MEASURE_METER_H

#include "base/map.h"
#include "base/progress.h"
#include "base/random.h"
#include "time/measure/estimator.h"
#include "time/measure/shape.h"

#include <time.h>

#define DEFAULT_BUDGET_SECONDS 150

/* Less would not reach a first sample. */
#define LEAST_BUDGET_SECONDS 0.1

typedef struct {
    uint32_t seed;
    double budget_seconds;     /* of device time, for the meter's whole life */
    bool cycles_only;          /* take no extra samples for the sake of the clock */
    uint32_t fewest_samples;   /* of each case; 0 for FEWEST_SAMPLES */
    double spread;             /* of a case that is precise enough; 0 for WANTED_SPREAD */
    ProgressHandler *progress; /* may be NULL; called between samples, never within one */
    void *progress_context;
    Rescue rescue; /* if the device hangs */
} Method;

/* One case, and what is known of it so far. */
typedef struct {
    Case item;
    Launch launch;     /* of an empty window */
    const char *fault; /* NULL unless it moved wrong data */
    Series series;
    double most_cycles; /* that any LDS could need for one access; 0 if not known */
    RowPrediction prediction;
} Trial;

typedef LIST(Trial) Trials;

/* It must not move once it has loaded code. */
typedef struct {
    Arena *arena;
    Runtime *runtime;
    Device device;
    Machine machine;
    Method method;
    Random random;
    Launcher launcher;
    Bytes object;            /* the code that is loaded */
    HipFunction probe;       /* kernel_probe, for the survey */
    bool buffers_are_filled; /* with data for timing */
    /* The first measurement finds these out. */
    uint32_t units; /* those that run at once; 0 until then */
    Clocks clocks;
} Meter;

/* Touches no GPU yet. Call meter_close when done, whatever has failed. */
Meter meter_open(Arena *arena, Runtime *runtime, const Device *device, const Machine *machine,
                 Method method);

/* Calls no rescue, since the results are out by now. True if the work `succeeded` and so did
 * closing; the work's own error is kept. */
bool meter_close(Meter *meter, bool succeeded, Error *error);

/* A trial for each case, fitted to the device. Touches no GPU. */
bool meter_plan(Meter *meter, const Cases *cases, Trials *trials, Error *error);

/* Finds or compiles the trials' code, and loads it. Call it once, before anything is launched. */
bool meter_load(Meter *meter, const Trials *trials, Error *error);

/* Sets the fault of each trial that moves wrong data. False on Ctrl-C or a failure. */
bool meter_verify(Meter *meter, const Trials *trials, Error *error);

/* Times one launch of so many passes, by events and by its groups' records. */
bool meter_time(Meter *meter, Launch launch, uint32_t passes, Elapsed *elapsed, Error *error);

/* In cycles for one access. A trial with no sample has no time. */
LoopCost meter_cost(const Meter *meter, const Trial *trial);

/* Fails, with the commonest cause, if no trial has a time to believe, unless all have faults. */
bool meter_check_times(const Meter *meter, const Trials *trials, Error *error);

/* What a problem means, and what to do about it. */
extern const char *const problem_words[TIMING_PROBLEM_COUNT];

/* What the survey found, with the timer's step as the launcher now knows it. */
Clocks meter_clocks(const Meter *meter);

ClockRate meter_clock_rate(const Meter *meter, const Trials *trials);

bool meter_budget_is_spent(const Meter *meter);

/* Tells the progress handler, and fails if Ctrl-C has come. */
bool meter_report(const Meter *meter, const char *stage, double done, Error *error);

size_t trials_with_faults(const Trials *trials);

/* survey.c: what a meter learns about its device before the first measurement. */

/* Finds how many units run at once, warms the clock up, and checks the cycle counter against the
 * events. Sets the meter's units and clocks. */
bool survey_device(Meter *meter, Error *error);

/* On a quiet device. */
double survey_expected_seconds(void);

/* rounds.c: the measuring loop, which samples every case in shuffled rounds. */

/* The clock is sampled until its standard error is below this fraction. */
#define WANTED_CLOCK_ERROR 0.005

/* Samples the trials that have no fault, until they are precise, the budget is spent or none can be
 * timed (see meter_check_times). After Ctrl-C or a failure, the samples so far stay in the trials.
 */
bool rounds_measure(Meter *meter, const Trials *trials, Error *error);

/* Device time for this many cases on a quiet device, the survey included. */
double rounds_expected_seconds(size_t cases, double hertz);

/* tabulate.c: from a meter's trials to a table of results. */

/* A table with no rows yet, that says where and how they will have been measured. The meter must
 * have loaded its code. */
bool tabulate_start(const Meter *meter, time_t started, Table *table, Error *error);

/* `start` with a row for each trial. In a run that is `unfinished`, a row that is not yet precise
 * is `partial` rather than `noisy`, and a trial with nothing to show has none. Does not use the
 * device. */
Table *tabulate_trials(Arena *arena, const Table *start, const Meter *meter, const Trials *trials,
                       bool unfinished);

#endif
