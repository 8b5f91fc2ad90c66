/* A sample of a case is one window of every length, launched on the case's addresses. Before the
 * first, the case is calibrated: rough counts of ever more passes find how many fill a short and a
 * long window.
 *
 * A round takes one sample of each case, in a new order each time, so that whatever changes slowly
 * falls on all cases alike. After 9 rounds, and then at ever longer intervals, the results so far
 * decide which cases need more. The run ends when none does, when the budget is spent, or when it
 * is plain that no case will get a usable time. */
#include "time/measure/meter.h"

#include <math.h>

#define SHORT_WINDOW_SHARE (3.0 / 16)

/* A long window of fewer is set against one of none. Taking one pass off so few would magnify the
 * noise, and the loop's start-up is lost in passes so long. */
enum { FEWEST_PASSES_FOR_SHORT_WINDOW = 4 };

enum { ATTEMPTS = 5, GROWTH = 8 };

/* Two readings this close confirm each other. */
#define AGREEMENT 1.25

/* A pass is 96 instructions or more, which no wave issues faster than one a cycle. Whatever a
 * broken clock says, no window is planned from less. */
#define FEWEST_CYCLES_PER_PASS 96

enum { MOST_ROUNDS = 2000, MOST_CLOCK_SAMPLES = 4000 };

/* Some 30 ms, however few the cases, so that a moment at a low clock does not set every time. */
enum { FEWEST_CLOCK_SAMPLES = 160 };

/* After so much device time, nothing is sampled for the clock's sake alone. */
#define LAST_CLOCK_SAMPLE_SECONDS 3.0

/* Undisturbed windows may be rare, so a case with no usable time gets so many rounds. If no case
 * has one, the run also ends after so much device time. */
enum { HOPELESS_ROUNDS = 200 };
#define HOPELESS_SECONDS 2.0

/* A launch on the simulator; a real one also fills the LDS. */
#define TYPICAL_LAUNCH_SECONDS 10e-6

typedef LIST(Trial *) TrialOrder;

/* An atomic may have to wait for the last one on its bytes, which would time a chain and not the
 * full rate. So each wave of atomics gets the same banks further on, as far as the LDS goes. Other
 * waves share their addresses: the LDS serves one wave at a time, and big strides still fit. */
static bool upload_addresses(Meter *meter, const Trial *trial, Error *error)
{
    const Case *item = &trial->item;
    const Shape shape = trial->launch.shape;
    const uint32_t wave_size = meter->machine.wave_size;
    const bool shared = item->pattern == NULL && item->axes.stride == 0;
    const uint32_t region = ROUND_UP(case_span(item, wave_size), BANK_PERIOD);
    const uint32_t regions = item->sequence->has_atomic && !shared ? shape.lds_bytes / region : 1;
    uint32_t addresses[LAUNCH_MAX_GROUP_SIZE];
    for (uint32_t lane = 0; lane < wave_size; lane++) {
        const uint32_t address = case_lane_address(item, lane);
        for (uint32_t wave = 0; wave < shape.group_size / wave_size; wave++) {
            addresses[wave * wave_size + lane] =
                address + (regions > 1 ? wave % regions * region : 0);
        }
    }
    return launcher_upload(&meter->launcher, BUFFER_ADDRESSES, addresses,
                           shape.group_size * sizeof *addresses, error);
}

