/* The summary is a heading, a table of the worst, the count of each verdict, and each caveat that
 * applies. The prose is worded first, and the table gets the lines that are left. */
#include "render/scan_pages.h"

#include "base/text.h"
#include "page/screen.h"
#include "words/words.h"

#include <string.h>

enum { MOST_TABLE_ROWS = 10, MOST_TARGETS_IN_HEADING = 3, WIDEST_FILE = 24 };

/* What the summary counts beyond the scan's tally. */
typedef struct {
    Strings targets;
    /* Kernels. */
    size_t faulty;
    size_t inexact;
    size_t cut_short;
    size_t block_assumed;
    size_t without_lines;
    /* Instructions. */
    size_t doubts[DOUBT_KINDS];         /* of those with no verdict */
    size_t evidence[EVIDENCE_NONE + 1]; /* of those with one */
    const char *inexact_reason;         /* the first; NULL if none is given */
} ScanCensus;

static ScanCensus take_census(Arena *arena, const Scan *scan)
{
    ScanCensus census = {0};
    LIST_EACH (kernel, &scan->kernels) {
        strings_add(arena, &census.targets, kernel->machine.target.name);
        census.faulty += kernel->tally.faulty > 0;
        census.inexact += !kernel->is_exact && kernel->tally.judged > 0;
        census.cut_short += kernel->hit_limit;
        census.block_assumed += kernel->block.origin == BLOCK_ASSUMED;
        census.without_lines += !kernel->has_lines;
        LIST_EACH (site, &kernel->sites) {
            census.doubts[site->reason.kind] += site->standing == STANDING_UNKNOWN;
            census.evidence[site->evidence] += site_has_verdict(site);
            if (census.inexact_reason == NULL && !site->is_exact && *site->reason.text != '\0') {
                census.inexact_reason = site->reason.text;
            }
        }
    }
    return census;
}

/* A sentence that is true of `count` kernels, and says of how many if there are several in all.
 * Empty if it is true of none. */
static const char *of_kernels(Arena *arena, const Scan *scan, size_t count, const char *claim,
                              const char *ending)
{
    if (count == 0) {
        return "";
    }
    if (scan->kernels.count > 1) {
        claim = arena_printf(arena, "%s in %zu kernel%s", claim, count, text_plural(count));
    }
    return arena_printf(arena, "%s%s.", claim, ending);
}

const char *kernel_totals_text(Arena *arena, const ScannedKernel *kernel)
{
    const ScanTally *tally = &kernel->tally;
    if (tally->judged == 0) {
        return "nothing was judged";
    }
    const char *text = cycles_text(arena, tally->extra_cycles, tally->base_cycles);
    text = text_join(arena, text, ", ", kernel->is_exact ? "" : "not exact");
    text = words_with_count(arena, text, tally->standings[STANDING_MISALIGNED], "misaligned");
    return words_with_count(arena, text, tally->unjudged, "not judged");
}

static const char *heading_text(Arena *arena, const Scan *scan, const ScanCensus *census)
{
    enum { WIDEST_NAME = 60 };
    const ScannedKernel *first = scan->kernels.items;
    if (scan->kernels.count == 1) {
        return arena_printf(arena, "Summary, predicted for one work-group of %s (%s): %s.",
                            kernel_title(arena, first, WIDEST_NAME),
                            kernel_launch_text(arena, first), kernel_totals_text(arena, first));
    }
    const size_t count = census->targets.count;
    return arena_printf(arena,
                        "Summary, predicted for one work-group of each kernel on %s: a conflict or "
                        "a misalignment was found in %zu of the %zu kernels that use the LDS.",
                        count > MOST_TARGETS_IN_HEADING
                            ? arena_printf(arena, "%zu targets", count)
                            : words_list(arena, &census->targets, count),
                        census->faulty, scan->kernels.count);
}

static const char *verdicts_text(Arena *arena, const ScanTally *tally)
{
    static const char *const words[STANDINGS] = {
        [STANDING_MISALIGNED] = "misaligned", [STANDING_CONFLICT] = "with a conflict",
        [STANDING_SERIAL] = "serial",         [STANDING_UNKNOWN] = "not judged",
        [STANDING_CLEAN] = "clean",           [STANDING_UNREACHED] = "unreached (try --group)"};
    return arena_printf(arena, "%zu LDS instruction%s: %s.", tally->sites,
                        text_plural(tally->sites),
                        words_counts(arena, tally->standings, words, STANDINGS));
}

static const char *unjudged_text(Arena *arena, const ScanTally *tally, const ScanCensus *census)
{
    static const char *const words[DOUBT_KINDS] = {[DOUBT_NONE] = "for other",
                                                   [DOUBT_LOADED] = "for loaded data",
                                                   [DOUBT_ARGUMENT] = "for an argument (--arg)",
                                                   [DOUBT_BLOCK_SHAPE] = "for the shape (--block)",
                                                   [DOUBT_LAUNCH] = "for the launch",
                                                   [DOUBT_OPCODE] = "for an opcode",
                                                   [DOUBT_UNSET] = "for an unset register",
                                                   [DOUBT_CALL] = "for a call",
                                                   [DOUBT_LIMIT] = "for a limit",
                                                   [DOUBT_LAYOUT] = "for lane groups (--banks)"};
    const char *list = words_counts(arena, census->doubts, words, DOUBT_KINDS);
    list = words_with_count(arena, list, tally->unjudged - tally->standings[STANDING_UNKNOWN],
                            "of the faulty ones on some visits");
    return *list != '\0' ? arena_printf(arena, "Not judged: %s.", list) : "";
}

