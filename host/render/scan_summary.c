/* The summary is a heading, a table of the worst, the count of each verdict, and each caveat that
 * applies. The prose is worded first, and the table gets the lines that are left. */
#include "render/scan_summary.h"

#include "base/text.h"
#include "render/summary.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_TABLE_ROWS = 10, MOST_TARGETS_IN_HEADING = 3, WIDEST_FILE = 24 };

/* Adds such as "3 clean" to a list, unless the count is 0. */
static const char *and_count(Arena *arena, const char *list, size_t count, const char *words)
{
    return count == 0 ? list
                      : text_join(arena, list, ", ", arena_printf(arena, "%zu %s", count, words));
}

/* Such as " in 3 kernels"; nothing if there is only one to speak of. */
static const char *in_kernels(Arena *arena, const Scan *scan, size_t count)
{
    return scan->kernels.count > 1
               ? arena_printf(arena, " in %zu kernel%s", count, text_plural(count))
               : "";
}

const char *kernel_totals_text(Arena *arena, const ScannedKernel *kernel)
{
    const ScanTally *tally = &kernel->tally;
    if (tally->judged == 0) {
        return "nothing was judged";
    }
    const char *text = cycles_text(arena, tally->extra_cycles, tally->base_cycles);
    text = text_join(arena, text, ", ", kernel->is_exact ? "" : "not exact");
    text = and_count(arena, text, tally->standings[STANDING_MISALIGNED], "misaligned");
    return and_count(arena, text, tally->unjudged, "not judged");
}

static Strings targets_of(Arena *arena, const Scan *scan)
{
    Strings targets = {0};
    LIST_EACH (kernel, &scan->kernels) {
        if (!strings_hold(&targets, kernel->machine.target.name)) {
            LIST_PUSH(arena, &targets, kernel->machine.target.name);
        }
    }
    return targets;
}

static const char *heading_text(Arena *arena, const Scan *scan)
{
    enum { WIDEST_NAME = 60 };
    const ScannedKernel *first = scan->kernels.items;
    if (scan->kernels.count == 1) {
        return arena_printf(arena, "Summary, predicted for one work-group of %s (%s): %s.",
                            kernel_title(arena, first, WIDEST_NAME),
                            kernel_launch_text(arena, first), kernel_totals_text(arena, first));
    }
    size_t faulty = 0;
    LIST_EACH (kernel, &scan->kernels) {
        const size_t *counts = kernel->tally.standings;
        faulty += counts[STANDING_MISALIGNED] + counts[STANDING_CONFLICT] > 0;
    }
    Strings targets = targets_of(arena, scan);
    const size_t count = targets.count;
    LIST_PUSH(arena, &targets, NULL);
    return arena_printf(arena,
                        "Summary, predicted for one work-group of each kernel on %s: a conflict or "
                        "a misalignment was found in %zu of the %zu kernels that use the LDS.",
                        count > MOST_TARGETS_IN_HEADING ? arena_printf(arena, "%zu targets", count)
                                                        : text_list(arena, targets.items),
                        faulty, scan->kernels.count);
}

static const char *verdicts_text(Arena *arena, const ScanTally *tally)
{
    static const char *const words[STANDINGS] = {
        [STANDING_MISALIGNED] = "misaligned", [STANDING_CONFLICT] = "with a conflict",
        [STANDING_SERIAL] = "serial",         [STANDING_UNKNOWN] = "not judged",
        [STANDING_CLEAN] = "clean",           [STANDING_UNREACHED] = "unreached (try --group)"};
    const char *list = "";
    for (size_t standing = 0; standing < STANDINGS; standing++) {
        list = and_count(arena, list, tally->standings[standing], words[standing]);
    }
    const size_t count = tally->sites;
    return arena_printf(arena, "%zu LDS instruction%s: %s.", count, text_plural(count), list);
}

