/* Findings and picks are both turned into Exports, which one function writes. A test's RUN line
 * passes for as long as llc makes that choice, and its opening comment gives the evidence. */
#include "render/exports.h"

#include "base/output.h"
#include "base/text.h"
#include "render/judge_pages.h"
#include "words/judge_words.h"

#include <string.h>

enum { COMMENT_WIDTH = 78 };

typedef struct {
    const Choice *choice;
    Strings reasons;
    const char *command; /* holds no text of a user's; may be empty */
} LlvmTest;

typedef struct {
    GROUPS(LlvmTest) tests;  /* by name; of a probe's losses, the first is its evidence */
    Sequences leading;       /* those that the list is about */
    Sequences others;        /* timed beside them */
    const char *headings[2]; /* of those two parts */
    Strings commands;        /* that time the list, which may repeat */
} Exports;

/* lit and FileCheck act on these anywhere in a line, comment or not. */
static const char *const directives[] = {
    "RUN", "CHECK", "END", "XFAIL", "REQUIRES", "UNSUPPORTED", "DEFINE", "ALLOW_RETRIES", "COM"};

/* Puts a space between such a word and the punctuation that would make it a directive. */
static void write_comment(Arena *arena, FILE *out, const char *text)
{
    text = text_wrap(arena, text_one_line(arena, text), COMMENT_WIDTH, "\n; ");
    fputs("; ", out);
    for (const char *at = text; *at != '\0'; at++) {
        for (size_t index = 0; strchr(":.-{", *at) != NULL && index < COUNT_OF(directives);
             index++) {
            const size_t length = strlen(directives[index]);
            if ((size_t)(at - text) >= length && text_starts(at - length, directives[index])) {
                fputc(' ', out);
            }
        }
        fputc(*at, out);
    }
    fputc('\n', out);
}

static void write_checks(Arena *arena, FILE *out, const Choice *choice)
{
    fprintf(out, "; CHECK-LABEL: {{^}}%s:\n", probe_name(arena, choice->probe));
    LIST_EACH (statement, &choice->function->statements) {
        const char *text = statement->text;
        if (text_starts(text, "ds_")) {
            const char *offsets = strstr(text, " offset");
            fprintf(out, "; CHECK-DAG: %.*s {{[^o]+}}%s{{$}}\n", (int)strcspn(text, " "), text,
                    offsets != NULL ? offsets : "");
        }
    }
}

static const char *other_selector(Arena *arena, const Choice *choice)
{
    const Choice *other = choice->other_selector;
    const char *name = selector_full_names[other->codegen.selector];
    if (other->sequence == NULL) {
        return arena_printf(arena, "%s gives no answer: %s.", name, choice_why_none(other));
    }
    return arena_printf(arena, "%s emits %s%s.", name,
                        choices_equal(choice, other) ? "the same, " : "", other->sequence->label);
}

static void write_test(Arena *arena, FILE *out, const Llc *llc, const LlvmTest *test)
{
    const Choice *choice = test->choice;
    const Strings command = llc_command(arena, "llc", llc, choice->codegen);
    fputs("; RUN:", out);
    LIST_EACH (word, &command) {
        fprintf(out, " %s", *word);
    }
    fputs(" < %s | FileCheck %s\n;\n", out);
    write_comment(arena, out,
                  arena_printf(arena, "%s in LLVM %s emits the instructions checked below. %s",
                               selector_full_names[choice->codegen.selector], llc->version,
                               other_selector(arena, choice)));
    fputs(";\n", out);
    LIST_EACH (reason, &test->reasons) {
        write_comment(arena, out, *reason);
    }
    if (*test->command != '\0') {
        fprintf(out, ";\n; To time both:\n;   %s\n", test->command);
    }
    fputc('\n', out);
    write_checks(arena, out, choice);
    Probe probe = choice->probe;
    probes_write(out, &(Probes){&probe, 1}, llc->typed_pointers);
}

static bool write_tests(Arena *arena, const char *directory, const Llc *llc, const Exports *exports,
                        Error *error)
{
    LIST_EACH (test, &exports->tests) {
        Draft draft;
        write_test(arena, draft_open(&draft), llc, *test);
        const char *path =
            text_join(arena, directory, "/", words_test_file(arena, (*test)->choice));
        if (!output_replace(path, draft_close(arena, &draft), error)) {
            return false;
        }
    }
    note("wrote %zu test%s in %s", exports->tests.count, text_plural(exports->tests.count),
         directory);
    return true;
}

static bool write_list(Arena *arena, const char *path, const Exports *exports, Error *error)
{
    Sequences sequences = exports->leading;
    LIST_EACH (sequence, &exports->others) {
        sequences_add(arena, &sequences, *sequence);
    }
    Draft draft;
    FILE *out = draft_open(&draft);
    fputs(sequences.count > 0 ? "# Time these with:\n" : "# There is nothing to time.\n", out);
    Map said = {0};
    LIST_EACH (command, &exports->commands) {
        if (**command != '\0' && map_add(arena, &said, *command)) {
            fprintf(out, "#   %s\n", text_one_line(arena, *command));
        }
    }
    for (size_t index = 0; index < sequences.count; index++) {
        if (index == 0 || index == exports->leading.count) {
            fprintf(out, "\n# %s\n", exports->headings[index < exports->leading.count ? 0 : 1]);
        }
        fprintf(out, "%s\n", sequences.items[index]->text);
    }
    const Bytes list = draft_close(arena, &draft);
    if (text_equal(path, "-")) {
        fputs(list.data, stdout);
        return true;
    }
    if (!output_replace(path, list, error)) {
        return false;
    }
    note("%s lists %zu sequence%s%s", path, sequences.count, text_plural(sequences.count),
         sequences.count > 0 ? ", below the commands that time them for 'dsbench audit'" : "");
    return true;
}

