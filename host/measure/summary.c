#include "measure/summary.h"

#include "base/text.h"
#include "base/version.h"
#include "isa/code_object.h"
#include "measure/rounds.h"
#include "measure/statistics.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* Both are twice what the intervals are meant to resolve, or more. */
#define DRIFT_LIMIT 0.01
#define SAG_LIMIT 0.02
#define PEAK_LIMIT 1.02

/* Only RDNA4's manual says which clock the counter follows. A rate outside these multiples of the
 * nominal clock is taken to be some other clock. */
#define SLOWEST_COUNTER 0.2
#define FASTEST_COUNTER 1.5

static const char *format_time(Arena *arena, time_t moment, bool as_name)
{
    struct tm utc;
    char text[64];
    gmtime_r(&moment, &utc);
    strftime(text, sizeof text, as_name ? RUN_NAME_FORMAT : DATE_FORMAT, &utc);
    return arena_string(arena, text);
}

bool summary_start(const Rig *rig, uint32_t seed, time_t started, Table *table, Error *error)
{
    Arena *arena = rig->arena;
    Runtime *runtime = rig->launcher.runtime;
    const Bytes object = rig->object;
    *table = table_blank();
    table->name = format_time(arena, started, true);
    table->source = runtime->simulated ? SOURCE_SIMULATED : SOURCE_MEASURED;
    table->target = rig->device.processor;
    table->target_id = rig->device.target_id;
    table->device = rig->device.name;
    table->wave_size = rig->machine.wave_size;
    table->mode = rig->machine.mode;
    table->accesses = ACCESSES_PER_ROW;
    table->runtime = runtime->path;
    table->compiler = code_object_compiler(object);
    table->code_hash =
        arena_printf(arena, "fnv1a-%016" PRIx64, text_hash(object.data, object.size));
    table->seed = arena_printf(arena, "%" PRIu32, seed);
    table->date = format_time(arena, started, false);
    table->version = DSBENCH_VERSION;
    table->overrides = runtime_overrides(arena);
    return runtime_version(arena, runtime, &table->platform, error);
}

/* More digits than these would only be noise. */
static double six_digits(double value)
{
    char text[32];
    snprintf(text, sizeof text, "%.6g", value);
    return strtod(text, NULL);
}

static bool clock_sagged(const Trial *trial)
{
    Arena scratch = {0};
    double *hertz = NEW(&scratch, double, trial->seconds.count);
    for (size_t index = 0; index < trial->seconds.count; index++) {
        const double seconds = trial->seconds.items[index];
        hertz[index] = seconds > 0 ? trial->cycles.items[index] / seconds : 0;
    }
    const bool sagged = statistics_trend(hertz, trial->seconds.count) < -SAG_LIMIT;
    arena_free(&scratch);
    return sagged;
}

static void add_cycles(const Rig *rig, const Trial *trial, double seconds, Row *row)
{
    const Machine *machine = &rig->machine;
    const double nominal_mhz = rig->device.nominal_mhz;
    double cycles = statistics_median(trial->cycles.items, trial->cycles.count).value;
    const double counter_mhz = cycles / seconds / 1e6;
    const bool counted =
        cycles > 0 && (nominal_mhz == 0 || (counter_mhz > SLOWEST_COUNTER * nominal_mhz &&
                                            counter_mhz < FASTEST_COUNTER * nominal_mhz));
    cycles = counted ? cycles : seconds * nominal_mhz * 1e6;
    if (cycles <= 0) {
        return;
    }
    row->cycles = six_digits(cycles);
    row->clock_mhz = six_digits(counted ? counter_mhz : nominal_mhz);
    row->clock_source = counted ? "counter" : CLOCK_NOMINAL;
    if (row->axes.metric == METRIC_THROUGHPUT) {
        const double bytes_per_clock = (double)row->sequence->bytes * machine->wave_size / cycles;
        row->bytes_per_clock = six_digits(bytes_per_clock);
        row->peak_share = six_digits(bytes_per_clock / machine_peak_bytes_per_clock(machine));
    }
}

static void add_time(const Rig *rig, const Trial *trial, bool stopped_early, Row *row)
{
    const Estimate time = statistics_median(trial->seconds.items, trial->seconds.count);
    const bool has_interval = trial->seconds.count >= FEWEST_SAMPLES_FOR_INTERVAL;
    if (!has_interval || estimate_spread(time) > WANTED_SPREAD) {
        row->status = stopped_early ? STATUS_PARTIAL : STATUS_NOISY;
    }
    row->samples = (uint32_t)trial->seconds.count;
    row->groups = trial->launch.shape.groups;
    row->group_size = trial->launch.shape.group_size;
    row->lds_bytes = trial->launch.shape.lds_bytes;
    row->iterations = trial->launch.iterations;
    if (time.value <= 0) {
        return;
    }
    /* Noise can push a difference of two times below zero, and a time cannot be. */
    row->seconds = (Estimate){six_digits(time.value * ACCESSES_PER_ROW),
                              six_digits(fmax(time.low, time.value / 1000) * ACCESSES_PER_ROW),
                              six_digits(time.high * ACCESSES_PER_ROW)};
    row->nanoseconds = six_digits(time.value * 1e9);
    if (row->axes.metric == METRIC_THROUGHPUT && row->groups >= rig->units) {
        row->gigabytes_per_second = six_digits(
            (double)row->sequence->bytes * rig->machine.wave_size * rig->units / time.value / 1e9);
    }
    add_cycles(rig, trial, time.value, row);
}

void summary_add_rows(const Rig *rig, const Trial *control, bool stopped_early, Table *table)
{
    Arena *arena = rig->arena;
    table->units = rig->units;
    const bool drifted =
        fabs(statistics_trend(control->seconds.items, control->seconds.count)) > DRIFT_LIMIT;
    const char *run_flags = text_join(arena, drifted ? FLAG_DRIFT : "", " ",
                                      clock_sagged(control) ? FLAG_CLOCK_SAG : "");
    LIST_EACH (trial, &rig->trials) {
        if (trial->fault == NULL && trial->seconds.count == 0) {
            continue;
        }
        Row *row = NEW(arena, Row, 1);
        *row = case_row(&trial->item);
        if (trial->fault != NULL) {
            row->status = STATUS_WRONG_DATA;
        } else {
            add_time(rig, trial, stopped_early, row);
            row->flags = text_join(arena, run_flags, " ",
                                   row->peak_share > PEAK_LIMIT ? FLAG_ABOVE_PEAK : "");
            if (rig->machine.mode == MODE_WGP && row->axes.metric == METRIC_THROUGHPUT &&
                row->groups == 1) {
                row->flags = text_join(arena, row->flags, " ", FLAG_ONE_SIDED);
            }
        }
        LIST_PUSH(arena, &table->rows, row);
    }
    /* A plan holds no case twice, so there is nothing to refuse. */
    size_t repeats = 0;
    Error ignored;
    table_finish(arena, table, &repeats, &ignored);
}
