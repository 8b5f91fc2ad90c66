#include "base/options/command.h"
#include "base/text.h"
#include "judge/commands/judge_inputs.h"
#include "judge/pages/report.h"
#include "judge/pages/verdict_charts.h"
#include "judge/verdicts/audit.h"
#include "judge/verdicts/ranks.h"
#include "results/charts/time_charts.h"

/* A part that fails leaves a line on the page, and the rest stands. */
static const char *left_out(Arena *arena, const char *part, const Error *cause)
{
    const char *line = arena_printf(arena, "No %s: %s.", part, cause->message);
    note("%s", line);
    return line;
}

/* False, with `error`, only for bad usage. An llc that is missing or fails is a `problem`, which
 * fails the command once the report is written, only if it was named. */
static bool add_audit(const Arguments *arguments, const Timings *timings, Report *report,
                      Error *problem, Error *error)
{
    Arena *arena = arguments->arena;
    Error failure = {0};
    bool has_answer = false;
    if (inputs_llc(arguments, &report->llc, &failure)) {
        const Audit audit = audit_run(arena, timings, &report->llc, NULL);
        report->audit = audit.review;
        has_answer = audit.failures.failed < audit.failures.asked;
        if (has_answer) {
            verdict_charts_add(arena, &report->audit, &report->charts);
        }
        if (failures_check(&audit.failures, &failure)) {
            return true;
        }
    } else if (failure.status == EXIT_BAD_INPUT) {
        *error = failure;
        return false;
    }
    if (has_answer) {
        note("the audit has gaps: %s", failure.message);
    } else {
        report->no_audit = left_out(arena, "audit", &failure);
    }
    *problem = arguments_has(arguments, OPTION_LLC) ? failure : *problem;
    return true;
}

static bool execute(const Arguments *arguments, Error *error)
{
    Arena *arena = arguments->arena;
    const char *directory = NULL;
    ImageFormat format = IMAGE_SVG;
    RankTable ranks;
    Timings timings;
    Report report = {&timings.judged, .ranks.results = &timings.judged};
    if (!inputs_directory(arguments, &directory, error) ||
        !arguments_choice(arguments, OPTION_IMAGE_FORMAT, &format, error) ||
        !inputs_rank_table(arguments, &ranks, &report.ranks.ranks_title, error) ||
        !inputs_timings(arguments, NULL, &timings, error)) {
        return false;
    }
    const char *path = arena_printf(arena, "%s/report.md", directory);
    if (!arguments_protect_file(arguments, OPTION_DIRECTORY, path, error) ||
        !output_directory(directory, error)) {
        return false;
    }
    Error problem = {0};
    if (inputs_check_judgeable(arguments, report.results, audit_covers_row, error)) {
        report.ranks.findings = ranks_judge(arena, &timings, &ranks);
        if (!add_audit(arguments, &timings, &report, &problem, error)) {
            return false;
        }
        /* The audit's pictures already show what LLVM's own ranks lead to. */
        if (report.charts.count == 0 || arguments_has(arguments, OPTION_RANKS)) {
            verdict_charts_add(arena, &report.ranks, &report.charts);
        }
    } else {
        report.no_verdicts = left_out(arena, "verdicts", error);
    }
    LIST_EACH (table, report.results) {
        time_charts_add_sparingly(arena, *table, &report.charts);
    }
    if (!charts_draw(arena, &report.charts, directory, format, &problem)) {
        report.no_plots = arena_printf(arena, "Plots are missing: %s.", problem.message);
    }

    Draft draft;
    render_report(arena, draft_open(&draft), &report);
    const Bytes page = draft_close(arena, &draft);
    if (!output_replace(path, page, error)) {
        return false;
    }
    puts(text_one_line(arena, path));
    *error = problem;
    return problem.status == EXIT_DONE || FAIL_WITHIN(error, "the report is incomplete");
}

const Command command_report = {
    "report",
    "[FILE...] -o DIR",
    "Write report.md with tables, plots, rank verdicts and the audit",
    ACCEPTS(OPTION_DIRECTORY, OPTION_IMAGE_FORMAT, OPTION_RANKS, LLC_OPTIONS, JUDGING_OPTIONS),
    EXAMPLES("dsbench report -o published-report",
             "dsbench report mine.csv -o report --llc llc-22"),
    .run = execute};
