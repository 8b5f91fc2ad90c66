#include "cli/advice.h"

#include "base/text.h"
#include "measure/rounds.h"

/* Implausible rows are noisy too, but have a warning of their own. */
static size_t count_status(const Table *table, Status status)
{
    size_t count = 0;
    LIST_EACH (row, &table->rows) {
        count += (*row)->status == status &&
                 (status != STATUS_NOISY || !row_has_flag(*row, FLAG_IMPLAUSIBLE));
    }
    return count;
}

static size_t count_flag(const Table *table, const char *flag)
{
    size_t count = 0;
    LIST_EACH (row, &table->rows) {
        count += row_has_flag(*row, flag);
    }
    return count;
}

static void name_busiest(const Table *table)
{
    const Row *busiest = NULL;
    LIST_EACH (row, &table->rows) {
        if (row_is_comparable(*row) && (*row)->axes.direction <= ACCESS_READ &&
            (*row)->peak_share > (busiest != NULL ? busiest->peak_share : 0)) {
            busiest = *row;
        }
    }
    if (busiest != NULL && *table->suite == '\0') {
        note("best use of the LDS%s: %s aligned by %u, at %.0f B/clock per %s, %.0f%% of the peak",
             table->source == SOURCE_SIMULATED ? " (simulated)" : "", busiest->label,
             busiest->axes.align, busiest->bytes_per_clock, mode_unit_name(table->mode),
             100 * busiest->peak_share);
    }
}

static void advise_on_clocks(const Meter *meter, const Trials *trials, const Table *table)
{
    const size_t event_timed = count_flag(table, FLAG_EVENT_TIMED);
    if (event_timed > 0 && !meter->clocks.counter_works) {
        note("warning: no usable cycle counter here, so events timed every row and the nominal "
             "clock of %.0f MHz gave its cycles. A clock that moves with the load changes their "
             "ratios",
             meter->device.nominal_mhz);
    } else if (event_timed > 0) {
        note("warning: events timed %zu row%s, in which the cycle counter may have wrapped",
             event_timed, text_plural(event_timed));
    }
    const bool sagged = count_flag(table, FLAG_CLOCK_SAG) > 0;
    if (sagged || count_flag(table, FLAG_DRIFT) > 0) {
        note("the clock %s during the run. Counted cycles and their ratios do not depend on it; "
             "for steady seconds, pin it (rocm-smi --setperflevel high)",
             sagged ? "sagged" : "drifted");
    }
    const ClockRate rate = meter_clock_rate(meter, trials);
    if (rate.samples > 0 && !clock_rate_is_usable(rate)) {
        note("warning: event times are too uneven to give the clock, so seconds and GB/s assume "
             "the nominal one; cycles and ratios are counted");
    } else if (rate.error > WANTED_CLOCK_ERROR) {
        note("event times give the clock only to within %.1f%%, so seconds and GB/s may all be off "
             "by that; cycles and ratios are not",
             200 * rate.error);
    }
    const size_t rejected = meter->launcher.rejected_times;
    if (rejected > 0) {
        note("warning: the runtime gave %zu negative event time%s; those launches were repeated",
             rejected, text_plural(rejected));
    }
}

static void advise_on_rows(const Meter *meter, const Trials *trials, const Table *table)
{
    const size_t partial = count_status(table, STATUS_PARTIAL);
    if (partial > 0 || table->rows.count < trials->count) {
        note("warning: the run stopped early%s; of %zu cases, %zu are partial and %zu have no row",
             meter_budget_is_spent(meter) ? " (raise --budget)" : "", trials->count, partial,
             trials->count - table->rows.count);
    }
    const size_t noisy = count_status(table, STATUS_NOISY);
    if (noisy > 0) {
        note("warning: %zu noisy row%s did not reach 0.5%%; stop other GPU work%s", noisy,
             text_plural(noisy), meter_budget_is_spent(meter) ? ", or raise --budget" : "");
    }
    const size_t implausible = count_flag(table, FLAG_IMPLAUSIBLE);
    if (implausible > 0) {
        note("warning: %zu implausible row%s, too slow for the pattern or not in step with the "
             "work, will get no verdict; stop other GPU work, and run again",
             implausible, text_plural(implausible));
    }
    const size_t above_peak = count_flag(table, FLAG_ABOVE_PEAK);
    if (above_peak > 0) {
        note("warning: %zu row%s above the physical peak, which casts doubt on every cycle count "
             "of this run; do not quote them",
             above_peak, text_plural(above_peak));
    }
}

void advise_on_run(const Meter *meter, const Trials *trials, const Table *table)
{
    name_busiest(table);
    if (count_flag(table, FLAG_ONE_SIDED) > 0) {
        note("an odd number of waves runs alone on one WGP and may reach only half its banks; for "
             "an even sweep, use --mode cu or --waves 2-32:2");
    }
    const uint32_t all_units = shape_units(&meter->device, &meter->machine);
    if (meter->units != 0 && meter->units < all_units) {
        note("warning: only %u of the %u %ss ran at the same time, so only those were used, and "
             "GB/s counts only those",
             meter->units, all_units, mode_unit_name(table->mode));
    }
    advise_on_clocks(meter, trials, table);
    advise_on_rows(meter, trials, table);
}