static const char *unjudged_text(Arena *arena, const Scan *scan)
{
    static const char *const causes[DOUBT_KINDS] = {[DOUBT_NONE] = "other",
                                                    [DOUBT_LOADED] = "loaded data",
                                                    [DOUBT_ARGUMENT] = "an argument (--arg)",
                                                    [DOUBT_BLOCK_SHAPE] = "the shape (--block)",
                                                    [DOUBT_LAUNCH] = "the launch",
                                                    [DOUBT_OPCODE] = "an opcode",
                                                    [DOUBT_UNSET] = "an unset register",
                                                    [DOUBT_CALL] = "a call",
                                                    [DOUBT_LIMIT] = "a limit",
                                                    [DOUBT_LAYOUT] = "lane groups (--banks)"};
    size_t counts[DOUBT_KINDS] = {0};
    LIST_EACH (kernel, &scan->kernels) {
        LIST_EACH (site, &kernel->sites) {
            counts[site->reason.kind] += site->standing == STANDING_UNKNOWN;
        }
    }
    const char *list = "";
    for (size_t kind = 0; kind < DOUBT_KINDS; kind++) {
        list = and_count(arena, list, counts[kind], arena_printf(arena, "for %s", causes[kind]));
    }
    list = and_count(arena, list, scan->tally.unjudged - scan->tally.standings[STANDING_UNKNOWN],
                     "of the faulty ones on some visits");
    return *list != '\0' ? arena_printf(arena, "Not judged: %s.", list) : "";
}

static const char *inexact_text(Arena *arena, const Scan *scan)
{
    size_t inexact = 0;
    const char *reason = "";
    LIST_EACH (kernel, &scan->kernels) {
        inexact += !kernel->is_exact && kernel->tally.judged > 0;
        LIST_EACH (site, &kernel->sites) {
            reason = *reason == '\0' && !site->is_exact ? site->reason.text : reason;
        }
    }
    if (scan->kernels.count > 1 || *reason == '\0') {
        reason = "a branch, a lane mask or an address is unknown";
    }
    return inexact == 0 ? ""
                        : arena_printf(arena, "Cycles are not exact%s: %s.",
                                       in_kernels(arena, scan, inexact), reason);
}

static const char *limit_text(Arena *arena, const Scan *scan)
{
    size_t cut_short = 0;
    LIST_EACH (kernel, &scan->kernels) {
        cut_short += kernel->hit_limit;
    }
    return cut_short == 0 ? ""
                          : arena_printf(arena, "A limit cut the run short%s.",
                                         in_kernels(arena, scan, cut_short));
}

static const char *unreached_text(Arena *arena, const ScanTally *tally)
{
    const size_t count = tally->standings[STANDING_UNREACHED];
    return count == 0
               ? ""
               : arena_printf(
                     arena, "This group never reaches %zu LDS instruction%s; --group runs another.",
                     count, text_plural(count));
}

static const char *evidence_text(Arena *arena, const Scan *scan)
{
    size_t counts[EVIDENCE_NONE + 1] = {0};
    LIST_EACH (kernel, &scan->kernels) {
        LIST_EACH (site, &kernel->sites) {
            counts[site->evidence] +=
                site->standing != STANDING_UNKNOWN && site->standing != STANDING_UNREACHED;
        }
    }
    const char *list = "";
    for (size_t evidence = 0; evidence < EVIDENCE_NONE; evidence++) {
        list = and_count(arena, list, counts[evidence], evidence_names[evidence]);
    }
    return *list != '\0'
               ? arena_printf(arena,
                              "Cycles are the banks', not run time. Evidence for lane groups: %s.",
                              list)
               : "";
}

static const char *outside_text(Arena *arena, const ScanTally *tally)
{
    return tally->outside == 0
               ? ""
               : arena_printf(arena, "Outside the kernel's LDS, unless the launch adds some: %zu.",
                              tally->outside);
}

static const char *block_text(Arena *arena, const Scan *scan)
{
    size_t assumed = 0;
    LIST_EACH (kernel, &scan->kernels) {
        assumed += kernel->block.origin == BLOCK_ASSUMED;
    }
    return assumed == 0 ? ""
                        : arena_printf(arena,
                                       "The largest block allowed was assumed%s; give the real one "
                                       "with --block.",
                                       in_kernels(arena, scan, assumed));
}

