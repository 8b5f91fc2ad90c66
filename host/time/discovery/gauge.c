/* Calibration finds, in turn, the top of the scale and its noise, the bottom, the time of one bank
 * cycle, and the count of banks. A reading is then a time rounded to whole cycles. One that falls
 * between two is taken again with more repeats, and each good one refines the cycle's time. */
#include "time/discovery/gauge.h"

#include <math.h>

/* In bank cycles: the noise that plain and careful repeats should leave, and how far off a whole
 * number a reading may be at its first try and at later ones. */
#define PLAIN_NOISE 0.17
#define CAREFUL_NOISE 0.09
#define FIRST_TOLERANCE 0.25
#define LAST_TOLERANCE 0.4

/* A few timings show that there is noise, but it takes more to tell how much. */
enum { QUIET_TOP_TIMINGS = 6, NOISY_TOP_TIMINGS = 48 };

enum { STEP_TIMINGS = 4, ATTEMPTS = 3, MOST_REPEATS = 1000, FEWEST_ON_RETRY = 3 };

bool gauge_misfit(Gauge *gauge, const char *reason)
{
    gauge->misfit = reason;
    return false;
}

LaneAddresses gauge_worst_pattern(void)
{
    LaneAddresses pattern;
    for (uint32_t lane = 0; lane < MAX_WAVE_SIZE; lane++) {
        pattern.lanes[lane] = lane * BANK_ROW_BYTES;
    }
    return pattern;
}

static LaneAddresses shifted(LaneSet moved, uint32_t bytes)
{
    LaneAddresses pattern = gauge_worst_pattern();
    EACH_LANE (lane, moved) {
        pattern.lanes[lane] += bytes;
    }
    return pattern;
}

/* From one element to the first that starts in another bank. */
static uint32_t element_pitch(const Gauge *gauge)
{
    const uint32_t alignment = bank_alignment(gauge->instruction);
    return MAX(alignment, BANK_BYTES);
}

LaneAddresses gauge_split_pattern(const Gauge *gauge, LaneSet moved)
{
    return shifted(moved, element_pitch(gauge));
}

LaneSet gauge_random_lanes(const Gauge *gauge, LaneSet among, uint32_t count)
{
    LaneSet chosen = 0;
    for (; among != 0; among &= among - 1) {
        if (random_below(gauge->random, lanes_count(among)) < count - lanes_count(chosen)) {
            chosen |= among & -among;
        }
    }
    return chosen;
}

static LaneSet some_lanes(const Gauge *gauge, uint32_t count)
{
    return gauge_random_lanes(gauge, lanes_below(gauge->wave_size), count);
}

bool gauge_time(Gauge *gauge, const LaneAddresses *pattern, uint32_t repeats, double *time)
{
    *time = 0;
    for (uint32_t repeat = 0; repeat < repeats; repeat++) {
        double once = 0;
        if (!gauge->oracle.time(gauge->oracle.context, pattern, &once, gauge->error)) {
            return false;
        }
        *time += once / repeats;
    }
    return true;
}

uint32_t gauge_range(const Gauge *gauge)
{
    return (uint32_t)fmin((gauge->top - gauge->bottom) / gauge->step + FIRST_TOLERANCE,
                          (double)MAX_WAVE_SIZE);
}

bool gauge_time_again(Gauge *gauge, const LaneAddresses *pattern, double *time)
{
    return gauge_time(gauge, pattern, (uint32_t)fmax(gauge->careful_repeats, FEWEST_ON_RETRY),
                      time);
}

static bool read_saving(Gauge *gauge, const LaneAddresses *pattern, uint32_t repeats,
                        uint32_t *saved)
{
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        double time = 0;
        if (attempt == 0 ? !gauge_time(gauge, pattern, repeats, &time)
                         : !gauge_time_again(gauge, pattern, &time)) {
            return false;
        }
        const double steps = (gauge->top - time) / gauge->step;
        if (round(steps) >= gauge_range(gauge)) {
            *saved = gauge_range(gauge); /* a floor need not be a whole number of cycles */
            return true;
        }
        const double whole = fmax(round(steps), 0);
        if (fabs(steps - whole) > (attempt == 0 ? FIRST_TOLERANCE : LAST_TOLERANCE)) {
            continue;
        }
        *saved = (uint32_t)whole;
        if (*saved > 0) {
            /* Least squares over all readings so far. */
            gauge->step_weight += whole * whole;
            gauge->step *= 1 + whole * (steps - whole) / gauge->step_weight;
        }
        return true;
    }
    return gauge_misfit(gauge, "its times do not come in whole bank cycles");
}

bool gauge_read(Gauge *gauge, const LaneAddresses *pattern, uint32_t *saved)
{
    return read_saving(gauge, pattern, gauge->repeats, saved);
}

/* How many timings it takes to bring noise of this variance down to `wanted` bank cycles. */
static double repeats_for(const Gauge *gauge, double variance, double wanted)
{
    const double allowed = wanted * gauge->top / gauge->wave_size;
    return fmax(ceil(variance / (allowed * allowed)), gauge->least_repeats);
}

