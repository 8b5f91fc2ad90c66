/* A trial's cycles become a row here. One clock is settled for the whole table and turns cycles
 * into seconds; the status and the flags then say how far each row can be trusted. */
#include "measure/summary.h"

#include "base/text.h"
#include "base/version.h"
#include "object/code_object.h"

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

bool summary_start(const Meter *meter, time_t started, Table *table, Error *error)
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

typedef struct {
    Arena *arena;
    const Meter *meter;
    bool unfinished;
    double hertz; /* one for the whole table, so that ratios of times are ratios of cycles */
    bool clock_is_measured;
    const char *flags; /* that every row has */
} RunFacts;

static void add_flag(const RunFacts *summary, bool applies, const char *flag, Row *row)
{
    row->flags = text_join(summary->arena, row->flags, " ", applies ? flag : "");
}

/* A cross-lane operation touches no bank, so the LDS's peak says nothing of it. */
static bool has_bandwidth(const Row *row)
{
    return row->axes.metric == METRIC_THROUGHPUT && row->axes.direction != ACCESS_CROSSLANE;
}

static double bytes_per_access(const RunFacts *summary, const Row *row)
{
    const Case item = {row->sequence, .axes = row->axes};
    return (double)row->sequence->bytes *
           case_active_lanes(&item, summary->meter->machine.wave_size);
}

static void add_seconds(const RunFacts *summary, Estimate cycles, Row *row)
{
    const double scale = ACCESSES_PER_ROW / summary->hertz;
    const double seconds = cycles.value / summary->hertz;
    /* Noise can push a difference of two times below zero, and a time cannot be. */
    row->seconds = (Estimate){six_digits(cycles.value * scale),
                              six_digits(fmax(cycles.low, cycles.value / 1000) * scale),
                              six_digits(cycles.high * scale)};
    row->nanoseconds = six_digits(seconds * 1e9);
    if (has_bandwidth(row) && row->groups >= summary->meter->units) {
        row->gigabytes_per_second =
            six_digits(bytes_per_access(summary, row) * summary->meter->units / seconds / 1e9);
    }
}

static void add_cycles(const RunFacts *summary, double cycles, Row *row)
{
    row->cycles = six_digits(cycles);
    row->clock_mhz = summary->hertz / 1e6;
    if (has_bandwidth(row)) {
        const double bytes_per_clock = bytes_per_access(summary, row) / cycles;
        row->bytes_per_clock = six_digits(bytes_per_clock);
        row->peak_share =
            six_digits(bytes_per_clock / machine_peak_bytes_per_clock(&summary->meter->machine));
    }
}

static void add_flags(const RunFacts *summary, Shape shape, const LoopCost *cost, Row *row)
{
    const Machine *machine = &summary->meter->machine;
    const bool throughput = row->axes.metric == METRIC_THROUGHPUT;
    add_flag(summary, row->peak_share > PEAK_LIMIT && row->axes.direction <= ACCESS_READ,
             FLAG_ABOVE_PEAK, row);
    add_flag(summary, throughput && machine->mode == MODE_WGP && shape.groups_per_unit == 0,
             FLAG_ONE_SIDED, row);
    add_flag(summary,
             throughput &&
                 row->axes.waves < FEWEST_BUSY_WAVES_PER_CU * machine_cus_per_unit(machine),
             FLAG_FEW_WAVES, row);
    add_flag(summary, cost->event_timed, FLAG_EVENT_TIMED, row);
    add_flag(summary, cost->doubt != TIMING_DOUBT_NONE, FLAG_IMPLAUSIBLE, row);
    if (cost->doubt != TIMING_DOUBT_NONE && row->status == STATUS_OK) {
        row->status = STATUS_NOISY;
    }
}

static void add_result(const RunFacts *summary, const Trial *trial, Row *row)
{
    const Meter *meter = summary->meter;
    const Shape shape = trial->launch.shape;
    const LoopCost cost = meter_cost(meter, trial);
    if (!cost_is_precise(&cost, FEWEST_SAMPLES, WANTED_SPREAD)) {
        const bool cut_short = summary->unfinished || cost.samples < FEWEST_SAMPLES;
        row->status = cut_short ? STATUS_PARTIAL : STATUS_NOISY;
    }
    row->samples = cost.samples;
    row->groups = shape.groups;
    row->group_size = shape.group_size;
    row->lds_bytes = shape.lds_bytes;
    row->iterations = trial->series.passes[WINDOW_SHORT];
    row->flags = summary->flags;
    if (cost.cycles.value <= 0) {
        return;
    }
    /* Event times became cycles at the nominal clock. */
    const double scale = cost.event_timed ? summary->hertz / meter->clocks.hertz : 1;
    const Estimate cycles = {cost.cycles.value * scale, cost.cycles.low * scale,
                             cost.cycles.high * scale};
    add_seconds(summary, cycles, row);
    const bool counted = !cost.event_timed || summary->clock_is_measured;
    if (counted || meter->device.nominal_mhz > 0) {
        row->clock_source = counted ? CLOCK_COUNTER : CLOCK_NOMINAL;
        add_cycles(summary, cycles.value, row);
    }
    add_flags(summary, shape, &cost, row);
}

static void settle_clock(RunFacts *summary, const Trials *trials)
{
    const Meter *meter = summary->meter;
    const ClockRate rate = meter_clock_rate(meter, trials);
    summary->clock_is_measured = clock_rate_is_usable(rate);
    const double hertz = summary->clock_is_measured ? rate.hertz : meter->clocks.hertz;
    summary->hertz = fmax(round(hertz / 1e6), 1) * 1e6;
    const double trend = summary->clock_is_measured ? rate.trend : 0;
    summary->flags = text_join(summary->arena, fabs(trend) > DRIFT_LIMIT ? FLAG_DRIFT : "", " ",
                               trend < -SAG_LIMIT ? FLAG_CLOCK_SAG : "");
}

Table *summary_table(Arena *arena, const Table *start, const Meter *meter, const Trials *trials,
                     bool unfinished)
{
    RunFacts summary = {arena, meter, .unfinished = unfinished};
    settle_clock(&summary, trials);
    Table *table = NEW(arena, Table, 1);
    *table = *start;
    table->units = meter->units;
    LIST_EACH (trial, trials) {
        if (unfinished && trial->fault == NULL && trial->series.samples.count == 0) {
            continue;
        }
        Row *row = NEW(arena, Row, 1);
        *row = case_row(&trial->item);
        row->prediction = trial->expectation.prediction;
        if (trial->fault != NULL) {
            row->status = STATUS_WRONG_DATA;
        } else {
            add_result(&summary, trial, row);
        }
        LIST_PUSH(arena, &table->rows, row);
    }
    /* A plan holds no case twice, so there is nothing to refuse. */
    size_t repeats = 0;
    Error ignored;
    table_finish(arena, table, &repeats, &ignored);
    return table;
}
