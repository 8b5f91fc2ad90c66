/* A trial's cycles become a row here. One clock is settled for the whole table and turns cycles
 * into seconds; the status and the flags then say how far each row can be trusted. */
#include "time/measure/meter.h"

#include "base/text.h"
#include "base/version.h"
#include "gpu/object/code_object.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* Each is twice what the intervals are meant to resolve, or more. */
#define DRIFT_LIMIT 0.01
#define SAG_LIMIT 0.02
#define PEAK_LIMIT 1.02

/* With fewer, the LDS idles while the waves wait and branch at the end of a pass. */
enum { FEWEST_BUSY_WAVES_PER_CU = 4 };

static const char *format_time(Arena *arena, time_t moment, bool as_name)
{
    struct tm utc;
    char text[64];
    gmtime_r(&moment, &utc);
    strftime(text, sizeof text, as_name ? RUN_NAME_FORMAT : DATE_FORMAT, &utc);
    return arena_string(arena, text);
}

bool tabulate_start(const Meter *meter, time_t started, Table *table, Error *error)
{
    Arena *arena = meter->arena;
    Runtime *runtime = meter->runtime;
    const Bytes object = meter->object;
    *table = table_blank();
    table->name = format_time(arena, started, true);
    table->source = runtime->simulated ? SOURCE_SIMULATED : SOURCE_MEASURED;
    table->target = meter->device.processor;
    table->target_id = meter->device.target_id;
    table->device = meter->device.name;
    table->wave_size = meter->machine.wave_size;
    table->mode = meter->machine.mode;
    table->accesses = ACCESSES_PER_ROW;
    table->runtime = runtime->path;
    table->compiler = code_object_compiler(object);
    table->code_hash =
        arena_printf(arena, "fnv1a-%016" PRIx64, text_hash(object.data, object.size));
    table->seed = arena_printf(arena, "%" PRIu32, meter->method.seed);
    table->date = format_time(arena, started, false);
    table->version = DSBENCH_VERSION;
    table->overrides = runtime_overrides(arena, runtime, &meter->machine.target);
    return runtime_version(arena, runtime, &table->platform, error);
}

/* More digits than these would only be noise. */
static double six_digits(double value)
{
    char text[32];
    snprintf(text, sizeof text, "%.6g", value);
    return strtod(text, NULL);
}

/* One for the whole table, so that ratios of times are ratios of cycles. */
typedef struct {
    double hertz;
    bool is_measured; /* and not the nominal one */
    double trend;
} TableClock;

static TableClock settle_clock(const Meter *meter, const Trials *trials)
{
    const ClockRate rate = meter_clock_rate(meter, trials);
    const bool measured = clock_rate_is_usable(rate);
    const double hertz = measured ? rate.hertz : meter->clocks.hertz;
    return (TableClock){fmax(round(hertz / 1e6), 1) * 1e6, measured, measured ? rate.trend : 0};
}

static void add_times(const Meter *meter, TableClock clock, const Case *item, const LoopCost *cost,
                      Row *row)
{
    /* Event times became cycles at the nominal clock. */
    const double scale = cost->event_timed ? clock.hertz / meter->clocks.hertz : 1;
    const double cycles = cost->cycles.value * scale;
    /* Noise can push a difference of two times below zero, and a time cannot be. */
    const double low = fmax(cost->cycles.low * scale, cycles / 1000);
    const double high = cost->cycles.high * scale;
    const double per_cycle = ACCESSES_PER_ROW / clock.hertz;
    row->seconds = (Estimate){six_digits(cycles * per_cycle), six_digits(low * per_cycle),
                              six_digits(high * per_cycle)};
    const double seconds = cycles / clock.hertz;
    row->nanoseconds = six_digits(seconds * 1e9);

    /* A cross-lane operation touches no bank, so the LDS's peak says nothing of it. */
    const bool has_bandwidth =
        row->axes.metric == METRIC_THROUGHPUT && row->axes.direction != ACCESS_CROSSLANE;
    const double bytes = has_bandwidth
                             ? (double)row->sequence->bytes *
                                   lanes_count(case_active_lanes(item, meter->machine.wave_size))
                             : 0;
    if (row->groups >= meter->units) {
        row->gigabytes_per_second = six_digits(bytes * meter->units / seconds / 1e9);
    }
    const bool counted = !cost->event_timed || clock.is_measured;
    if (counted || meter->device.nominal_mhz > 0) {
        row->clock_source = counted ? CLOCK_COUNTER : CLOCK_NOMINAL;
        row->clock_mhz = clock.hertz / 1e6;
        row->cycles = six_digits(cycles);
        row->bytes_per_clock = six_digits(bytes / cycles);
        row->peak_share =
            six_digits(bytes / cycles / machine_peak_bytes_per_clock(&meter->machine));
    }
}

