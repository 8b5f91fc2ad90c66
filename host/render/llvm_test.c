#include "render/llvm_test.h"

#include "base/output.h"
#include "base/text.h"
#include "words/findings.h"

#include <string.h>

enum { COMMENT_WIDTH = 78 };

/* lit and FileCheck act on these anywhere in a line, comment or not. */
static const char *const directives[] = {
    "RUN", "CHECK", "END", "XFAIL", "REQUIRES", "UNSUPPORTED", "DEFINE", "ALLOW_RETRIES", "COM"};

/* A space after such a word disarms it. */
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

static void write_checks(Arena *arena, FILE *out, const Answer *answer)
{
    fprintf(out, "; CHECK-LABEL: {{^}}%s:\n", probe_name(arena, answer->probe));
    LIST_EACH (statement, &answer->choice->function->statements) {
        const char *text = statement->text;
        if (text_starts(text, "ds_")) {
            const char *offsets = strstr(text, " offset");
            fprintf(out, "; CHECK-DAG: %.*s {{[^o]+}}%s{{$}}\n", (int)strcspn(text, " "), text,
                    offsets != NULL ? offsets : "");
        }
    }
}

static const char *other_selector(Arena *arena, const Answer *answer)
{
    const char *name = selector_full_names[selector_other(answer->codegen.selector)];
    const Choice *other = answer->other_selector;
    if (other->sequence == NULL) {
        return arena_printf(arena, "%s gives no answer: %s.", name, words_no_choice(other));
    }
    return arena_printf(arena, "%s emits %s%s.", name,
                        choices_equal(answer->choice, other) ? "the same, " : "",
                        other->sequence->label);
}

static void write_test(Arena *arena, FILE *out, const Llc *llc, const Answer *answer,
                       const Strings *reasons, const char *command)
{
    const Strings options = llc_options(arena, llc, answer->codegen);
    fputs("; RUN: llc", out);
    LIST_EACH (option, &options) {
        fprintf(out, " %s", *option);
    }
    fputs(" < %s | FileCheck %s\n;\n", out);
    write_comment(arena, out,
                  arena_printf(arena, "%s in LLVM %s emits the instructions checked below. %s",
                               selector_full_names[answer->codegen.selector], llc->version,
                               other_selector(arena, answer)));
    fputs(";\n", out);
    LIST_EACH (reason, reasons) {
        write_comment(arena, out, *reason);
    }
    if (command != NULL) {
        fprintf(out, ";\n; To time both:\n;   %s\n", command);
    }
    fputc('\n', out);
    write_checks(arena, out, answer);
    probe_write(out, answer->probe, llc_needs_typed_pointers(llc));
}

bool llvm_tests_add(Arena *arena, LlvmTests *tests, const Answer *answer, const Strings *reasons,
                    const char *command, Error *error)
{
    const Codegen *codegen = &answer->codegen;
    const char *name =
        arena_printf(arena, "%s%s-%s-%s", codegen->target, codegen->cu_mode ? "-cu" : "",
                     selector_names[codegen->selector], probe_name(arena, answer->probe));
    if (tests->directory == NULL || !map_add(arena, &tests->names, name)) {
        return true;
    }
    Draft draft;
    write_test(arena, draft_open(&draft), tests->llc, answer, reasons, command);
    tests->count++;
    return output_replace(arena_printf(arena, "%s/%s.ll", tests->directory, name),
                          draft_close(arena, &draft), error);
}