static bool write_exports(Arena *arena, ExportPaths paths, const Llc *llc, const Exports *exports,
                          Error *error)
{
    fflush(stdout); /* the page comes before the notes */
    return (paths.directory == NULL || write_tests(arena, paths.directory, llc, exports, error)) &&
           (paths.list == NULL || write_list(arena, paths.list, exports, error));
}

bool exports_take_output(ExportPaths paths)
{
    return paths.list != NULL && text_equal(paths.list, "-");
}

bool exports_prepare(ExportPaths paths, Error *error)
{
    return (paths.directory == NULL || output_directory(paths.directory, error)) &&
           (paths.list == NULL || exports_take_output(paths) || output_check(paths.list, error));
}

static void add_finding_test(Arena *arena, Exports *exports, const Finding *loss)
{
    const Judgement *judgement = &loss->judgement;
    Strings reasons = {0};
    strings_printf(arena, &reasons, "%s: %s.", words_judged_cell(arena, judgement->cell),
                   words_evidence(arena, judgement));
    strings_printf(arena, &reasons, "The times were %s.",
                   words_source(arena, judgement->cell->table));
    add_reach(arena, &reasons, loss, true);
    LIST_PUSH(arena, &reasons, THROUGHPUT_CAVEAT);
    GROUP_FOR(arena, &exports->tests, words_test_file(arena, loss->choice),
              {loss->choice, reasons, ""});
}

/* What llc emits at other alignments is listed too, since the run times them all. */
static void add_unmeasured(Arena *arena, Exports *exports, const Findings *findings,
                           const Audit *audit, const char *list)
{
    const Catalog builtin = catalog_builtin(arena);
    const Catalog emitted = {.all = audit->emitted};
    LIST_EACH (finding, findings) {
        if (finding->judgement.verdict != VERDICT_UNMEASURED) {
            continue;
        }
        const Contest *contest = &finding->to_time;
        const Sequence *untimed = contest->sequences.items[0];
        sequences_add(arena, &exports->leading, untimed);
        if (finding->choice->probe.distance == 0) {
            catalog_add_rivals(arena, &builtin, untimed, &exports->others);
            catalog_add_rivals(arena, &emitted, untimed, &exports->others);
        }
        LIST_EACH (sequence, &contest->sequences) {
            sequences_add(arena, &exports->others, *sequence);
        }
        LIST_PUSH(arena, &exports->commands,
                  words_run_command(arena, finding->judgement.cell, *contest, list));
    }
}

bool export_audit(Arena *arena, ExportPaths paths, const Audit *audit, Error *error)
{
    const Findings *findings = &audit->review.findings;
    Exports exports = {
        .headings = {"llc emits these, and they or their rivals have no time.",
                     "Their rivals, because times from different runs are never compared."}};
    LIST_EACH (finding, findings) {
        if (paths.directory != NULL && verdict_is_loss(finding->judgement.verdict)) {
            add_finding_test(arena, &exports, finding);
        }
    }
    if (paths.list != NULL) {
        add_unmeasured(arena, &exports, &audit->findings, audit, paths.list);
        add_unmeasured(arena, &exports, findings, audit, paths.list);
    }
    return write_exports(arena, paths, audit->review.llc, &exports, error);
}

static void add_pick_test(Arena *arena, Exports *exports, const Llc *llc, const Pick *pick)
{
    Strings reasons = {0};
    strings_printf(arena, &reasons, "%s, %s.", pick->choice->codegen.target,
                   words_loss(arena, pick));
    strings_add(arena, &reasons, pick->outlook == OUTLOOK_LOSES ? PREDICTION_CAVEAT : "");
    GROUP_FOR(arena, &exports->tests, words_test_file(arena, pick->choice),
              {pick->choice, reasons, words_pick_command(arena, llc, pick, NULL)});
}

bool export_picks(Arena *arena, ExportPaths paths, const ChoiceSurvey *survey, Error *error)
{
    Exports exports = {
        .headings = {"Choices that are predicted to lose or are misaligned, and their rivals.",
                     "The other choices, and their rivals."}};
    const Catalog builtin = catalog_builtin(arena);
    LIST_EACH (pick, &survey->picks) {
        const Choice *choice = pick->choice;
        const Sequence *emitted = choice->sequence;
        if (emitted == NULL || (pick->baseline != NULL && pick->rival == NULL)) {
            continue;
        }
        Sequences *part = &exports.others;
        if (pick_is_finding(pick)) {
            add_pick_test(arena, &exports, survey->llc, pick);
            part = &exports.leading;
        }
        sequences_add(arena, part, emitted);
        if (pick->rival != NULL) {
            sequences_add(arena, part, pick->rival);
        }
        if (pick->baseline == NULL) {
            probe_add_sequences(arena, choice->probe, &exports.others);
        }
        if (pick->baseline == NULL && choice->probe.distance == 0) {
            catalog_add_rivals(arena, &builtin, emitted, &exports.others);
        }
        if (paths.list != NULL) {
            LIST_PUSH(arena, &exports.commands,
                      words_pick_command(arena, survey->llc, pick, paths.list));
        }
    }
    return write_exports(arena, paths, survey->llc, &exports, error);
}
