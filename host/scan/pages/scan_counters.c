/* The prediction is never changed to suit a count. Where the two differ, the page says what could
 * explain that, the likeliest first. */
#include "scan/pages/scan_pages.h"

#include "base/page/screen.h"
#include "base/text.h"
#include "results/words/words.h"

#include <math.h>

enum { WIDEST_NAME = 40, MOST_EXPLAINED_IN_BRIEF = 2 };

static Value cycles_value(double cycles)
{
    return value_number(round(cycles * 1000) / 1000);
}

static const char *name_of(Arena *arena, const CountedLaunch *launch, size_t width)
{
    return kernel_title(arena, &(ScannedKernel){.title = launch->dispatches->name}, width);
}

static const char *inexact_reason(const ScannedKernel *kernel)
{
    const char *reason = "";
    LIST_EACH (site, &kernel->sites) {
        if (*site->reason.text != '\0' && (*reason == '\0' || site_is_unjudged(site))) {
            reason = site->reason.text;
        }
    }
    return reason;
}

static const char *difference_reason(Arena *arena, const CountedLaunch *launch)
{
    const Reading *readings = launch->dispatches->readings;
    const ScannedKernel *kernel = launch->kernel;
    const bool has_extra = readings[COUNTER_EXTRA].dispatches > 0;
    const Reading *reading = &readings[has_extra ? COUNTER_EXTRA : COUNTER_BUSY];
    const bool extra_differs = !counted_agrees(launch, COUNTER_EXTRA);
    const Counter first = extra_differs ? COUNTER_EXTRA : COUNTER_BUSY;
    const bool counted_less = launch->counted[first] < launch->predicted[first];
    Strings causes = {0};
    if (reading->least != reading->most) {
        strings_printf(arena, &causes, "its dispatches count from %.0f to %.0f", reading->least,
                       reading->most);
    }
    if (!extra_differs && !counted_less) {
        strings_add(arena, &causes, "cross-lane instructions are busy too, and are not predicted");
    }
    if (kernel != NULL && kernel->tally.verdicts[SITE_MISALIGNED] > 0) {
        strings_add(arena, &causes, "a misaligned access is busy for longer than its base");
    }
    if (counted_less && readings[COUNTER_WAVES].dispatches == 0) {
        strings_add(arena, &causes,
                    "only part of the chip may be counted, which SQ_WAVES would show");
    }
    bool is_assumed = false;
    LIST_EACH (site, &(kernel != NULL ? kernel : &(ScannedKernel){0})->sites) {
        is_assumed |= site_has_verdict(site) && site->evidence != EVIDENCE_COUNTER;
    }
    strings_add(arena, &causes,
                is_assumed ? "no counter has confirmed some of its lane groups" : "");
    strings_add(arena, &causes, kernel != NULL ? "other groups may do otherwise (--group)" : "");
    strings_add(arena, &causes, "the profile may be of another build, chip or launch");
    const char *text = "";
    LIST_EACH (cause, &causes) {
        text = text_join(arena, text, "; ", *cause);
    }
    return text;
}

static const char *reason_of(Arena *arena, const CountedLaunch *launch)
{
    switch (launch->agreement) {
    case AGREEMENT_DIFFERS:
        return difference_reason(arena, launch);
    case AGREEMENT_NOT_EXACT:
        return launch->is_ambiguous ? "several kernels or launches fit it, and they differ"
                                    : inexact_reason(launch->kernel);
    case AGREEMENT_NOT_SCANNED:
        return launch->namesakes == 0
                   ? "no scanned kernel has its name"
                   : arena_printf(arena,
                                  "its code, or the launch that was given, does not allow %zu "
                                  "groups of %u threads",
                                  (size_t)launch->dispatches->groups,
                                  launch->dispatches->group_threads);
    default:
        return "";
    }
}

#define COUNTED_COLUMNS(COLUMN)                                                                    \
    COLUMN("kernel", launch->symbol != NULL ? launch->symbol : launch->dispatches->name)           \
    COLUMN("groups", launch->dispatches->groups)                                                   \
    COLUMN("predicted_extra", cycles_value(launch->predicted[COUNTER_EXTRA]))                      \
    COLUMN("counted_extra", cycles_value(launch->counted[COUNTER_EXTRA]))                          \
    COLUMN("predicted_busy", cycles_value(launch->predicted[COUNTER_BUSY]))                        \
    COLUMN("counted_busy", cycles_value(launch->counted[COUNTER_BUSY]))                            \
    COLUMN("verdict", agreement_names[launch->agreement])                                          \
    COLUMN("threads", launch->dispatches->group_threads)                                           \
    COLUMN("counted_share", cycles_value(launch->counted_share))                                   \
    COLUMN("reason", reason_of(arena, launch))

