/* The notes that follow a run's table, on standard error: first what the run found, and then one
 * line for each kind of doubt that it raised, with its cure. A quiet run has only the first. */
#include "time/commands/job.h"

#include "base/text.h"
#include "results/pages/results_pages.h"
#include "time/measure/meter.h"

static size_t count_flag(const Table *table, const char *flag)
{
    size_t count = 0;
    LIST_EACH (row, &table->rows) {
        count += row_has_flag(*row, flag);
    }
    return count;
}

static void name_busiest(const Table *table, bool peak_was_explained)
{
    const Row *busiest = NULL;
    LIST_EACH (row, &table->rows) {
        if (row_is_comparable(*row) && (*row)->axes.direction <= ACCESS_READ &&
            (*row)->peak_share > (busiest != NULL ? busiest->peak_share : 0)) {
            busiest = *row;
        }
    }
    if (busiest != NULL && *table->suite == '\0') {
        note("best use of the LDS%s: %s aligned by %u, at %.0f B/clock per %s, %.0f%% of the "
             "peak%s%s",
             table->source == SOURCE_SIMULATED ? " (simulated)" : "", busiest->label,
             busiest->axes.align, busiest->bytes_per_clock, mode_unit_name(table->mode),
             100 * busiest->peak_share,
             text_equal(busiest->clock_source, CLOCK_NOMINAL) ? " at the nominal clock" : "",
             table->mode == MODE_WGP && !peak_was_explained ? ". " WGP_PEAK_REMARK : "");
    }
}

static void advise_on_shapes(const Meter *meter, const Table *table)
{
    bool odd = false;
    size_t joined = 0;
    LIST_EACH (row, &table->rows) {
        const bool one_sided = row_has_flag(*row, FLAG_ONE_SIDED);
        odd |= one_sided && (*row)->axes.waves % 2 != 0;
        joined += one_sided && (*row)->axes.waves % 2 == 0;
    }
    if (odd) {
        note("an odd number of waves runs alone on one WGP and may reach only half its banks; for "
             "an even sweep, use --mode cu or --waves 2-32:2");
    }
    if (joined > 0) {
        note("a WGP's groups ran in turn in %zu row%s, so those were timed as one group alone, "
             "which may reach only half its banks; --mode cu avoids that",
             joined, text_plural(joined));
    }
    if (count_flag(table, FLAG_FEW_WAVES) > 0) {
        note("with few waves, each pass's own wait and branch count too: one wave of an RX 9070 XT "
             "would read 1.57 cycles for a true 1.00");
    }
    const uint32_t all_units = shape_units(&meter->device, &meter->machine);
    if (meter->units != 0 && meter->units < all_units) {
        note("warning: only %u of the %u %ss ran at the same time, so only those were used, and "
             "GB/s counts only those",
             meter->units, all_units, mode_unit_name(table->mode));
    }
}

static void advise_on_clocks(const Meter *meter, const Trials *trials, const Table *table)
{
    const ClockRate rate = meter_clock_rate(meter, trials);
    const size_t event_timed = count_flag(table, FLAG_EVENT_TIMED);
    if (event_timed > 0 && !meter->clocks.counter_works) {
        note("warning: no usable cycle counter here, so events timed every row. Its cycles assume "
             "the nominal clock of %.0f MHz, which may be far off, and a clock that moves with the "
             "load "
             "changes their ratios",
             meter->device.nominal_mhz);
    } else if (event_timed > 0) {
        note("warning: events timed %zu row%s, in which the cycle counter may have wrapped%s",
             event_timed, text_plural(event_timed),
             clock_rate_is_usable(rate)
                 ? ""
                 : "; those cycles assume the nominal clock, which may be far off");
    }
    const bool sagged = count_flag(table, FLAG_CLOCK_SAG) > 0;
    if (sagged || count_flag(table, FLAG_DRIFT) > 0) {
        note("the clock %s during the run. Counted cycles and their ratios do not depend on it; "
             "for steady seconds, pin it (rocm-smi --setperflevel high)",
             sagged ? "sagged" : "drifted");
    }
    if (rate.samples > 0 && !clock_rate_is_usable(rate)) {
        note("warning: event times are too uneven to give the clock, so seconds and GB/s assume "
             "the nominal one; cycles and ratios are counted");
    } else if (rate.error > WANTED_CLOCK_ERROR) {
        note("event times give the clock only to within %.1f%%, so seconds and GB/s may all be off "
             "by that; cycles and ratios are not",
             200 * rate.error);
    }
    const size_t negative = meter->launcher.negative_times;
    const size_t rejected = negative + meter->launcher.zero_times;
    if (rejected > 0) {
        note("warning: the runtime gave %zu %s event time%s; those launches were repeated",
             rejected,
             negative == 0          ? "zero"
             : negative == rejected ? "negative"
                                    : "zero or negative",
             text_plural(rejected));
    }
}

static void advise_on_problems(const Meter *meter, const Trials *trials)
{
    size_t counts[TIMING_PROBLEM_COUNT] = {0};
    LIST_EACH (trial, trials) {
        counts[meter_cost(meter, trial).problem] += trial->series.samples.count > 0;
    }
    for (TimingProblem problem = TIMING_PROBLEM_NONE + 1; problem < TIMING_PROBLEM_COUNT;
         problem++) {
        if (counts[problem] > 0) {
            note("warning: %zu %s row%s will get no verdict: %s", counts[problem],
                 problem == TIMING_PROBLEM_NO_TIME ? "untimed" : FLAG_IMPLAUSIBLE,
                 text_plural(counts[problem]), problem_words[problem]);
        }
    }
}

static void advise_on_rows(const Meter *meter, const Trials *trials, const Table *table)
{
    size_t partial = 0;
    size_t noisy = 0;
    LIST_EACH (row, &table->rows) {
        partial += (*row)->status == STATUS_PARTIAL;
        /* Rows that are implausible or have no time are noisy too, but have their own warning. */
        noisy += (*row)->status == STATUS_NOISY && row_is_comparable(*row);
    }
    if (partial > 0 || table->rows.count < trials->count) {
        note("warning: the run stopped early%s; of %zu cases, %zu are partial and %zu have no row",
             meter_budget_is_spent(meter) ? " (raise --budget)" : "", trials->count, partial,
             trials->count - table->rows.count);
    }
    if (noisy > 0) {
        note("warning: %zu noisy row%s did not reach 0.5%%; stop other GPU work%s", noisy,
             text_plural(noisy), meter_budget_is_spent(meter) ? ", or raise --budget" : "");
    }
    advise_on_problems(meter, trials);
    const size_t above_peak = count_flag(table, FLAG_ABOVE_PEAK);
    if (above_peak > 0) {
        note("warning: %zu row%s above the physical peak, which casts doubt on every cycle count "
             "of this run; do not quote them",
             above_peak, text_plural(above_peak));
    }
}

void advise_on_run(const Meter *meter, const Trials *trials, const Table *table,
                   bool peak_was_explained)
{
    name_busiest(table, peak_was_explained);
    const char *const agreements[] = {agreement_words(meter->arena, table),
                                      published_cycles_words(meter->arena, table)};
    ARRAY_EACH (agreement, agreements) {
        if (**agreement != '\0') {
            note("%s", *agreement);
        }
    }
    advise_on_shapes(meter, table);
    advise_on_clocks(meter, trials, table);
    advise_on_rows(meter, trials, table);
}