static void add_flag(Arena *arena, Row *row, const char *flag, bool applies)
{
    if (applies) {
        row->flags = text_join(arena, row->flags, " ", flag);
    }
}

static void add_result(Arena *arena, const Meter *meter, TableClock clock, const Trial *trial,
                       bool unfinished, Row *row)
{
    const Machine *machine = &meter->machine;
    const Shape shape = trial->launch.shape;
    const LoopCost cost = meter_cost(meter, trial);
    const bool implausible = cost.problem != TIMING_PROBLEM_NONE;
    if (!cost_is_precise(&cost, FEWEST_SAMPLES, WANTED_SPREAD)) {
        const bool cut_short = unfinished || cost.samples < FEWEST_SAMPLES;
        row->status = cut_short ? STATUS_PARTIAL : STATUS_NOISY;
    }
    row->samples = cost.samples;
    row->groups = shape.groups;
    row->group_size = shape.group_size;
    row->lds_bytes = shape.lds_bytes;
    row->iterations = MAX(trial->series.passes[WINDOW_SHORT], 1);
    add_flag(arena, row, FLAG_DRIFT, fabs(clock.trend) > DRIFT_LIMIT);
    add_flag(arena, row, FLAG_CLOCK_SAG, clock.trend < -SAG_LIMIT);
    if (cost.cycles.value <= 0) {
        return;
    }
    add_times(meter, clock, &trial->item, &cost, row);
    add_flag(arena, row, FLAG_ABOVE_PEAK,
             row->peak_share > PEAK_LIMIT && row->axes.direction <= ACCESS_READ);
    if (row->axes.metric == METRIC_THROUGHPUT) {
        add_flag(arena, row, FLAG_ONE_SIDED,
                 machine->mode == MODE_WGP && shape.groups_per_unit == 0);
        add_flag(arena, row, FLAG_FEW_WAVES,
                 row->axes.waves < FEWEST_BUSY_WAVES_PER_CU * machine_cus_per_unit(machine));
    }
    add_flag(arena, row, FLAG_EVENT_TIMED, cost.event_timed);
    add_flag(arena, row, FLAG_IMPLAUSIBLE, implausible);
    if (implausible && row->status == STATUS_OK) {
        row->status = STATUS_NOISY;
    }
}

Table *tabulate_trials(Arena *arena, const Table *start, const Meter *meter, const Trials *trials,
                       bool unfinished)
{
    const TableClock clock = settle_clock(meter, trials);
    Table *table = NEW_COPY(arena, Table, *start);
    table->units = meter->units;
    LIST_EACH (trial, trials) {
        if (unfinished && trial->fault == NULL && trial->series.samples.count == 0) {
            continue;
        }
        Row *row = NEW_COPY(arena, Row, case_row(&trial->item));
        row->prediction = trial->prediction;
        if (trial->fault != NULL) {
            row->status = STATUS_WRONG_DATA;
        } else {
            add_result(arena, meter, clock, trial, unfinished, row);
        }
        LIST_PUSH(arena, &table->rows, row);
    }
    /* A plan holds no case twice, so there is nothing to refuse. */
    table_finish(arena, table, &(size_t){0}, &(Error){0});
    return table;
}
