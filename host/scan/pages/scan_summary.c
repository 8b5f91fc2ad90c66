/* The summary is a heading, a table of the worst, the count of each verdict, and each caveat that
 * applies. The prose is worded first, and the table gets the lines that are left. */
#include "scan/pages/scan_pages.h"

#include "base/limits.h"
#include "base/page/screen.h"
#include "base/text.h"
#include "results/words/words.h"

#include <string.h>

enum { MOST_TABLE_ROWS = 10, MOST_TARGETS_IN_HEADING = 3 };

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
    size_t unreached_by_group;          /* of a kernel of which only one group was judged */
    size_t reasons[REASON_KINDS];       /* of those with no verdict */
    size_t evidence[EVIDENCE_NONE + 1]; /* of those with one */
    const char *inexact_reason;         /* the first; NULL if none is given */
} ScanCensus;

/* A kernel that sets no bound on its block is seldom launched with the largest. One that sets a
 * bound, as Triton's do, and never reads its size, was written for just that. */
static bool needs_block(const ScannedKernel *kernel)
{
    return kernel->block.origin == BLOCK_ASSUMED &&
           (kernel->block_matters || kernel->block.size[0] == LIMIT_BLOCK_THREADS);
}

static ScanCensus take_census(Arena *arena, const Scan *scan)
{
    ScanCensus census = {0};
    LIST_EACH (kernel, &scan->kernels) {
        strings_add(arena, &census.targets, kernel->machine.target.name);
        census.faulty += kernel->tally.faulty > 0;
        census.inexact += !kernel->is_exact && kernel->tally.judged > 0;
        census.cut_short += kernel->hit_limit;
        census.block_assumed += needs_block(kernel);
        census.unreached_by_group +=
            kernel->launch->has_group ? kernel->tally.verdicts[SITE_UNREACHED] : 0;
        census.without_lines += !kernel->has_lines;
        LIST_EACH (site, &kernel->sites) {
            census.reasons[site->reason.kind] += site->verdict == SITE_UNKNOWN;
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
        return tally->unjudged > 0 ? "nothing was judged" : "no LDS instruction is reached";
    }
    const char *text = cycles_text(arena, tally->extra_cycles, tally->base_cycles);
    if (scan_tally_is_priced(tally)) {
        text = arena_printf(arena, "%.0f LDS cycles, %s", tally->lds_cycles, text);
    }
    text = text_join(arena, text, ", ", kernel->is_exact ? "" : "not exact");
    text = words_with_count(arena, text, tally->verdicts[SITE_MISALIGNED], "misaligned");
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
    static const char *const words[SITE_VERDICTS] = {
        [SITE_MISALIGNED] = "misaligned", [SITE_CONFLICT] = "with a conflict",
        [SITE_SERIAL] = "serial",         [SITE_UNKNOWN] = "not judged",
        [SITE_CLEAN] = "clean",           [SITE_UNREACHED] = "unreached"};
    if (tally->sites == 0) {
        return "No LDS instruction is left.";
    }
    const char *remarks = words_with_count(arena, "", tally->uncertain, "not certain");
    remarks = words_with_count(arena, remarks, tally->free, "at no cost");
    return arena_printf(arena, "%s: %s.%s", text_counted(arena, tally->sites, "LDS instruction"),
                        words_counts(arena, tally->verdicts, words, SITE_VERDICTS),
                        *remarks != '\0' ? arena_printf(arena, " Of the findings, %s.", remarks)
                                         : "");
}

static const char *unjudged_text(Arena *arena, const ScanTally *tally, const ScanCensus *census)
{
    static const char *const words[REASON_KINDS] = {[REASON_NONE] = "for other",
                                                    [REASON_LOADED] = "for loaded data",
                                                    [REASON_ARGUMENT] = "for an argument (--arg)",
                                                    [REASON_GROUP] = "for the group (--group)",
                                                    [REASON_BLOCK_SHAPE] =
                                                        "for the shape (--block)",
                                                    [REASON_LAUNCH] = "for the launch",
                                                    [REASON_OPCODE] = "for an opcode",
                                                    [REASON_UNSET] = "for an unset register",
                                                    [REASON_CALL] = "for a call",
                                                    [REASON_LIMIT] = "for a limit",
                                                    [REASON_LAYOUT] = "for lane groups (--banks)"};
    const char *list = words_counts(arena, census->reasons, words, REASON_KINDS);
    list = words_with_count(arena, list, tally->unjudged - tally->verdicts[SITE_UNKNOWN],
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

/* Over the kernels that were compared, and have a price in both builds. */
static const char *baseline_totals_text(Arena *arena, const Baseline *baseline)
{
    double before = 0;
    double after = 0;
    size_t count = 0;
    LIST_EACH (each, &baseline->changes) {
        if (each->change.kind != BUILD_NOT_COMPARED && each->before != NULL &&
            each->after != NULL && scan_tally_is_priced(&each->before->tally) &&
            scan_tally_is_priced(&each->after->tally)) {
            before += each->before->tally.lds_cycles;
            after += each->after->tally.lds_cycles;
            count++;
        }
    }
    if (count == 0) {
        return "";
    }
    return arena_printf(
        arena, " Total lds_cycles%s: %.0f before, %.0f after%s.",
        count < baseline->changes.count ? arena_printf(arena, " of %zu of them", count) : "",
        before, after,
        before > 0 && after != before
            ? arena_printf(arena, " (%+.3g%%)", 100 * (after / before - 1))
            : "");
}

static const char *baseline_text(Arena *arena, const Baseline *baseline)
{
    const char *words[BUILD_CHANGES];
    memcpy(words, build_change_names, sizeof words);
    words[BUILD_NOT_COMPARED] = "not compared";
    return arena_printf(
        arena, "Summary, predicted for one work-group of each kernel. Against the baseline: %s.%s",
        words_counts(arena, baseline->counts, words, BUILD_CHANGES),
        baseline_totals_text(arena, baseline));
}

/* The commonest reason for one kind of change. */
static const char *reasons_text(Arena *arena, const Baseline *baseline, BuildChangeKind kind,
                                const char *subject)
{
    Map counts = {0};
    const char *commonest = NULL;
    size_t most = 0;
    LIST_EACH (each, &baseline->changes) {
        if (each->change.kind == kind &&
            ++*MAP_ITEM(arena, &counts, each->change.reason, size_t) > most) {
            commonest = each->change.reason;
            most++;
        }
    }
    if (most == baseline->counts[kind]) {
        return most > 0 ? arena_printf(arena, "%s: %s.", subject, commonest) : "";
    }
    return arena_printf(arena, "%s, in %zu: %s. --by-kernel has each reason.", subject, most,
                        commonest);
}

static const char *no_lds_text(Arena *arena, const Scan *scan)
{
    return arena_printf(arena, "No LDS instruction in the %zu kernel%s scanned.", scan->matched,
                        text_plural(scan->matched));
}

Strings scan_assumptions(Arena *arena, const Scan *scan)
{
    const ScanCensus census = take_census(arena, scan);
    const size_t unreached = census.unreached_by_group;
    Strings texts = {0};
    strings_add(arena, &texts, scan->kernels.count == 0 ? no_lds_text(arena, scan) : "");
    strings_add(arena, &texts, block_text(arena, scan, &census));
    if (unreached > 0) {
        strings_printf(arena, &texts, "This group never reaches %s; --group runs another.",
                       text_counted(arena, unreached, "LDS instruction"));
    }
    strings_add(arena, &texts, limit_text(arena, scan, &census));
    return texts;
}

static const char *losses_text(Arena *arena, const ScanTally *tally)
{
    const char *list = words_counts(arena, tally->losses + 1, loss_names + 1, LOSS_KINDS - 1);
    return *list != '\0'
               ? arena_printf(arena,
                              "Known losses: %s. Other instructions would save %.0f LDS cycles.",
                              list, tally->saved_cycles)
               : "";
}

static const char *evidence_text(Arena *arena, const ScanTally *tally, const ScanCensus *census)
{
    const char *evidence = words_counts(arena, census->evidence, evidence_names, EVIDENCE_NONE);
    if (*evidence == '\0') {
        return "";
    }
    return arena_printf(
        arena, "Cycles are the LDS's, not run time%s. Evidence for lane groups: %s.",
        tally->unpriced > 0 ? arena_printf(arena, "; the cost model has no figure for %s",
                                           text_counted(arena, tally->unpriced, "instruction"))
                            : "",
        evidence);
}

static Strings caveats(Arena *arena, const ScanReport *report, const ScanCensus *census)
{
    const Scan *scan = report->scan;
    const ScanTally *tally = &scan->tally;
    Strings texts = {0};
    if (report->baseline != NULL) {
        strings_add(arena, &texts, reasons_text(arena, report->baseline, BUILD_WORSE, "Worse"));
        strings_add(arena, &texts,
                    reasons_text(arena, report->baseline, BUILD_NOT_COMPARED, "Not compared"));
    }
    strings_add(arena, &texts, verdicts_text(arena, tally));
    strings_add(arena, &texts, unjudged_text(arena, tally, census));
    strings_add(arena, &texts, losses_text(arena, tally));
    if (scan->gaps.count > 0) {
        strings_add(arena, &texts, "Some of what was asked for was not scanned; see the messages.");
    }
    if (tally->outside > 0) {
        strings_printf(arena, &texts, "Outside the kernel's LDS, unless the launch adds some: %zu.",
                       tally->outside);
    }
    strings_add(arena, &texts, block_text(arena, scan, census));
    strings_add(
        arena, &texts,
        text_join(arena, inexact_text(arena, scan, census), " ", limit_text(arena, scan, census)));
    strings_add(arena, &texts, evidence_text(arena, tally, census));
    if (report->baseline == NULL && tally->faulty + tally->unjudged > 0 &&
        census->without_lines > 0) {
        strings_add(arena, &texts,
                    "For source lines in place of addresses, compile with -gline-tables-only.");
    }
    if (report->baseline == NULL && tally->faulty > tally->free && *report->accesses == '\0') {
        strings_add(arena, &texts,
                    "--suggest looks for a padding or a swizzle, and --accesses lets run time it.");
    }
    strings_add(arena, &texts, report->accesses);
    return texts;
}

void render_scan_summary(Page *page, const ScanReport *report)
{
    Arena *arena = page->arena;
    const Scan *scan = report->scan;
    const Baseline *baseline = report->baseline;
    if (scan->kernels.count == 0 && (baseline == NULL || baseline->changes.count == 0)) {
        page_paragraph(page, no_lds_text(arena, scan));
        return;
    }
    const ScanCensus census = take_census(arena, scan);
    const char *heading =
        baseline != NULL ? baseline_text(arena, baseline) : heading_text(arena, scan, &census);
    const Strings notes = caveats(arena, report, &census);
    const size_t rows = screen_rows_left(heading, &notes);
    const Grid grid =
        scan_table(arena, report, report->is_by_kernel ? SIZE_MAX : MIN(rows, MOST_TABLE_ROWS));
    page_paragraph(page, heading);
    page_grid(page, &grid);
    page_list(page, &notes);
}
