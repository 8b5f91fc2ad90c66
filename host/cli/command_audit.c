#include "analysis/audit.h"
#include "base/output.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/inputs.h"
#include "render/llvm_test.h"
#include "render/review_page.h"
#include "render/sequence_list.h"
#include "words/findings.h"
#include "words/verdicts.h"
#include "words/words.h"

#include <string.h>

/* A probe that loses in several cells gets one test, with the worst of them as its evidence. */
static bool emit_tests(Arena *arena, LlvmTests *tests, const Findings *findings, Error *error)
{
    LIST_EACH (loss, findings) {
        const Judgement *judgement = &loss->judgement;
        if (!verdict_is_loss(judgement->verdict) || tests->directory == NULL) {
            break;
        }
        Strings reasons = {0};
        LIST_PUSH(arena, &reasons,
                  arena_printf(arena, "%s: %s.", words_judged_cell(arena, judgement->cell),
                               words_evidence(arena, judgement)));
        LIST_PUSH(
            arena, &reasons,
            arena_printf(arena, "The times were %s.", words_source(arena, judgement->cell->table)));
        add_reach(arena, &reasons, loss, true);
        LIST_PUSH(arena, &reasons, THROUGHPUT_CAVEAT);
        if (!llvm_tests_add(arena, tests, loss->answer, &reasons, NULL, error)) {
            return false;
        }
    }
    return true;
}

static bool write_missing(Arena *arena, const char *path, const Audit *audit, Error *error)
{
    const Missing missing = audit_missing(arena, audit);
    SequenceList list = {missing.sequences, missing.lacking,
                         "llc emits these, and they or their rivals have no time.",
                         .other_heading =
                             "Their rivals, because times from different runs are never compared."};
    LIST_EACH (cell, &missing.cells) {
        LIST_PUSH(arena, &list.setups, words_run_setup(arena, *cell));
    }
    if (!sequence_list_write(arena, &list, path, error)) {
        return false;
    }
    note("%s lists %zu unmeasured sequence%s%s", path, missing.lacking,
         text_plural(missing.lacking),
         missing.lacking > 0 ? " and their rivals, below the command that times them" : "");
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
    const bool patch = arguments_has(arguments, OPTION_BASELINE);
    const char *missing = arguments_text(arguments, OPTION_MISSING, NULL);
    const char *directory = arguments_text(arguments, OPTION_EMIT_TESTS, NULL);
    Page page;
    Timings timings;
    Llc llc;
    Llc old_llc;
    const Results *results = &timings.judged;
    if (!arguments_page(arguments, OPTION_PAGE_FORMAT, &page, error) ||
        !inputs_timings(arguments, &timings, error) ||
        !inputs_check_judgeable(arguments, results, audit_covers_row, error) ||
        !inputs_llc(arguments, OPTION_LLC, &llc, error) ||
        (patch && !inputs_llc(arguments, OPTION_BASELINE, &old_llc, error)) ||
        (directory != NULL && !output_directory(directory, error)) ||
        (missing != NULL && !output_check(missing, error))) {
        return false;
    }
    warn_of_other_mode(&llc, results);
    Audit audit = audit_run(arena, &timings, &llc);
    note_unaudited(&audit, results);
    Review review = {.llc = &llc, .baseline = patch ? &old_llc : NULL};
    if (patch) {
        const Audit before = audit_run(arena, &timings, &old_llc);
        review.findings = audit_patch(arena, &timings, &before, &audit);
    }
    findings_settle(&audit.findings);
    review.findings = patch ? review.findings : audit.findings;
    render_review(&page, &review, arguments_has(arguments, OPTION_BRIEF));
    LlvmTests tests = {directory, .llc = &llc};
    if (!emit_tests(arena, &tests, &review.findings, error) ||
        (missing != NULL && !write_missing(arena, missing, &audit, error))) {
        return false;
    }
    write_sources(&page, results);
    if (directory != NULL) {
        note("wrote %zu test%s in %s", tests.count, text_plural(tests.count), directory);
    }
    const bool changes_nothing = review.findings.count == 0 && audit.findings.count > 0;
    /* An audit with holes in it must not pass for a clean one. */
    return audit_check_complete(&audit, error) &&
           (changes_nothing || inputs_check_verdicts(arguments, findings_tally(&review.findings),
                                                     patch ? "regression" : "finding", error));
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
