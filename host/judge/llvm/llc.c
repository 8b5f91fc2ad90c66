/* All the probes of a target go to llc as one module on its standard input, once for each selector,
 * and each function's DS instructions are read back from the assembly. If llc crashes or hangs, the
 * probes are tried one by one, so that only the guilty one loses its answer. */
#include "judge/llvm/llc.h"

#include "base/locate.h"
#include "base/output.h"
#include "base/process.h"
#include "base/text.h"

#include <string.h>

enum { FIRST_OPAQUE_POINTER_RELEASE = 15, MOST_TIMEOUTS_IN_A_ROW = 3 };

/* These go into the RUN lines of emitted tests, which a shell will read. */
static bool check_plain(const char *option, const char *value, Error *error)
{
    return value[strspn(value, TEXT_LETTERS TEXT_DIGITS "+-_,.")] == '\0' ||
           FAIL(error, EXIT_BAD_INPUT, "%s may hold only letters, digits and + - _ , .", option);
}

/* An option that sets what a result is labelled with would make the label false. */
static bool check_option(const char *option, Error *error)
{
    static const char *const taken[][2] = {{"mcpu", "the target comes from --target or the rows"},
                                           {"march", "use --triple"},
                                           {"mtriple", "use --triple"},
                                           {"global-isel", "both selectors are always asked"},
                                           {"global-isel-abort", "fallbacks are always reported"},
                                           {"o", "dsbench reads the assembly itself"},
                                           {"filetype", "dsbench reads the assembly itself"}};
    if (*option != '-' || option[strspn(option, TEXT_LETTERS TEXT_DIGITS "+-_,.=/")] != '\0') {
        return FAIL(error, EXIT_BAD_INPUT,
                    "'%.100s' is not one option of llc, such as -mattr=-load-store-opt; it may "
                    "hold only letters, digits and + - _ , . = /",
                    option);
    }
    const char *name = option + strspn(option, "-");
    for (size_t index = 0; index < COUNT_OF(taken); index++) {
        if (strcspn(name, "=") == strlen(taken[index][0]) && text_starts(name, taken[index][0])) {
            return FAIL(error, EXIT_BAD_INPUT, "llc cannot be given %.100s: %s", option,
                        taken[index][1]);
        }
    }
    return true;
}

static void read_features(Llc *llc, const char *features)
{
    if (strstr(features, "+wavefrontsize64") != NULL) {
        llc->wave_size = 64;
    } else if (strstr(features, "+wavefrontsize32") != NULL) {
        llc->wave_size = 32;
    }
    if (strstr(features, "+cumode") != NULL) {
        llc->mode = MODE_CU;
    } else if (strstr(features, "-cumode") != NULL) {
        llc->mode = MODE_WGP;
    }
}

bool llc_open(Arena *arena, Llc *llc, Error *error)
{
    if (!check_plain("--triple", llc->triple, error) ||
        !check_plain("--mattr", llc->mattr, error)) {
        return false;
    }
    read_features(llc, llc->mattr);
    LIST_EACH (option, &llc->options) {
        if (!check_option(*option, error)) {
            return false;
        }
        read_features(llc, *option);
    }
    if (llc->path == NULL) {
        const Strings found = locate_tools(arena, "DSBENCH_LLC", "llc");
        if (found.count == 0) {
            return FAIL(error, EXIT_UNUSABLE,
                        "no llc in ROCm or on PATH; install LLVM (on Debian, llvm-22), or name one "
                        "with --llc");
        }
        llc->path = found.items[0];
    }
    if (!locate_tool_version(arena, llc->path, llc->timeout_seconds, &llc->version, error)) {
        return false;
    }
    llc->typed_pointers = strtoul(llc->version, NULL, 10) < FIRST_OPAQUE_POINTER_RELEASE;
    return true;
}

Strings llc_command(Arena *arena, const char *program, const Llc *llc, Codegen codegen)
{
    Strings words = {0};
    LIST_PUSH(arena, &words, program);
    strings_printf(arena, &words, "-mtriple=%s", llc->triple);
    strings_printf(arena, &words, "-mcpu=%s", codegen.target);
    const bool adds_mode = codegen.cu_mode && llc->mode != MODE_CU;
    const char *features = text_join(arena, adds_mode ? "+cumode" : "", ",", llc->mattr);
    if (*features != '\0') {
        strings_printf(arena, &words, "-mattr=%s", features);
    }
    LIST_PUSH(arena, &words,
              codegen.selector == SELECTOR_GISEL ? "-global-isel=1" : "-global-isel=0");
    LIST_EACH (option, &llc->options) {
        LIST_PUSH(arena, &words, *option);
    }
    return words;
}

/* A longer name has a later generation. */
static int oldest_first(const void *left_item, const void *right_item)
{
    const char *left = *(const char *const *)left_item;
    const char *right = *(const char *const *)right_item;
    return FIRST_ORDER(ORDER(strlen(left), strlen(right)), strcmp(left, right));
}

bool llc_list_processors(Arena *arena, const Llc *llc, Strings *processors, Error *error)
{
    const char *triple = arena_printf(arena, "-mtriple=%s", llc->triple);
    const Process process = {.arguments = (const char *[]){llc->path, triple, "-mcpu=help", NULL},
                             .timeout_seconds = llc->timeout_seconds};
    ProcessResult result;
    if (!process_run(arena, &process, &result, error)) {
        return false;
    }
    /* Features such as gfx9 follow the processors, in the same layout. */
    const char *features = strstr(result.messages.data, "Available features");
    for (const char *at = result.messages.data;
         (at = strstr(at, "\n  ")) != NULL && (features == NULL || at < features);) {
        at += strspn(at, TEXT_SPACE);
        LIST_PUSH(arena, processors, arena_copy(arena, at, strcspn(at, TEXT_SPACE)));
    }
    LIST_SORT(processors, oldest_first);
    return processors->count > 0 ||
           FAIL(error, EXIT_UNUSABLE, "%s lists no target for %s", llc->path, llc->triple);
}

