#include "measure/windows.h"

#include "launch.h"

#include <math.h>

enum { ATTEMPTS = 5, GROWTH = 8 };

/* Two readings this close confirm each other. */
#define AGREEMENT 1.25

/* A pass is 96 instructions or more, which no wave issues faster than one a cycle. Whatever a
 * broken clock says, no window is planned from less. */
#define FEWEST_CYCLES_PER_PASS 96

/* An atomic may have to wait for the last one on its bytes, which would time a chain and not the
 * full rate. So each wave of atomics gets the same banks further on, as far as the LDS goes. Other
 * waves share their addresses: the LDS serves one wave at a time, and big strides still fit. */
static uint32_t wave_shift(const Trial *trial, uint32_t wave_size, uint32_t wave)
{
    const Case *item = &trial->item;
    const bool shared = item->pattern == NULL && item->axes.stride == 0;
    const uint32_t region =
        (case_span(item, wave_size) + BANK_PERIOD - 1) / BANK_PERIOD * BANK_PERIOD;
    const uint32_t regions = trial->launch.shape.lds_bytes / region;
    return sequence_has_atomic(item->sequence) && !shared && regions > 1 ? wave % regions * region
                                                                         : 0;
}

static bool upload_addresses(Meter *meter, const Trial *trial, Error *error)
{
    uint32_t addresses[LAUNCH_MAX_GROUP_SIZE] = {0};
    const uint32_t wave_size = meter->machine.wave_size;
    const uint32_t lanes = trial->launch.shape.group_size;
    for (uint32_t first = 0; first < lanes; first += wave_size) {
        const uint32_t shift = wave_shift(trial, wave_size, first / wave_size);
        for (uint32_t lane = 0; lane < wave_size; lane++) {
            addresses[first + lane] = shift + case_lane_address(&trial->item, lane);
        }
    }
    return launcher_upload(&meter->launcher, BUFFER_ADDRESSES, addresses, lanes * sizeof *addresses,
                           error);
}

static bool time_window(Meter *meter, const Trial *trial, uint32_t passes, Elapsed *elapsed,
                        Error *error)
{
    Launch launch = trial->launch;
    launch.iterations = passes;
    return launcher_time(&meter->launcher, launch, elapsed, error);
}

typedef struct {
    double cycles;
    bool counted;
} RoughCount;

/* Roughly what so many passes cost undisturbed: the least of a few windows, and of fewer if two
 * agree. */
static bool read_roughly(Meter *meter, const Trial *trial, uint32_t passes, RoughCount *least,
                         Error *error)
{
    const Clocks clocks = meter_clocks(meter);
    double launch_seconds = INFINITY;
    *least = (RoughCount){INFINITY, false};
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        Elapsed empty;
        Elapsed window;
        if (!time_window(meter, trial, 0, &empty, error) ||
            !time_window(meter, trial, passes, &window, error)) {
            return false;
        }
        launch_seconds = fmin(launch_seconds, empty.seconds);
        const bool counted = window_count_is_valid(&clocks, window, launch_seconds);
        const double cycles =
            counted ? window.cycles : fmax(window.seconds - launch_seconds, 0) * clocks.hertz;
        const bool agrees = counted == least->counted &&
                            fmax(cycles, least->cycles) <= AGREEMENT * fmin(cycles, least->cycles);
        if (counted == least->counted ? cycles < least->cycles : counted) {
            *least = (RoughCount){cycles, counted};
        }
        /* Two windows that each hold one pause agree too, but those are long. */
        if ((agrees && cycles < clocks.long_window_cycles) || meter_budget_is_spent(meter)) {
            break;
        }
    }
    return true;
}

/* Always starts from one pass, so that no case inherits a faster one's count. */
static bool calibrate(Meter *meter, Trial *trial, Error *error)
{
    Series *series = &trial->series;
    const double long_cycles = meter->clocks.long_window_cycles;
    const double short_cycles = SHORT_WINDOW_SHARE * long_cycles;
    RoughCount reading;
    if (!read_roughly(meter, trial, 1, &reading, error)) {
        return false;
    }
    /* A group that starts before the others of its unit has the LDS to itself for a while. */
    const double sharers = fmax(trial->launch.shape.groups_per_unit, 1);
    series->most_cycles_per_pass = reading.counted ? AGREEMENT * sharers * reading.cycles : 0;
    uint32_t passes = 1;
    while (reading.cycles < short_cycles / 2 && passes * FEWEST_CYCLES_PER_PASS < short_cycles) {
        passes *= GROWTH;
        if (!read_roughly(meter, trial, passes, &reading, error)) {
            return false;
        }
    }
    const double per_pass = fmax(reading.cycles / passes, FEWEST_CYCLES_PER_PASS);
    series->passes[WINDOW_SHORT] = (uint32_t)fmax(round(short_cycles / per_pass), 1);
    series->passes[WINDOW_LONG] = (uint32_t)fmax(round(long_cycles / per_pass), 2);
    return true;
}

bool windows_sample(Meter *meter, Trial *trial, Error *error)
{
    Series *series = &trial->series;
    if (!upload_addresses(meter, trial, error) ||
        (series->passes[WINDOW_LONG] == 0 && !calibrate(meter, trial, error))) {
        return false;
    }
    /* The order varies, or regular pauses could fall into step with it. */
    const uint32_t first = random_below(&meter->random, WINDOW_COUNT);
    Sample sample;
    for (uint32_t index = 0; index < WINDOW_COUNT; index++) {
        const Window window = (first + index) % WINDOW_COUNT;
        if (!time_window(meter, trial, series->passes[window], &sample.windows[window], error)) {
            return false;
        }
    }
    LIST_PUSH(meter->arena, &series->samples, sample);
    return true;
}
