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

static bool write_missing(Arena *arena, const char *path, const Audit *audit, const Audit *baseline,
                          Error *error)
{
    Audit both = {0};
    for (const Audit *const *part = (const Audit *[]){audit, baseline, NULL}; *part != NULL;
         part++) {
        LIST_EACH (finding, &(*part)->findings) {
            LIST_PUSH(arena, &both.findings, *finding);
        }
        LIST_EACH (sequence, &(*part)->emitted) {
            sequences_add(arena, &both.emitted, *sequence);
        }
    }
    Draft draft;
    const size_t lacking = audit_write_missing(arena, draft_open(&draft), &both);
    if (!output_replace(path, draft_close(arena, &draft), error)) {
        return false;
    }
    note("%s lists %zu unmeasured sequence%s%s", path, lacking, text_plural(lacking),
         lacking > 0 ? " and their rivals; time them with 'dsbench run --sequences'" : "");
    return true;
}

static bool present(const Arguments *arguments, Page *page, const Llc *old_llc, Audit *baseline,
                    Audit *audit, double tolerance, Outcome *outcome, Error *error)
{
    Arena *arena = arguments->arena;
    bool written = true;
    if (baseline != NULL) {
        const PatchChanges changes = patch_changes(arena, baseline, audit, tolerance);
        render_patch(page, old_llc, outcome->llc, &changes);
        LIST_EACH (change, &changes) {
            written =
                written && record(outcome, &change->finding, &change->against_baseline, error);
        }
        audit_settle(arena, baseline);
    }
    audit_settle(arena, audit);
    if (baseline == NULL) {
        render_audit(page, outcome->llc, &audit->findings, arguments_has(arguments, OPTION_BRIEF));
        LIST_EACH (finding, &audit->findings) {
            written = written && record(outcome, finding, &finding->judgement, error);
        }
    }
    return written;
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

bool command_audit(const Arguments *arguments, Error *error)
{
    Arena *arena = arguments->arena;
    const bool patch = arguments_has(arguments, OPTION_BASELINE);
    const char *missing = arguments_text(arguments, OPTION_MISSING, NULL);
    Page page;
    double tolerance = 0;
    Results results;
    Llc llc;
    Llc old_llc = {0};
    Outcome outcome = {arena, &llc,
                       .tests_directory = arguments_text(arguments, OPTION_EMIT_TESTS, NULL)};
    if (!arguments_page(arguments, OPTION_PAGE_FORMAT, &page, error) ||
        !inputs_tolerance(arguments, &tolerance, error) ||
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
    Audit audit = audit_run(arena, &results, &llc, tolerance);
    Audit baseline = patch ? audit_run(arena, &results, &old_llc, tolerance) : (Audit){0};
    if (!interrupt_check(error) ||
        !present(arguments, &page, &old_llc, patch ? &baseline : NULL, &audit, tolerance, &outcome,
                 error) ||
        (missing != NULL && !write_missing(arena, missing, &audit, &baseline, error))) {
        return false;
    }
    write_sources(&page, &results);
    if (outcome.tests_directory != NULL) {
        note("wrote %zu test%s in %s", outcome.tests, text_plural(outcome.tests),
             outcome.tests_directory);
    }
    /* An audit with holes in it must not pass for a clean one. */
    return audit_check_complete(&audit, error) && audit_check_complete(&baseline, error) &&
           (!arguments_has(arguments, OPTION_CHECK) || outcome.findings == 0 ||
            FAIL(error, EXIT_FINDING, "--check: %zu %s%s", outcome.findings,
                 patch ? "regression" : "finding", text_plural(outcome.findings)));
}
