#include "cli/advice.h"

#include "base/text.h"

#include <string.h>

typedef struct {
    size_t noisy;
    size_t partial;
    size_t above_peak;
    bool drifted;
    bool sagged;
    bool nominal;
    bool one_sided;
    const Row *busiest;
} Survey;

static Survey survey_rows(const Table *table)
{
    Survey survey = {0};
    LIST_EACH (item, &table->rows) {
        const Row *row = *item;
        survey.noisy += row->status == STATUS_NOISY;
        survey.partial += row->status == STATUS_PARTIAL;
        survey.above_peak += strstr(row->flags, FLAG_ABOVE_PEAK) != NULL;
        survey.drifted |= strstr(row->flags, FLAG_DRIFT) != NULL;
        survey.sagged |= strstr(row->flags, FLAG_CLOCK_SAG) != NULL;
        survey.one_sided |= strstr(row->flags, FLAG_ONE_SIDED) != NULL;
        survey.nominal |= text_equal(row->clock_source, CLOCK_NOMINAL);
        if (row->peak_share > (survey.busiest != NULL ? survey.busiest->peak_share : 0)) {
            survey.busiest = row;
        }
    }
    return survey;
}

void advise_on_run(const Rig *rig, const Table *table)
{
    const Survey survey = survey_rows(table);
    if (survey.busiest != NULL) {
        note("best use of the LDS%s: %s aligned by %u, at %.0f B/clock per %s, %.0f%% of the peak",
             table->source == SOURCE_SIMULATED ? " (simulated)" : "", survey.busiest->label,
             survey.busiest->axes.align, survey.busiest->bytes_per_clock,
             mode_unit_name(table->mode), 100 * survey.busiest->peak_share);
    }
    if (survey.nominal) {
        note("no usable cycle counter here, so the nominal clock of %.0f MHz stood in for it",
             rig->device.nominal_mhz);
    }
    if (survey.one_sided) {
        note("an odd number of waves runs alone on one WGP and may reach only half its banks; for "
             "an even sweep, use --mode cu or --waves 2-32:2");
    }
    const uint32_t all_units = shape_units(&rig->device, &rig->machine);
    if (rig->units < all_units) {
        note("warning: only %u of the %u %ss ran at the same time, so only those were used, and "
             "GB/s counts only those",
             rig->units, all_units, mode_unit_name(table->mode));
    }
    if (survey.partial > 0 || table->rows.count < rig->trials.count) {
        note("warning: the run stopped early; of %zu cases, %zu are partial and %zu have no row",
             rig->trials.count, survey.partial, rig->trials.count - table->rows.count);
    }
    if (survey.noisy > 0) {
        note("warning: %zu noisy row%s did not reach 0.5%%; stop other GPU work, or raise --budget",
             survey.noisy, text_plural(survey.noisy));
    }
    if (survey.drifted || survey.sagged) {
        note("warning: %s during the run. Ratios suffer less than times; for steady times, pin the "
             "clock (rocm-smi --setperflevel high) and run again",
             survey.sagged ? "the clock sagged" : "the control case drifted");
    }
    if (survey.above_peak > 0) {
        note("warning: %zu row%s above the physical peak%s; do not quote them", survey.above_peak,
             text_plural(survey.above_peak),
             survey.nominal ? ", unless the real clock beat the nominal one" : "");
    }
    if (rig->launcher.rejected_times > 0) {
        note("warning: the runtime gave %zu negative or zero event time%s; those launches were "
             "repeated",
             rig->launcher.rejected_times, text_plural(rig->launcher.rejected_times));
    }
}
