/* Device time, and what disturbs it: pauses, a clock that moves, and launches of uneven cost. These
 * are models of a shared GPU, not measurements of one. docs/simulator.md states them. */
#ifndef DSBENCH_SIM_TIMELINE_H
#define DSBENCH_SIM_TIMELINE_H

#include "base/random.h"
#include "sim/settings.h"

enum { SIMULATED_MHZ = 2000 };

/* Every time is in seconds since the simulator was opened. */
typedef struct {
    const Settings *settings;
    Random random;
    double now;
    double paused_until;
    double next_periodic_pause;
    double next_random_pause;
    double next_flip;
    bool clock_is_slow;
} Timeline;

Timeline timeline_start(const Settings *settings);

/* Lets the cost of a launch pass, and any pause that is then under way. */
void timeline_launch(Timeline *timeline);

/* Runs work of so many undisturbed cycles, and returns how many a counter saw go by. */
double timeline_run(Timeline *timeline, double cycles, double ds_per_cycle);

/* The time that an event records now. */
double timeline_stamp(const Timeline *timeline);

bool timeline_has_hung(const Timeline *timeline);

#endif