/* Most kernels of a program have nothing to do with the LDS. */
static bool is_of_interest(const CountedLaunch *launch)
{
    return launch->kernel != NULL || launch->counted[COUNTER_EXTRA] > 0 ||
           launch->counted[COUNTER_BUSY] > 0 || (launch->namesakes > 0 && launch->launches == 0);
}

static Grid counted_table(Arena *arena, const Counted *counted, size_t most)
{
    Grid grid = GRID(arena, "verdict", "groups", "threads", "counted extra", "predicted",
                     "counted busy", "predicted", "kernel");
    LIST(const CountedLaunch *) shown = {0};
    LIST_EACH (launch, &counted->launches) {
        if (shown.count < most && is_of_interest(launch)) {
            GRID_ADD(arena, &grid, agreement_names[launch->agreement], launch->dispatches->groups,
                     launch->dispatches->group_threads);
            for (Counter counter = COUNTER_EXTRA; counter <= COUNTER_BUSY; counter++) {
                GRID_ADD(arena, &grid, value_number(round(launch->counted[counter] * 10) / 10),
                         value_number(
                             isnan(launch->counted[counter]) ? NAN : launch->predicted[counter]));
            }
            GRID_ADD(arena, &grid, "");
            LIST_PUSH(arena, &shown, launch);
        }
    }
    const size_t width = grid_width_left(&grid);
    for (size_t row = 0; row < shown.count; row++) {
        grid_last_field(&grid, row)->text = name_of(arena, shown.items[row], width);
    }
    return grid;
}

static Strings counted_notes(Arena *arena, const ScanReport *report)
{
    const Counted *counted = report->counted;
    Strings notes = {0};
    strings_printf(arena, &notes, "Launches in the profile: %s.",
                   words_counts(arena, counted->counts, agreement_names, AGREEMENTS));
    size_t in_part = 0;
    Map seen = {0};
    LIST_EACH (launch, &counted->launches) {
        in_part += launch->counted_share < 1;
        if (launch->agreement == AGREEMENT_AGREES || launch->namesakes == 0 ||
            (report->is_brief && notes.count > MOST_EXPLAINED_IN_BRIEF)) {
            continue;
        }
        const char *text =
            arena_printf(arena, "%s %s: %s.", name_of(arena, launch, WIDEST_NAME),
                         launch->agreement == AGREEMENT_DIFFERS     ? "differs"
                         : launch->agreement == AGREEMENT_NOT_EXACT ? "is not exact"
                                                                    : "was not scanned",
                         reason_of(arena, launch));
        if (map_add(arena, &seen, text)) {
            LIST_PUSH(arena, &notes, text);
        }
    }
    if (in_part > 0) {
        strings_printf(arena, &notes,
                       "In %zu of them SQ_WAVES shows that only some groups were counted, and the "
                       "counts are divided among those.",
                       in_part);
    }
    strings_add(arena, &notes, report->accesses);
    return notes;
}

void render_counted(Page *page, const ScanReport *report)
{
    Arena *arena = page->arena;
    if (page_is_data(page)) {
        Grid grid = GRID_OF(arena, COUNTED_COLUMNS);
        LIST_EACH (launch, &report->counted->launches) {
            GRID_ROW(arena, &grid, COUNTED_COLUMNS);
        }
        page_grid(page, &grid);
        return;
    }
    const char *heading = "Cycles of one work-group, as counted by the profiler and as predicted. "
                          "Busy is base plus extra.";
    const Strings notes = counted_notes(arena, report);
    const Grid grid = counted_table(
        arena, report->counted, report->is_brief ? screen_rows_left(heading, &notes) : SIZE_MAX);
    page_paragraph(page, heading);
    page_grid(page, &grid);
    page_list(page, &notes);
}

const char *counted_share_text(Arena *arena, const Counted *counted, const Warning *warning)
{
    const CountedLaunch *launch = counted != NULL ? counted_find(counted, warning->kernel) : NULL;
    if (launch == NULL || launch->agreement != AGREEMENT_AGREES || warning->extra_cycles == 0 ||
        isnan(launch->counted[COUNTER_EXTRA])) {
        return "";
    }
    const Reading *reading = &launch->dispatches->readings[COUNTER_EXTRA];
    return arena_printf(
        arena,
        "That explains %.3g%% of the %.0f conflict cycles that the profiler counted in a dispatch.",
        100 * (double)warning->extra_cycles / launch->predicted[COUNTER_EXTRA],
        reading->total / (double)reading->dispatches);
}
