#include "render/llvm_test.h"

#include "base/text.h"
#include "render/verdicts.h"
#include "render/words.h"

#include <string.h>

enum { COMMENT_WIDTH = 78 };

const char *llvm_test_name(Arena *arena, const AuditFinding *finding)
{
    return arena_printf(
        arena, "%s%s-%s-%s", finding->codegen.target, finding->codegen.cu_mode ? "-cu" : "",
        selector_names[finding->codegen.selector], probe_name(arena, finding->probe));
}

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

static void write_checks(Arena *arena, FILE *out, const AuditFinding *finding)
{
    fprintf(out, "; CHECK-LABEL: {{^}}%s:\n", probe_name(arena, finding->probe));
    LIST_EACH (statement, &finding->choice->function->statements) {
        const char *text = statement->text;
        if (text_starts(text, "ds_")) {
            const char *offsets = strstr(text, " offset");
            fprintf(out, "; CHECK-DAG: %.*s {{[^o]+}}%s{{$}}\n", (int)strcspn(text, " "), text,
                    offsets != NULL ? offsets : "");
        }
    }
}

void render_llvm_test(Arena *arena, FILE *out, const Llc *llc, const AuditFinding *finding,
                      const Judgement *evidence)
{
    const Strings options = llc_options(arena, llc, finding->codegen);
    fputs("; RUN: llc", out);
    LIST_EACH (option, &options) {
        fprintf(out, " %s", *option);
    }
    fputs(" < %s | FileCheck %s\n;\n", out);
    write_comment(arena, out,
                  arena_printf(arena, "%s. LLVM %s selects the instructions checked below, but %s.",
                               words_cell(arena, evidence->cell), llc->version,
                               words_evidence(arena, evidence)));
    write_comment(
        arena, out,
        arena_printf(arena, "The times were %s.", words_source(arena, evidence->cell->table)));
    write_comment(arena, out, THROUGHPUT_CAVEAT);
    fputc('\n', out);
    write_checks(arena, out, finding);
    probe_write(out, finding->probe, llc_needs_typed_pointers(llc));
}
