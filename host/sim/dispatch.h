/* A simulated launch, and the time that it takes. */
#ifndef DSBENCH_SIM_DISPATCH_H
#define DSBENCH_SIM_DISPATCH_H

#include "base/map.h"
#include "base/random.h"
#include "launch.h"
#include "sim/settings.h"
#include "sim/wave.h"

/* timeline.c: device time, and what disturbs it: pauses, a clock that moves, and launches of uneven
 * cost. These are models of a shared GPU, not measurements of one. docs/simulator.md states them.
 */

#define SIMULATED_MHZ 2000

/* Every time is in seconds since the simulator was opened. */
typedef struct {
    const Settings *settings;
    Random random;
    double now;
    double paused_until;
    double paused_cycles; /* that went by in pauses since the launch began */
    double next_periodic_pause;
    double next_random_pause;
    double next_flip;
    bool clock_is_slow;
} Timeline;

Timeline timeline_start(const Settings *settings);

/* Lets the cost of a launch pass, and any pause that is then under way. */
void timeline_launch(Timeline *timeline);

/* Runs work of so many cycles, and the pauses that fall into it. */
void timeline_run(Timeline *timeline, double cycles, double ds_per_cycle);

/* The time that an event records now. */
double timeline_stamp(const Timeline *timeline);

/* The wait for something that happens at random, `rate` times in a unit of time. */
double random_wait(Random *random, double rate);

/* Normal around 1, but always positive. */
double random_factor(Random *random, double deviation);

/* units.c: the simulated device's units, on which the groups of a launch take their time. */

enum { SIMULATED_CUS = 16 };

/* What a launch comes to when nothing disturbs it. */
typedef struct {
    uint32_t units;         /* that get work */
    uint32_t resident;      /* how many groups share one */
    double fill_cycles;     /* up to the first barrier */
    double cycles;          /* after that, for a group that shares its unit so */
    double cycles_alone;    /* for a group that has its unit to itself */
    double ds_per_cycle;    /* on one unit */
    bool fill_has_priority; /* a wave's s_setprio is higher at its first barrier than at its last */
    bool is_stored;
    GroupRecord stored; /* by the last group of a timed launch */
} Work;

typedef struct {
    Timeline timeline;
    Random random;                             /* for all but the timeline */
    const LoadedKernel *looped[SIMULATED_CUS]; /* whose loop is in each unit's cache */
} Units;

Units units_start(const Settings *settings);

/* Moves the timeline past the launch. Unless `records` is NULL, each group stores a GroupRecord
 * there: `work->stored`, with whatever disturbed that group added. */
void units_run(Units *units, const Dispatch *dispatch, const Work *work, uint8_t *records);

/* dispatch.c: one simulated launch: its groups, their waves and their barriers. */

/* Checks the launch against the target's limits, and runs it. `known_work` remembers timed
 * launches, in `arena`. */
bool dispatch_run(Arena *arena, Map *known_work, Units *units, Dispatch *dispatch, Error *error);

#endif