static const char *inexact_text(Arena *arena, const Scan *scan, const ScanCensus *census)
{
    const char *reason = scan->kernels.count == 1 && census->inexact_reason != NULL
                             ? census->inexact_reason
                             : "a branch, a lane mask or an address is unknown";
    return of_kernels(arena, scan, census->inexact, "Cycles are not exact",
                      arena_printf(arena, ": %s", reason));
}

static const char *limit_text(Arena *arena, const Scan *scan, const ScanCensus *census)
{
    return of_kernels(arena, scan, census->cut_short, "A limit cut the run short", "");
}

static const char *block_text(Arena *arena, const Scan *scan, const ScanCensus *census)
{
    return of_kernels(arena, scan, census->block_assumed, "The largest block allowed was assumed",
                      "; give the real one with --block");
}

static const char *baseline_text(Arena *arena, const Baseline *baseline)
{
    static const char *const words[CHANGES] = {[CHANGE_WORSE] = "worse",
                                               [CHANGE_UNSURE] = "in doubt",
                                               [CHANGE_BETTER] = "better",
                                               [CHANGE_NONE] = "unchanged"};
    const char *list = words_counts(arena, baseline->counts, words, CHANGES);
    const size_t added = baseline->changes.count - baseline->paired;
    return arena_printf(arena, "Kernels against the baseline: %s.%s", list,
                        added > 0 ? arena_printf(arena, " It lacks %zu of them.", added) : "");
}

static const char *no_lds_text(Arena *arena, const Scan *scan)
{
    return arena_printf(arena, "No LDS instruction in the %zu kernel%s scanned.", scan->matched,
                        text_plural(scan->matched));
}

Strings scan_assumptions(Arena *arena, const Scan *scan)
{
    const ScanCensus census = take_census(arena, scan);
    const size_t unreached = scan->tally.standings[STANDING_UNREACHED];
    Strings texts = {0};
    strings_add(arena, &texts, scan->kernels.count == 0 ? no_lds_text(arena, scan) : "");
    strings_add(arena, &texts, block_text(arena, scan, &census));
    if (unreached > 0) {
        strings_add(
            arena, &texts,
            arena_printf(arena,
                         "This group never reaches %zu LDS instruction%s; --group runs another.",
                         unreached, text_plural(unreached)));
    }
    strings_add(arena, &texts, limit_text(arena, scan, &census));
    return texts;
}

static Strings caveats(Arena *arena, const Scan *scan, const ScanCensus *census,
                       const Baseline *baseline)
{
    const ScanTally *tally = &scan->tally;
    Strings texts = {0};
    strings_add(arena, &texts, baseline != NULL ? baseline_text(arena, baseline) : "");
    strings_add(arena, &texts, verdicts_text(arena, tally));
    strings_add(arena, &texts, unjudged_text(arena, tally, census));
    if (tally->outside > 0) {
        strings_add(arena, &texts,
                    arena_printf(arena,
                                 "Outside the kernel's LDS, unless the launch adds some: %zu.",
                                 tally->outside));
    }
    strings_add(arena, &texts, block_text(arena, scan, census));
    strings_add(
        arena, &texts,
        text_join(arena, inexact_text(arena, scan, census), " ", limit_text(arena, scan, census)));
    const char *evidence = words_counts(arena, census->evidence, evidence_names, EVIDENCE_NONE);
    if (*evidence != '\0') {
        strings_add(arena, &texts,
                    arena_printf(
                        arena, "Cycles are the banks', not run time. Evidence for lane groups: %s.",
                        evidence));
    }
    if (census->without_lines > 0) {
        strings_add(arena, &texts,
                    "For source lines in place of addresses, compile with -gline-tables-only.");
    }
    if (tally->extra_cycles > 0) {
        strings_add(arena, &texts, "--suggest looks for a padding or a swizzle.");
    }
    return texts;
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
            widest = MAX(widest, width);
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
static Grid kernels_table(Arena *arena, const Scan *scan, const Baseline *baseline,
                          bool names_targets, size_t most)
{
    Grid grid = GRID(arena, "extra", "before", "base", "ways", "misaligned", "unjudged", "exact",
                     "target", "file", "kernel");
    const bool names_files = scan->kernels.items[0].place.file !=
                             scan->kernels.items[scan->kernels.count - 1].place.file;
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
    return (size_t)MIN(MAX(left, 0), MOST_TABLE_ROWS);
}

void render_scan_summary(Page *page, const Scan *scan, const Baseline *baseline)
{
    Arena *arena = page->arena;
    if (scan->kernels.count == 0) {
        page_paragraph(page, no_lds_text(arena, scan));
        return;
    }
    const ScanCensus census = take_census(arena, scan);
    const char *heading = heading_text(arena, scan, &census);
    const Strings notes = caveats(arena, scan, &census, baseline);
    const size_t rows = rows_that_fit(heading, &notes);
    const Grid grid = scan->kernels.count == 1 && baseline == NULL
                          ? lines_table(arena, scan->kernels.items, rows)
                          : kernels_table(arena, scan, baseline, census.targets.count > 1, rows);
    page_paragraph(page, heading);
    page_grid(page, &grid);
    page_list(page, &notes);
}
