#include "base/interrupt.h"
#include "base/output.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/inputs.h"
#include "render/audit_page.h"
#include "render/llvm_test.h"
#include "render/verdicts.h"

#include <string.h>

typedef struct {
    Arena *arena;
    const Llc *llc;
    const char *tests_directory; /* NULL if none were asked for */
    double tolerance;
    Map test_names;
    size_t tests;
    size_t findings;
} Outcome;

/* A probe that loses in several cells gets one test, with the worst of them as its evidence. */
static bool record(Outcome *outcome, const AuditFinding *finding, const Judgement *evidence,
                   Error *error)
{
    Arena *arena = outcome->arena;
    if (!verdict_is_finding(evidence->verdict)) {
        return true;
    }
    outcome->findings++;
    const char *name = llvm_test_name(arena, finding);
    if (outcome->tests_directory == NULL || !map_add(arena, &outcome->test_names, name)) {
        return true;
    }
    Draft draft;
    render_llvm_test(arena, draft_open(&draft), outcome->llc, finding, evidence);
    outcome->tests++;
    return output_replace(arena_printf(arena, "%s/%s.ll", outcome->tests_directory, name),
                          draft_close(arena, &draft), error);
}

static bool present_audit(const Arguments *arguments, Page *page, Audit *audit, Outcome *outcome,
                          Error *error)
{
    audit_settle(arguments->arena, audit);
    render_audit(page, outcome->llc, &audit->findings, arguments_has(arguments, OPTION_BRIEF));
    LIST_EACH (finding, &audit->findings) {
        if (!record(outcome, finding, &finding->judgement, error)) {
            return false;
        }
    }
    return true;
}

/* Afterwards `audit` covers both builds, since either may have failed or lack a time. */
static bool present_patch(Page *page, const Results *results, Llc *old_llc, Audit *audit,
                          Outcome *outcome, Error *error)
{
    Arena *arena = outcome->arena;
    const Audit baseline = audit_run(arena, results, old_llc, outcome->tolerance);
    if (!interrupt_check(error)) {
        return false;
    }
    const PatchChanges changes = patch_changes(arena, &baseline, audit, outcome->tolerance);
    render_patch(page, old_llc, outcome->llc, &changes);
    LIST_EACH (change, &changes) {
        if (!record(outcome, &change->finding, &change->against_baseline, error)) {
            return false;
        }
    }
    LIST_EACH (finding, &baseline.findings) {
        LIST_PUSH(arena, &audit->findings, *finding);
    }
    LIST_EACH (sequence, &baseline.emitted) {
        sequences_add(arena, &audit->emitted, *sequence);
    }
    audit_settle(arena, audit);
    return true;
}

static bool write_missing(Arena *arena, const char *path, const Audit *audit, Error *error)
{
    Draft draft;
    const size_t lacking = audit_write_missing(arena, draft_open(&draft), audit);
    if (!output_replace(path, draft_close(arena, &draft), error)) {
        return false;
    }
    note("%s lists %zu unmeasured sequence%s%s", path, lacking, text_plural(lacking),
         lacking > 0 ? " and their rivals; time them with 'dsbench run --sequences'" : "");
    return true;
}

static void warn_of_other_mode(const Llc *llc, const Results *results)
{
    LIST_EACH (table, results) {
        const Mode mode = (*table)->mode;
        if (mode != MODE_UNKNOWN && target_generation((*table)->target) >= 10 &&
            strstr(llc->mattr, mode == MODE_WGP ? "+cumode" : "-cumode") != NULL) {
            note("warning: --mattr compiles for another mode than the %s mode of %s",
                 mode_unit_name(mode), (*table)->name);
        }
    }
}

static bool execute(const Arguments *arguments, Error *error)
{
    Arena *arena = arguments->arena;
    const bool patch = arguments_has(arguments, OPTION_BASELINE);
    const char *missing = arguments_text(arguments, OPTION_MISSING, NULL);
    Page page;
    Results results;
    Llc llc;
    Llc old_llc = {0};
    Outcome outcome = {arena, &llc,
                       .tests_directory = arguments_text(arguments, OPTION_EMIT_TESTS, NULL)};
    if (!arguments_page(arguments, OPTION_PAGE_FORMAT, &page, error) ||
        !inputs_tolerance(arguments, &outcome.tolerance, error) ||
        !arguments_protect_inputs(arguments, OPTION_MISSING, error) ||
        !inputs_results(arguments, &results, error) ||
        !inputs_check_judgeable(arguments, &results, error) ||
        !inputs_llc(arguments, OPTION_LLC, &llc, error) ||
        (patch && !inputs_llc(arguments, OPTION_BASELINE, &old_llc, error)) ||
        (outcome.tests_directory != NULL && !output_directory(outcome.tests_directory, error)) ||
        (missing != NULL && !output_check(missing, error))) {
        return false;
    }
    warn_of_other_mode(&llc, &results);
    Audit audit = audit_run(arena, &results, &llc, outcome.tolerance);
    if (audit.unprobed_cells > 0) {
        note("%zu cell%s not audited: probes are of 16 bits, or of whole words up to %d bits",
             audit.unprobed_cells, text_plural(audit.unprobed_cells), WIDEST_PROBE_BITS);
    }
    if (!interrupt_check(error) ||
        !(patch ? present_patch(&page, &results, &old_llc, &audit, &outcome, error)
                : present_audit(arguments, &page, &audit, &outcome, error)) ||
        (missing != NULL && !write_missing(arena, missing, &audit, error))) {
        return false;
    }
    write_sources(&page, &results);
    if (outcome.tests_directory != NULL) {
        note("wrote %zu test%s in %s", outcome.tests, text_plural(outcome.tests),
             outcome.tests_directory);
    }
    /* An audit with holes in it must not pass for a clean one. */
    return audit_check_complete(&audit, error) &&
           (!arguments_has(arguments, OPTION_CHECK) || outcome.findings == 0 ||
            FAIL(error, EXIT_FINDING, "--check: %zu %s%s", outcome.findings,
                 patch ? "regression" : "finding", text_plural(outcome.findings)));
}

const Command command_audit = {
    "audit",
    "[FILE...]",
    "Judge what a real llc selects; with --baseline, only a regression is a finding",
    ACCEPTS(LLC_OPTIONS, OPTION_BASELINE, OPTION_EMIT_TESTS, OPTION_MISSING, OPTION_BATCH,
            OPTION_PAGE_FORMAT, OPTION_BRIEF, OPTION_CHECK, JUDGING_OPTIONS),
    EXAMPLES("dsbench audit --llc llc-22 --emit-tests findings",
             "dsbench audit --baseline llc-14 --llc llc-15 --check",
             "dsbench audit mine.csv --missing missing.txt"),
    .run = execute};