/* llc only warns of an unknown processor or feature, and goes on with the wrong one. Of an unknown
 * option, its last line names only a guess at what was meant. */
static bool check_recognised(Arena *arena, const Llc *llc, const char *messages, Error *error)
{
    const char *option = strstr(messages, "Unknown command line argument '");
    if (option != NULL) {
        option = strchr(option, '\'') + 1;
        return FAIL(error, EXIT_UNUSABLE, "%s (LLVM %s) does not know the option %.*s", llc->path,
                    llc->version, (int)strcspn(option, "'\n"), option);
    }
    const char *warning = strstr(messages, " is not a recognized ");
    if (warning == NULL) {
        return true;
    }
    const char *start = warning;
    while (start > messages && start[-1] != '\n') {
        start--;
    }
    return FAIL(error, EXIT_UNUSABLE, "%s (LLVM %s) does not know the %s %s", llc->path,
                llc->version,
                strstr(warning, "recognized processor") != NULL ? "target" : "feature",
                arena_copy(arena, start, (size_t)(warning - start)));
}

static bool compile(Arena *arena, Llc *llc, Codegen codegen, const Choice *choices, size_t count,
                    ProcessResult *result, Error *error)
{
    if (llc->timeouts >= MOST_TIMEOUTS_IN_A_ROW) {
        return FAIL(error, EXIT_UNUSABLE, "%s hung %d times running, so it was not asked again",
                    llc->path, MOST_TIMEOUTS_IN_A_ROW);
    }
    Probes probes = {0};
    EACH (choice, choices, count) {
        LIST_PUSH(arena, &probes, choice->probe);
    }
    Draft draft;
    probes_write(draft_open(&draft), &probes, llc->typed_pointers);
    const Bytes module = draft_close(arena, &draft);

    Strings arguments = llc_command(arena, llc->path, llc, codegen);
    /* With 2, a fallback to SelectionDAG is reported by name and the other probes go on. */
    LIST_PUSH(arena, &arguments, "-global-isel-abort=2");
    LIST_PUSH(arena, &arguments, NULL);
    const Process process = {.arguments = arguments.items,
                             .input = module.data,
                             .input_size = module.size,
                             .timeout_seconds = llc->timeout_seconds};
    const bool ran = process_run(arena, &process, result, error);
    if (result->timed_out) {
        llc->timeouts++;
    } else if (count > 0) { /* to finish an empty module is no sign of health */
        llc->timeouts = 0;
    }
    return check_recognised(arena, llc, result->messages.data, error) && ran;
}

static void read_choice(Arena *arena, const Listing *listing, const char *messages, Choice *choice)
{
    const char *name = probe_name(arena, choice->probe);
    if (strstr(messages, arena_printf(arena, "fallback path for %s\n", name)) != NULL) {
        choice->fell_back = true;
        return;
    }
    Error error = {.message = "its output lacks the probe"};
    choice->function = listing_find(listing, name);
    if (choice->function != NULL) {
        choice->sequence = probe_read(arena, choice->function, choice->probe, &error);
    }
    if (choice->sequence == NULL) {
        choice->failure = arena_printf(arena, "cannot read what llc emitted: %s", error.message);
    }
}

/* Fills in the choices from one run of llc. If that fails, each of them holds the reason. */
static bool select_together(Arena *arena, Llc *llc, Codegen codegen, Choice *choices, size_t count)
{
    ProcessResult result;
    Error error;
    if (!compile(arena, llc, codegen, choices, count, &result, &error)) {
        const char *failure = arena_string(arena, error.message);
        for (size_t index = 0; index < count; index++) {
            choices[index].failure = failure;
        }
        return false;
    }
    const Listing listing = listing_parse(arena, result.output.data);
    for (size_t index = 0; index < count; index++) {
        choices[index].failure = NULL;
        read_choice(arena, &listing, result.messages.data, &choices[index]);
    }
    return true;
}

Choice *llc_select(Arena *arena, Llc *llc, Codegen codegen, const Probes *probes)
{
    Choice *choices = NEW(arena, Choice, probes->count);
    for (size_t index = 0; index < probes->count; index++) {
        choices[index] = (Choice){codegen, .probe = probes->items[index]};
    }
    const size_t batch = llc->batch != 0 ? llc->batch : probes->count;
    for (size_t first = 0; first < probes->count; first += batch) {
        const size_t count = MIN(probes->count - first, batch);
        const bool failed = !select_together(arena, llc, codegen, &choices[first], count);
        /* If llc fails even with nothing to compile, no single probe is to blame. */
        if (failed && count > 1 && select_together(arena, llc, codegen, choices, 0)) {
            for (size_t index = first; index < first + count; index++) {
                select_together(arena, llc, codegen, &choices[index], 1);
            }
        }
    }
    return choices;
}

Choices llc_ask(Arena *arena, Llc *llc, const char *target, bool cu_mode, const Probes *probes)
{
    Choice *sdag = llc_select(arena, llc, (Codegen){target, cu_mode, SELECTOR_SDAG}, probes);
    Choice *gisel = llc_select(arena, llc, (Codegen){target, cu_mode, SELECTOR_GISEL}, probes);
    Choices choices = {0};
    for (size_t index = 0; index < probes->count; index++) {
        sdag[index].other_selector = &gisel[index];
        gisel[index].other_selector = &sdag[index];
        LIST_PUSH(arena, &choices, &sdag[index]);
        LIST_PUSH(arena, &choices, &gisel[index]);
    }
    return choices;
}
