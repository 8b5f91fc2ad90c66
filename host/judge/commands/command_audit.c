#include "base/options/command.h"
#include "base/text.h"
#include "judge/commands/judge_inputs.h"
#include "judge/pages/judge_pages.h"
#include "judge/verdicts/audit.h"

static void warn_of_other_mode(const Llc *llc, const Results *results)
{
    LIST_EACH (table, results) {
        const Mode mode = (*table)->mode;
        if (mode != MODE_UNKNOWN && target_generation((*table)->target) >= 10 &&
            llc->mode != MODE_UNKNOWN && llc->mode != mode) {
            note("warning: --mattr compiles for another mode than the %s mode of %s",
                 mode_unit_name(mode), (*table)->name);
        }
    }
}

static void note_unaudited(const Audit *audit, const Results *results)
{
    if (audit->unprobed_cells > 0) {
        note("%zu cell%s not audited: probes are of 16 bits, or of whole words up to %d bits",
             audit->unprobed_cells, text_plural(audit->unprobed_cells), WIDEST_PROBE_BITS);
    }
    if (audit->findings.count == 0) {
        note("no rows to audit; 'dsbench choices --target %s' shows what llc emits, and needs no "
             "timings",
             results->items[0]->target);
    }
}

static bool execute(const Arguments *arguments, Error *error)
{
    Arena *arena = arguments->arena;
    Page page;
    Timings timings;
    LlcInputs inputs;
    const Results *results = &timings.judged;
    if (!arguments_page(arguments, OPTION_PAGE_FORMAT, &page, error) ||
        !inputs_timings(arguments, &page, &timings, error) ||
        !inputs_check_judgeable(arguments, results, audit_covers_row, error) ||
        !inputs_llcs(arguments, &inputs, error)) {
        return false;
    }
    warn_of_other_mode(&inputs.llc, results);
    Audit audit = audit_run(arena, &timings, &inputs.llc, inputs.baseline);
    audit.review.has_test_files = inputs.exports.directory != NULL;
    note_unaudited(&audit, results);
    if (!exports_take_output(inputs.exports)) {
        render_review(&page, &audit.review, arguments_has(arguments, OPTION_BRIEF));
    }
    /* An audit with holes in it must not pass for a clean one. */
    if (!export_audit(arena, inputs.exports, &audit, error) ||
        !failures_check(&audit.failures, error)) {
        return false;
    }
    const Findings *findings = &audit.review.findings;
    const bool patch_changes_nothing = findings->count == 0 && audit.findings.count > 0;
    return patch_changes_nothing ||
           inputs_check_verdicts(arguments, findings_tally(findings),
                                 inputs.baseline != NULL ? "regression" : "finding", error);
}

const Command command_audit = {
    "audit",
    "[FILE...]",
    "Judge what a real llc selects; with --baseline, only a regression is a finding",
    ACCEPTS(LLC_OPTIONS, PATCH_OPTIONS, OPTION_EMIT_TESTS, OPTION_MISSING, OPTION_BATCH,
            OPTION_PAGE_FORMAT, OPTION_BRIEF, OPTION_CHECK, JUDGING_OPTIONS),
    EXAMPLES("dsbench audit --llc llc-22 --emit-tests findings",
             "dsbench audit --baseline llc-14 --llc llc-15 --check",
             "dsbench audit mine.csv --missing missing.txt"),
    .run = execute};
