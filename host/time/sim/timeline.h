/* Device time, and what disturbs it: pauses, a clock that moves, and launches of uneven
 * cost. These are models of a shared GPU, not measurements of one. docs/simulator.md states them.
 */
#ifndef DSBENCH_TIME_SIM_TIMELINE_H
#define DSBENCH_TIME_SIM_TIMELINE_H

#include "base/random.h"
#include "time/sim/settings.h"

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

#endif
