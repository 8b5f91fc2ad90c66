/* Time goes forward from one change to the next: a pause, a flip of the clock, or the end of a
 * steady stretch. Between two changes the clock has one rate. */
#include "time/sim/timeline.h"

#include <math.h>

#define SHORTEST_RANDOM_PAUSE 0.1e-3
#define LONGEST_RANDOM_PAUSE 5e-3

/* No two real launches take just the same time, and the host learns its timer's step from that. */
#define LAUNCH_WOBBLE 20e-9

/* A ramp or a drift counts as steady for this long. */
#define STEADY_SECONDS 1e-3

double random_wait(Random *random, double rate)
{
    return rate > 0 ? -log(1 - random_fraction(random)) / rate : INFINITY;
}

/* By Box and Muller's transform. */
double random_factor(Random *random, double deviation)
{
    const double radius = sqrt(2 * random_wait(random, 1));
    return fmax(1 + deviation * radius * cos(2 * M_PI * random_fraction(random)), 0.01);
}

static double dwell(Timeline *timeline)
{
    const Settings *settings = timeline->settings;
    return random_wait(&timeline->random,
                       settings->slow_clock > 0 ? 1e3 / settings->dwell_milliseconds : 0);
}

Timeline timeline_start(const Settings *settings)
{
    Timeline timeline = {settings, .random = random_from_seed((uint32_t)settings->seed)};
    const double phase = random_fraction(&timeline.random);
    timeline.next_periodic_pause =
        settings->pause_hertz > 0 ? phase / settings->pause_hertz : INFINITY;
    timeline.next_random_pause = random_wait(&timeline.random, settings->pause_rate);
    timeline.next_flip = dwell(&timeline);
    timeline.clock_is_slow = random_fraction(&timeline.random) < 0.5;
    return timeline;
}

/* Starts every pause and flip that is due by now. */
static void catch_up(Timeline *timeline)
{
    const Settings *settings = timeline->settings;
    while (timeline->next_periodic_pause <= timeline->now) {
        const double end = timeline->next_periodic_pause + settings->pause_milliseconds / 1e3;
        timeline->paused_until = fmax(timeline->paused_until, end);
        timeline->next_periodic_pause += 1 / settings->pause_hertz;
    }
    while (timeline->next_random_pause <= timeline->now) {
        const double length =
            SHORTEST_RANDOM_PAUSE *
            pow(LONGEST_RANDOM_PAUSE / SHORTEST_RANDOM_PAUSE, random_fraction(&timeline->random));
        timeline->paused_until = fmax(timeline->paused_until, timeline->next_random_pause + length);
        timeline->next_random_pause += random_wait(&timeline->random, settings->pause_rate);
    }
    while (timeline->next_flip <= timeline->now) {
        timeline->clock_is_slow = !timeline->clock_is_slow;
        timeline->next_flip += dwell(timeline);
    }
}

static double hertz(const Timeline *timeline, double ds_per_cycle)
{
    const Settings *settings = timeline->settings;
    const double now = timeline->now;
    const double ramp =
        now < settings->ramp_seconds ? 0.25 + 0.75 * now / settings->ramp_seconds : 1;
    const double state = timeline->clock_is_slow ? 1 - settings->slow_clock : 1;
    const double throttle = 1 - settings->throttle * fmin(ds_per_cycle, 1);
    const double warmth = 1 + settings->drift * (1 - exp(-now));
    return (double)SIMULATED_MHZ * 1e6 * ramp * state * throttle / warmth;
}

static void sit_out_pauses(Timeline *timeline, double ds_per_cycle)
{
    for (catch_up(timeline); timeline->now < timeline->paused_until; catch_up(timeline)) {
        timeline->paused_cycles +=
            (timeline->paused_until - timeline->now) * hertz(timeline, ds_per_cycle);
        timeline->now = timeline->paused_until;
    }
}

void timeline_launch(Timeline *timeline)
{
    const Settings *settings = timeline->settings;
    const double jitter = settings->jitter_microseconds * random_wait(&timeline->random, 1);
    timeline->now += (settings->launch_microseconds + jitter) / 1e6 +
                     LAUNCH_WOBBLE * random_fraction(&timeline->random);
    sit_out_pauses(timeline, 0);
    timeline->paused_cycles = 0;
}

void timeline_run(Timeline *timeline, double cycles, double ds_per_cycle)
{
    for (double left = cycles; left > 0;) {
        sit_out_pauses(timeline, ds_per_cycle);
        const double rate = hertz(timeline, ds_per_cycle);
        const double change = fmin(fmin(timeline->next_periodic_pause, timeline->next_random_pause),
                                   fmin(timeline->next_flip, timeline->now + STEADY_SECONDS));
        const double possible = (change - timeline->now) * rate;
        timeline->now = possible < left ? change : timeline->now + left / rate;
        left -= possible;
    }
}

double timeline_stamp(const Timeline *timeline)
{
    const double step = timeline->settings->timer_microseconds / 1e6;
    return step > 0 ? floor(timeline->now / step) * step : timeline->now;
}