typedef struct {
    double cycles;
    bool counted; /* by the cycle counter, and not by events */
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
        double empty_seconds = 0;
        Elapsed window;
        if (!launcher_time(&meter->launcher, trial->launch, &empty_seconds, error) ||
            !meter_time(meter, trial->launch, passes, &window, error)) {
            return false;
        }
        launch_seconds = fmin(launch_seconds, empty_seconds);
        const bool counted = window_count_is_valid(&clocks, window, launch_seconds);
        const double cycles =
            counted ? window.cycles : fmax(window.seconds - launch_seconds, 0) * clocks.hertz;
        const bool agrees = counted == least->counted &&
                            fmax(cycles, least->cycles) <= AGREEMENT * fmin(cycles, least->cycles);
        /* Any count is better than any event time. */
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
    while (trial->launch.shape.groups_per_unit > 1 && passes[WINDOW_SHORT] > 0 &&
           4 * passes[WINDOW_SHORT] <= passes[WINDOW_LONG]) {
        Elapsed window;
        if (!meter_time(meter, trial->launch, passes[WINDOW_SHORT], &window, error)) {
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
    series->passes[WINDOW_LONG] = (uint32_t)fmax(long_cycles / per_pass, 1);
    series->passes[WINDOW_SHORT] = series->passes[WINDOW_LONG] < FEWEST_PASSES_FOR_SHORT_WINDOW
                                       ? 0
                                       : (uint32_t)fmax(round(short_cycles / per_pass), 1);
    const double waves = (double)trial->launch.shape.group_size / meter->machine.wave_size;
    series->once_waves_left_out = 1 - fmin(ceil(waves * short_cycles / per_pass) / waves, 1);
    return lengthen_short_window(meter, trial, error);
}

/* Appends a sample to the trial's series. The first call chooses the windows' lengths. */
static bool take_sample(Meter *meter, Trial *trial, Error *error)
{
    Series *series = &trial->series;
    if (!upload_addresses(meter, trial, error) ||
        (series->passes[WINDOW_LONG] == 0 && !calibrate(meter, trial, error))) {
        return false;
    }
    /* The first window also brings the loop into the instruction caches. A group that runs alone
     * may land on any unit, so here each unit gets one. */
    Launch everywhere = trial->launch;
    if (everywhere.shape.groups_per_unit == 0) {
        everywhere.shape.groups = meter->units;
    }
    everywhere.shape.group_size =
        (uint32_t)lround(everywhere.shape.group_size * (1 - series->once_waves_left_out));
    Sample sample;
    if (!meter_time(meter, everywhere, series->passes[WINDOW_ONCE], &sample.windows[WINDOW_ONCE],
                    error)) {
        return false;
    }
    /* The order of the others varies, or regular pauses could fall into step with it. */
    const uint32_t others = WINDOW_COUNT - WINDOW_EMPTY;
    const uint32_t first = random_below(&meter->random, others);
    for (uint32_t index = 0; index < others; index++) {
        const Window window = WINDOW_EMPTY + (first + index) % others;
        if (!meter_time(meter, trial->launch, series->passes[window], &sample.windows[window],
                        error)) {
            return false;
        }
    }
    LIST_PUSH(meter->arena, &series->samples, sample);
    return true;
}

static void shuffle(TrialOrder *order, Random *random)
{
    for (size_t left = order->count; left > 1; left--) {
        Trial **picked = &order->items[random_below(random, (uint32_t)left)];
        Trial *last = order->items[left - 1];
        order->items[left - 1] = *picked;
        *picked = last;
    }
}

static bool clock_is_known(const Meter *meter, const Trials *trials)
{
    if (meter->method.cycles_only || meter->launcher.device_seconds >= LAST_CLOCK_SAMPLE_SECONDS) {
        return true;
    }
    const ClockRate rate = meter_clock_rate(meter, trials);
    return rate.samples == 0 || rate.samples >= MOST_CLOCK_SAMPLES ||
           (rate.samples >= FEWEST_CLOCK_SAMPLES && rate.error <= WANTED_CLOCK_ERROR);
}

/* The waves of one group cannot help running together, so a trial whose groups took turns starts
 * afresh as one. True if any did. */
static bool join_groups_that_took_turns(const Meter *meter, const Trials *trials)
{
    bool joined = false;
    LIST_EACH (trial, trials) {
        if (meter_cost(meter, trial).problem == TIMING_PROBLEM_IN_TURN &&
            shape_join(&trial->launch.shape)) {
            trial->series = (Series){0};
            joined = true;
        }
    }
    return joined;
}

/* Lists the trials that need more samples: none once all are precise. Until then only those that
 * are twice as precise as need be, on twice the samples, drop out, so that luck alone seldom ends
 * one's sampling. Event times depend on the clock, so those never drop out before the rest. */
static void choose_trials(const Meter *meter, const Trials *trials, size_t round, TrialOrder *order)
{
    const bool needs_clock = !clock_is_known(meter, trials);
    bool all_precise = !needs_clock;
    order->count = 0;
    LIST_EACH (trial, trials) {
        const LoopCost cost = meter_cost(meter, trial);
        if (trial->fault != NULL ||
            (round >= HOPELESS_ROUNDS && cost.problem != TIMING_PROBLEM_NONE)) {
            continue;
        }
        all_precise = all_precise &&
                      cost_is_precise(&cost, meter->method.fewest_samples, meter->method.spread);
        if (needs_clock || cost.event_timed ||
            !cost_is_precise(&cost, 2 * FEWEST_SAMPLES, meter->method.spread / 2)) {
            order->items[order->count++] = trial;
        }
    }
    order->count = all_precise ? 0 : order->count;
}

/* Past the first rounds, only the budget says how long it may take. */
static bool report_round(const Meter *meter, double rounds, Error *error)
{
    if (rounds < (double)FEWEST_SAMPLES) {
        return meter_report(meter, "timing", rounds / (double)FEWEST_SAMPLES, error);
    }
    return meter_report(meter, "timing on (Ctrl-C stops and saves)",
                        fmax(meter->launcher.device_seconds / meter->method.budget_seconds,
                             rounds / (double)MOST_ROUNDS),
                        error);
}

static bool sample_in_rounds(Meter *meter, const Trials *trials, Error *error)
{
    TrialOrder order = {.items = NEW(meter->arena, Trial *, trials->count)};
    const double patient_until = meter->launcher.device_seconds + HOPELESS_SECONDS;
    size_t next_look = 0;
    for (size_t round = 0; round < MOST_ROUNDS; round++) {
        /* Looking only now and then gives luck fewer chances to end the run. */
        if (round == next_look) {
            const bool joined = join_groups_that_took_turns(meter, trials);
            const bool patient =
                round < HOPELESS_ROUNDS && meter->launcher.device_seconds < patient_until;
            if (!joined && !patient && !meter_check_times(meter, trials, &(Error){0})) {
                return true;
            }
            choose_trials(meter, trials, round, &order);
            next_look = round == 0 ? meter->method.fewest_samples : round + round / 2;
        }
        shuffle(&order, &meter->random);
        for (size_t index = 0; index < order.count; index++) {
            if (meter_budget_is_spent(meter)) {
                return true;
            }
            if (!report_round(meter, (double)round + (double)index / (double)order.count, error) ||
                !take_sample(meter, order.items[index], error)) {
                return false;
            }
        }
        if (order.count == 0) {
            break;
        }
    }
    return true;
}

/* Verifying leaves its own data behind. These are random, since power and so the clock may depend
 * on how many bits flip, but are ordinary numbers in every floating-point format. */
static bool fill_buffers(Meter *meter, Error *error)
{
    const size_t image_bytes = meter->device.lds_per_group;
    const size_t register_bytes = sizeof(uint32_t) * LAUNCH_MAX_GROUP_SIZE * LAUNCH_WORDS_PER_LANE;
    const size_t count = MAX(image_bytes, register_bytes) / sizeof(uint32_t);
    SCRATCH_ARENA(scratch);
    Random random = random_from_seed(0);
    uint32_t *words = NEW(&scratch, uint32_t, count);
    for (size_t index = 0; index < count; index++) {
        words[index] = (random_below(&random, UINT32_MAX) & 0x83ff83ff) | 0x3c003c00;
    }
    meter->buffers_are_filled =
        launcher_upload(&meter->launcher, BUFFER_IMAGE, words, image_bytes, error) &&
        launcher_upload(&meter->launcher, BUFFER_REGISTERS, words, register_bytes, error);
    return meter->buffers_are_filled;
}

bool rounds_measure(Meter *meter, const Trials *trials, Error *error)
{
    if (trials_with_faults(trials) == trials->count) {
        return true;
    }
    if ((!meter->buffers_are_filled && !fill_buffers(meter, error)) ||
        (meter->units == 0 && !survey_device(meter, error))) {
        return false;
    }
    LIST_EACH (trial, trials) {
        shape_spread(&trial->launch.shape, meter->units);
    }
    return sample_in_rounds(meter, trials, error);
}

double rounds_expected_seconds(size_t cases, double hertz)
{
    const double sample = (1 + SHORT_WINDOW_SHARE) * LONG_WINDOW_CYCLES / hertz +
                          (double)WINDOW_COUNT * TYPICAL_LAUNCH_SECONDS;
    /* Calibrating costs about one more sample. */
    return survey_expected_seconds() +
           fmax((double)cases * (FEWEST_SAMPLES + 1), FEWEST_CLOCK_SAMPLES) * sample;
}