static const char *lines_text(const Scan *scan)
{
    LIST_EACH (kernel, &scan->kernels) {
        if (!kernel->has_lines) {
            return "For source lines in place of addresses, compile with -gline-tables-only.";
        }
    }
    return "";
}

static const char *baseline_text(Arena *arena, const Baseline *baseline)
{
    static const char *const words[CHANGES] = {[CHANGE_WORSE] = "worse",
                                               [CHANGE_UNSURE] = "in doubt",
                                               [CHANGE_BETTER] = "better",
                                               [CHANGE_NONE] = "unchanged"};
    const char *list = "";
    for (size_t kind = 0; kind < CHANGES; kind++) {
        list = and_count(arena, list, baseline->counts[kind], words[kind]);
    }
    const size_t added = baseline->changes.count - baseline->paired;
    return arena_printf(arena, "Kernels against the baseline: %s.%s", list,
                        added > 0 ? arena_printf(arena, " It lacks %zu of them.", added) : "");
}

static Strings without_empty(Arena *arena, const char *const *texts, size_t count)
{
    Strings kept = {0};
    for (size_t index = 0; index < count; index++) {
        if (*texts[index] != '\0') {
            LIST_PUSH(arena, &kept, texts[index]);
        }
    }
    return kept;
}

static const char *no_lds_text(Arena *arena, const Scan *scan)
{
    return arena_printf(arena, "No LDS instruction in the %zu kernel%s scanned.", scan->matched,
                        text_plural(scan->matched));
}

Strings scan_assumptions(Arena *arena, const Scan *scan)
{
    const char *texts[] = {scan->kernels.count == 0 ? no_lds_text(arena, scan) : "",
                           block_text(arena, scan), unreached_text(arena, &scan->tally),
                           limit_text(arena, scan)};
    return without_empty(arena, texts, COUNT_OF(texts));
}

static Strings caveats(Arena *arena, const Scan *scan, const Baseline *baseline)
{
    const char *texts[] = {
        baseline != NULL ? baseline_text(arena, baseline) : "",
        verdicts_text(arena, &scan->tally),
        unjudged_text(arena, scan),
        outside_text(arena, &scan->tally),
        block_text(arena, scan),
        text_join(arena, inexact_text(arena, scan), " ", limit_text(arena, scan)),
        evidence_text(arena, scan),
        lines_text(scan),
        scan->tally.extra_cycles > 0 ? "--suggest looks for a padding or a swizzle." : ""};
    return without_empty(arena, texts, COUNT_OF(texts));
}

/* What a table's last column may take, after its others and the two spaces that follow each. */
static size_t width_left(const Grid *grid)
{
    size_t used = 0;
    for (size_t column = 0; column + 1 < grid->columns; column++) {
        size_t widest = 0;
        bool is_shown = false;
        for (size_t at = column; at < grid->fields.count; at += grid->columns) {
            const size_t width = strlen(grid->fields.items[at].text);
            widest = width > widest ? width : widest;
            is_shown |= at >= grid->columns && width > 0;
        }
        used += is_shown ? widest + 2 : 0;
    }
    enum { NARROWEST = 12 };
    return used + NARROWEST < USUAL_PAGE_WIDTH ? USUAL_PAGE_WIDTH - used : NARROWEST;
}

static Field *last_field(const Grid *grid, size_t row)
{
    return &grid->fields.items[(row + 2) * grid->columns - 1];
}

