/* Findings are turned into Exports, which are then written. A test's RUN line
 * passes for as long as llc makes that choice, and its opening comment gives the evidence. */
#include "judge/pages/exports.h"

#include "base/output.h"
#include "base/text.h"
#include "judge/words/judge_words.h"

#include <string.h>

enum { COMMENT_WIDTH = 78 };

typedef struct {
    const Choice *choice;
    const Cell *cell;
    Strings reasons;
    const char *command; /* holds no text of a user's; may be empty */
} LlvmTest;

typedef struct {
    GROUPS(LlvmTest) tests; /* by name; of a probe's losses, the first is its evidence */
    Sequences leading;      /* those that the list is about */
    Sequences others;       /* timed beside them */
    Strings commands;       /* that time the list, which may repeat */
} Exports;

static const char *const headings[] = {
    "llc's choices that lack a time or are predicted to lose, and what may beat them.",
    "Other choices and rivals, because times from different runs are never compared."};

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

static const char *other_selector(Arena *arena, const Cell *cell, const Choice *choice)
{
    const Choice *other = choice->other_selector;
    const char *name = selector_full_names[other->codegen.selector];
    if (other->sequence == NULL) {
        return arena_printf(arena, "%s gives no answer: %s.", name, choice_why_none(other));
    }
    return arena_printf(arena, "%s emits %s%s.", name,
                        choices_equal(choice, other) ? "the same, " : "",
                        words_spelled(arena, cell, other->sequence));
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
                               other_selector(arena, test->cell, choice)));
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
            fprintf(out, "\n# %s\n", headings[index < exports->leading.count ? 0 : 1]);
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

static void add_test(Arena *arena, Exports *exports, const Finding *loss)
{
    const Judgement *judgement = &loss->judgement;
    const Cell *cell = judgement->cell;
    Strings reasons = {0};
    strings_printf(arena, &reasons, "%s: %s.", words_place(arena, loss),
                   words_evidence(arena, judgement));
    strings_printf(arena, &reasons, "The times were %s.", words_source(arena, cell->table));
    add_cross_checks(arena, &reasons, loss, true);
    LIST_PUSH(arena, &reasons, THROUGHPUT_CAVEAT);
    const bool can_time = cell_is_predicted(cell) && cell_pattern(cell) != ADDRESSES_LISTED &&
                          judgement->verdict == VERDICT_CONTRADICTED;
    GROUP_FOR(arena, &exports->tests, words_test_file(arena, loss->choice),
              {loss->choice, cell, reasons, can_time ? words_pair_command(arena, loss) : ""});
}

static void add_all(Arena *arena, Sequences *list, Sequences more)
{
    LIST_EACH (sequence, &more) {
        sequences_add(arena, list, *sequence);
    }
}

/* A run of the list times every alignment, so it needs the rivals and the choices of them all. A
 * wider read is a choice at its own width, and brings the rivals of that. */
static void add_rivals(Arena *arena, Exports *exports, const Catalog *builtin, const Audit *audit,
                       Probe probe)
{
    if (probe.distance != 0) {
        add_all(arena, &exports->others, rivals_of(arena, builtin, probe));
        return;
    }
    for (probe.align = 1; probe.align <= LARGEST_NATURAL_ALIGNMENT; probe.align *= 2) {
        const Sequences rivals = rivals_of(arena, builtin, probe);
        add_all(arena, &exports->others, rivals);
        LIST_EACH (rival, &rivals) {
            catalog_add_rivals(arena, builtin, *rival, &exports->others);
            catalog_add_rivals(arena, &(Catalog){.all = audit->emitted}, *rival, &exports->others);
        }
    }
}

static bool lacks_time(const Finding *finding)
{
    return finding->choice->sequence != NULL && finding->judgement.verdict != VERDICT_FAILED &&
           finding->judgement.verdict != VERDICT_FALLBACK &&
           (finding->judgement.verdict == VERDICT_UNMEASURED || finding->untimed_winner != NULL ||
            cell_is_predicted(finding->judgement.cell));
}

static void add_untimed(Arena *arena, Exports *exports, const Findings *findings,
                        const Audit *audit, const char *list)
{
    const Catalog builtin = catalog_builtin(arena);
    Map probed = {0};
    LIST_EACH (finding, findings) {
        if (!lacks_time(finding)) {
            continue;
        }
        const Judgement *judgement = &finding->judgement;
        const Probe probe = finding->choice->probe;
        const RunRequest *request = &finding->to_time;
        if (judgement->verdict == VERDICT_UNMEASURED) {
            sequences_add(arena, &exports->leading, request->sequences.items[0]);
        } else if (judgement->verdict == VERDICT_CONTRADICTED) {
            sequences_add(arena, &exports->leading, finding_chosen(finding));
            sequences_add(arena, &exports->leading, finding_rival(finding));
        } else if (finding->untimed_winner != NULL) {
            add_all(arena, &exports->leading, request->sequences);
        }
        sequences_add(arena, &exports->others, finding_chosen(finding));
        add_all(arena, &exports->others, request->sequences);
        if (map_add(arena, &probed,
                    arena_printf(arena, "%u %u %u", probe.direction, probe.bits, probe.distance))) {
            add_rivals(arena, exports, &builtin, audit, probe);
        }
        RunRequest own = *request;
        if (own.sequences.count == 0) {
            LIST_PUSH(arena, &own.sequences, finding_chosen(finding));
        }
        LIST_PUSH(arena, &exports->commands, words_run_command(arena, judgement->cell, own, list));
    }
}

bool export_audit(Arena *arena, ExportPaths paths, const Audit *audit, Error *error)
{
    const Review *review = &audit->review;
    Exports exports = {0};
    LIST_EACH (finding, &review->findings) {
        if (paths.directory != NULL && verdict_is_loss(finding->judgement.verdict)) {
            add_test(arena, &exports, finding);
        }
    }
    if (paths.list != NULL) {
        add_untimed(arena, &exports, &review->findings, audit, paths.list);
    }
    if (paths.list != NULL && review->baseline != NULL) {
        /* What a patch left alone is listed too, unless it has a prediction. */
        Findings unmeasured = {0};
        LIST_EACH (finding, &audit->findings) {
            if (!cell_is_predicted(finding->judgement.cell)) {
                LIST_PUSH(arena, &unmeasured, *finding);
            }
        }
        add_untimed(arena, &exports, &unmeasured, audit, paths.list);
    }
    return write_exports(arena, paths, review->llc, &exports, error);
}
