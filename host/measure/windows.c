/* A case is first calibrated: rough counts of ever more passes find how many fill a short and a
 * long window. Each sample then uploads the case's addresses and launches one window of every
 * length. */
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
    return meter_time(meter, launch, elapsed, error);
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

/* Groups start one after another, and the first must not be done before the last has begun. */
static bool lengthen_short_window(Meter *meter, Trial *trial, Error *error)
{
    uint32_t *passes = trial->series.passes;
    while (trial->launch.shape.groups_per_unit > 1 &&
           4 * passes[WINDOW_SHORT] <= passes[WINDOW_LONG]) {
        Elapsed window;
        if (!time_window(meter, trial, passes[WINDOW_SHORT], &window, error)) {
            return false;
        }
        if (window.overlap == 1) {
            break;
        }
        passes[WINDOW_SHORT] *= 2;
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
    uint32_t passes = 1;
    while (reading.cycles < short_cycles / 2 && passes * FEWEST_CYCLES_PER_PASS < short_cycles) {
        passes *= GROWTH;
        if (!read_roughly(meter, trial, passes, &reading, error)) {
            return false;
        }
    }
    const double per_pass = fmax(reading.cycles / passes, FEWEST_CYCLES_PER_PASS);
    series->passes[WINDOW_ONCE] = 1;
    series->passes[WINDOW_SHORT] = (uint32_t)fmax(round(short_cycles / per_pass), 1);
    series->passes[WINDOW_LONG] = (uint32_t)fmax(round(long_cycles / per_pass), 2);
    return lengthen_short_window(meter, trial, error);
}

/* This window also brings the loop into the instruction caches. A group that runs alone may land on
 * any unit, so here each unit gets one. */
static bool time_first_window(Meter *meter, const Trial *trial, Elapsed *elapsed, Error *error)
{
    Launch launch = trial->launch;
    launch.iterations = trial->series.passes[WINDOW_ONCE];
    launch.shape.groups = launch.shape.groups_per_unit > 0 ? launch.shape.groups : meter->units;
    return meter_time(meter, launch, elapsed, error);
}

bool windows_sample(Meter *meter, Trial *trial, Error *error)
{
    Series *series = &trial->series;
    if (!upload_addresses(meter, trial, error) ||
        (series->passes[WINDOW_LONG] == 0 && !calibrate(meter, trial, error))) {
        return false;
    }
    Sample sample;
    if (!time_first_window(meter, trial, &sample.windows[WINDOW_ONCE], error)) {
        return false;
    }
    /* The order of the others varies, or regular pauses could fall into step with it. */
    const uint32_t others = WINDOW_COUNT - WINDOW_EMPTY;
    const uint32_t first = random_below(&meter->random, others);
    for (uint32_t index = 0; index < others; index++) {
        const Window window = WINDOW_EMPTY + (first + index) % others;
        if (!time_window(meter, trial, series->passes[window], &sample.windows[window], error)) {
            return false;
        }
    }
    LIST_PUSH(meter->arena, &series->samples, sample);
    return true;
}