/* Sets the top from so many timings, and gives the variance of one. */
static bool sample_top(Gauge *gauge, uint32_t count, double *variance)
{
    const LaneAddresses worst = gauge_worst_pattern();
    double squares = 0;
    gauge->top = 0;
    for (uint32_t taken = 1; taken <= count; taken++) {
        double time = 0;
        if (!gauge_time(gauge, &worst, 1, &time)) {
            return false;
        }
        const double deviation = time - gauge->top;
        gauge->top += deviation / taken;
        squares += deviation * (time - gauge->top);
    }
    *variance = squares / (count - 1);
    return true;
}

static bool find_top(Gauge *gauge)
{
    double variance = 0;
    if (!sample_top(gauge, QUIET_TOP_TIMINGS, &variance) ||
        (repeats_for(gauge, variance, CAREFUL_NOISE) > 1 &&
         !sample_top(gauge, NOISY_TOP_TIMINGS, &variance))) {
        return false;
    }
    const double careful = repeats_for(gauge, variance, CAREFUL_NOISE);
    if (gauge->top <= 0 || careful > (double)MOST_REPEATS) {
        return gauge_misfit(gauge, "its times are too noisy to show one bank cycle");
    }
    gauge->careful_repeats = (uint32_t)careful;
    gauge->repeats = (uint32_t)repeats_for(gauge, variance, PLAIN_NOISE);
    /* Every reading is counted from the top, so it must be surer than any of them. */
    const LaneAddresses worst = gauge_worst_pattern();
    const uint32_t top_repeats = QUIET_TOP_TIMINGS * gauge->careful_repeats;
    return top_repeats <= NOISY_TOP_TIMINGS || gauge_time(gauge, &worst, top_repeats, &gauge->top);
}

/* Reads and writes are cheapest on one address, and atomics on an array. */
static bool find_bottom(Gauge *gauge)
{
    const uint32_t stride =
        gauge->instruction->direction == ACCESS_ATOMIC ? element_pitch(gauge) : 0;
    LaneAddresses pattern;
    for (uint32_t lane = 0; lane < MAX_WAVE_SIZE; lane++) {
        pattern.lanes[lane] = lane * stride;
    }
    return gauge_time(gauge, &pattern, gauge->careful_repeats, &gauge->bottom) &&
           ((gauge->top - gauge->bottom) * gauge->wave_size > gauge->top ||
            gauge_misfit(gauge, "its time does not depend on the addresses, so it takes the lanes "
                                "one by one, or a floor hides every conflict"));
}

/* One lane that leaves the bank saves one cycle, unless it is alone in its group. */
static bool find_step(Gauge *gauge)
{
    double savings[STEP_TIMINGS];
    double most = 0;
    for (size_t index = 0; index < STEP_TIMINGS; index++) {
        const LaneAddresses pattern = gauge_split_pattern(gauge, some_lanes(gauge, 1));
        if (!gauge_time(gauge, &pattern, gauge->careful_repeats, &savings[index])) {
            return false;
        }
        savings[index] = gauge->top - savings[index];
        most = fmax(most, savings[index]);
    }
    if (most * 2 * gauge->wave_size < gauge->top - gauge->bottom) {
        return gauge_misfit(gauge, "a lane that leaves the busiest bank saves no time");
    }
    gauge->step_weight = 0;
    for (size_t index = 0; index < STEP_TIMINGS; index++) {
        if (savings[index] > most / 2) {
            gauge->step_weight++;
            gauge->step += (savings[index] - gauge->step) / gauge->step_weight;
        }
    }
    /* Each larger saving is read with the step so far, and sharpens it. */
    for (uint32_t count = 2; count <= gauge->wave_size / 4; count += count / 2) {
        const LaneAddresses pattern = gauge_split_pattern(gauge, some_lanes(gauge, count));
        uint32_t saved = 0;
        if (!read_saving(gauge, &pattern, gauge->careful_repeats, &saved)) {
            return false;
        }
    }
    return true;
}

/* Moving half of the lanes saves nothing once the distance is that of all the banks. */
static bool find_banks(Gauge *gauge)
{
    gauge->banks = BANK_ROW_BYTES / BANK_BYTES;
    for (; gauge->banks > FEWEST_BANKS; gauge->banks /= 2) {
        const LaneAddresses pattern =
            shifted(some_lanes(gauge, gauge->wave_size / 2), gauge->banks / 2 * BANK_BYTES);
        double time = 0;
        if (!gauge_time(gauge, &pattern, gauge->careful_repeats, &time)) {
            return false;
        }
        if (gauge->top - time > gauge->step / 2) {
            break;
        }
    }
    return true;
}

bool gauge_calibrate(Gauge *gauge)
{
    return find_top(gauge) && find_bottom(gauge) && find_step(gauge) && find_banks(gauge);
}