static Grid lines_table(Arena *arena, const ScannedKernel *kernel, size_t most)
{
    Grid grid = GRID(arena, "verdict", "ways", "extra", "base", "copies", "instruction", "where");
    const Warnings warnings = kernel_warnings(arena, kernel);
    Strings places = {0};
    LIST_EACH (warning, &warnings) {
        const Site *site = warning->worst;
        if (places.count < most && (site->standing < STANDING_CLEAN || site->is_outside)) {
            const bool is_conflict = site->standing == STANDING_CONFLICT;
            GRID_ADD(arena, &grid, site->is_outside ? "outside" : standing_names[site->standing],
                     value_known(is_conflict ? site->ways : 0),
                     is_conflict ? value_whole(warning->extra_cycles) : value_unknown(),
                     site->standing != STANDING_UNKNOWN ? value_whole(warning->base_cycles)
                                                        : value_unknown(),
                     warning->copies, site->mnemonic, "");
            LIST_PUSH(arena, &places, warning_place(arena, warning));
        }
    }
    const size_t width = width_left(&grid);
    for (size_t row = 0; row < places.count; row++) {
        last_field(&grid, row)->text = text_elided(arena, places.items[row], width, 0);
    }
    return grid;
}

/* With a baseline, only the kernels that fall short of it. */
static Grid kernels_table(Arena *arena, const Scan *scan, const Baseline *baseline, size_t most)
{
    Grid grid = GRID(arena, "extra", "before", "base", "ways", "misaligned", "unjudged", "exact",
                     "target", "file", "kernel");
    const bool names_files = scan->kernels.items[0].place.file !=
                             scan->kernels.items[scan->kernels.count - 1].place.file;
    const bool names_targets = targets_of(arena, scan).count > 1;
    const KernelRanking ranking = kernels_by_gravity(arena, scan);
    KernelRanking shown = {0};
    for (size_t index = 0; index < ranking.count && shown.count < most; index++) {
        const ScannedKernel *kernel = ranking.items[index];
        const ScanTally *tally = &kernel->tally;
        const size_t misaligned = tally->standings[STANDING_MISALIGNED];
        const KernelChange *change =
            baseline != NULL ? &baseline->changes.items[kernel - scan->kernels.items] : NULL;
        if (change != NULL ? change->kind > CHANGE_UNSURE
                           : tally->extra_cycles + misaligned + tally->unjudged == 0) {
            continue;
        }
        const bool has_cycles = tally->judged > 0;
        GRID_ADD(arena, &grid, has_cycles ? value_whole(tally->extra_cycles) : value_unknown(),
                 change != NULL && change->before != NULL
                     ? value_whole(change->before->tally.extra_cycles)
                     : value_unknown(),
                 has_cycles ? value_whole(tally->base_cycles) : value_unknown(),
                 value_known(tally->ways), value_known((double)misaligned),
                 value_known((double)tally->unjudged), kernel->is_exact ? "yes" : "no",
                 names_targets ? kernel->machine.target.name : "",
                 names_files ? text_elided(arena, kernel->file, WIDEST_FILE, 0) : "", "");
        LIST_PUSH(arena, &shown, kernel);
    }
    const size_t width = width_left(&grid);
    for (size_t row = 0; row < shown.count; row++) {
        last_field(&grid, row)->text = kernel_title(arena, shown.items[row], width);
    }
    return grid;
}

static size_t rows_that_fit(const char *heading, const Strings *notes)
{
    TrialPage trial;
    Page *page = trial_page_open(&trial);
    page_paragraph(page, heading);
    page_list(page, notes);
    const int left = trial_page_close(&trial) - 2; /* for the table's header and an empty line */
    if (left < 0) {
        return 0;
    }
    return left < MOST_TABLE_ROWS ? (size_t)left : MOST_TABLE_ROWS;
}

void render_scan_summary(Page *page, const Scan *scan, const Baseline *baseline)
{
    Arena *arena = page->arena;
    if (scan->kernels.count == 0) {
        page_paragraph(page, no_lds_text(arena, scan));
        return;
    }
    const char *heading = heading_text(arena, scan);
    const Strings notes = caveats(arena, scan, baseline);
    const size_t rows = rows_that_fit(heading, &notes);
    const Grid grid = scan->kernels.count == 1 && baseline == NULL
                          ? lines_table(arena, scan->kernels.items, rows)
                          : kernels_table(arena, scan, baseline, rows);
    page_paragraph(page, heading);
    page_grid(page, &grid);
    page_list(page, &notes);
}
