#include "base/interrupt.h"
#include "base/output.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/inputs.h"
#include "render/audit_page.h"
#include "render/llvm_test.h"
#include "render/remarks.h"
#include "render/sequence_list.h"
#include "words/verdicts.h"
#include "words/words.h"

#include <string.h>

typedef struct {
    const Arguments *arguments;
    Page page;
    Timings timings;
    Llc llc;
    Llc old_llc;
    Audit audit;
    LlvmTests tests;
    size_t counts[VERDICT_COUNT];
    bool patch_changes_nothing;
} AuditRun;

/* A probe that loses in several cells gets one test, with the worst of them as its evidence. */
static bool record(AuditRun *run, const Answer *answer, const Judgement *judgement,
                   const Scope *scope, Error *error)
{
    Arena *arena = run->arguments->arena;
    run->counts[judgement->verdict]++;
    if (!verdict_is_finding(judgement->verdict) || run->tests.directory == NULL) {
        return true;
    }
    Strings reasons = {0};
    LIST_PUSH(arena, &reasons,
              arena_printf(arena, "%s: %s.", words_judged_cell(arena, judgement->cell),
                           words_evidence(arena, judgement)));
    LIST_PUSH(
        arena, &reasons,
        arena_printf(arena, "The times were %s.", words_source(arena, judgement->cell->table)));
    const Strings reach = scope_sentences(arena, judgement, scope);
    LIST_EACH (sentence, &reach) {
        LIST_PUSH(arena, &reasons, *sentence);
    }
    LIST_PUSH(arena, &reasons, THROUGHPUT_CAVEAT);
    return llvm_tests_add(arena, &run->tests, answer, &reasons, NULL, error);
}

static bool present_audit(AuditRun *run, Error *error)
{
    audit_settle(&run->audit);
    render_audit(&run->page, &run->llc, &run->audit.verdicts,
                 arguments_has(run->arguments, OPTION_BRIEF));
    LIST_EACH (verdict, &run->audit.verdicts) {
        if (!record(run, verdict->answer, &verdict->judgement, &verdict->scope, error)) {
            return false;
        }
    }
    return true;
}

/* Afterwards the audit covers both builds, since either may have failed or lack a time. */
static bool present_patch(AuditRun *run, Error *error)
{
    Arena *arena = run->arguments->arena;
    Audit *audit = &run->audit;
    const Audit baseline = audit_run(arena, &run->timings, &run->old_llc);
    if (!interrupt_check(error)) {
        return false;
    }
    const PatchChanges changes = patch_changes(arena, &run->timings, &baseline, audit);
    run->patch_changes_nothing = changes.count == 0 && audit->verdicts.count > 0;
    render_patch(&run->page, &run->old_llc, &run->llc, &changes);
    LIST_EACH (change, &changes) {
        if (!record(run, change->patched.answer, &change->against_baseline, &change->scope,
                    error)) {
            return false;
        }
    }
    LIST_EACH (verdict, &baseline.verdicts) {
        LIST_PUSH(arena, &audit->verdicts, *verdict);
    }
    LIST_EACH (sequence, &baseline.emitted) {
        sequences_add(arena, &audit->emitted, *sequence);
    }
    audit_settle(audit);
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
    if (audit->verdicts.count == 0) {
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
    AuditRun run = {arguments, .tests = {directory, .llc = &run.llc}};
    const Results *results = &run.timings.judged;
    if (!arguments_page(arguments, OPTION_PAGE_FORMAT, &run.page, error) ||
        !inputs_timings(arguments, &run.timings, error) ||
        !inputs_check_judgeable(arguments, results, audit_covers_row, error) ||
        !inputs_llc(arguments, OPTION_LLC, &run.llc, error) ||
        (patch && !inputs_llc(arguments, OPTION_BASELINE, &run.old_llc, error)) ||
        (directory != NULL && !output_directory(directory, error)) ||
        (missing != NULL && !output_check(missing, error))) {
        return false;
    }
    warn_of_other_mode(&run.llc, results);
    run.audit = audit_run(arena, &run.timings, &run.llc);
    note_unaudited(&run.audit, results);
    if (!interrupt_check(error) ||
        !(patch ? present_patch(&run, error) : present_audit(&run, error)) ||
        (missing != NULL && !write_missing(arena, missing, &run.audit, error))) {
        return false;
    }
    write_sources(&run.page, results);
    if (directory != NULL) {
        note("wrote %zu test%s in %s", run.tests.count, text_plural(run.tests.count), directory);
    }
    /* An audit with holes in it must not pass for a clean one. */
    return audit_check_complete(&run.audit, error) &&
           (run.patch_changes_nothing ||
            inputs_check_verdicts(arguments, run.counts, patch ? "regression" : "finding", error));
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
