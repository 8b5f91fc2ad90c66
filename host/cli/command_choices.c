#include "base/limits.h"
#include "base/output.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/inputs.h"
#include "render/choices_page.h"
#include "render/llvm_test.h"
#include "render/sequence_list.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_TARGET_NAME = 40 };

/* llc is the judge of which names exist. These go into file names and RUN lines. */
static bool check_target_name(const char *name, Error *error)
{
    const size_t length = strlen(name);
    return (isalpha((unsigned char)*name) && length <= LONGEST_TARGET_NAME &&
            strspn(name, "abcdefghijklmnopqrstuvwxyz-" TEXT_DIGITS) == length &&
            !text_equal(name, "help")) ||
           FAIL(error, EXIT_BAD_INPUT, "--target: '%.60s' is not a target such as gfx942", name);
}

static bool read_target_names(const Arguments *arguments, Strings *names, Error *error)
{
    Arena *arena = arguments->arena;
    LIST_EACH (list, &arguments->values[OPTION_TARGET_LIST]) {
        char *rest = arena_string(arena, *list);
        for (char *item; (item = strsep(&rest, ",")) != NULL;) {
            const char *name = target_processor(arena, text_trim(item));
            if (!check_target_name(name, error)) {
                return false;
            }
            if (names->count == LIMIT_TARGETS) {
                return FAIL(error, EXIT_BAD_INPUT, "--target: more targets than the limit of %d",
                            LIMIT_TARGETS);
            }
            LIST_PUSH(arena, names, name);
        }
    }
    return names->count > 0 ||
           FAIL(error, EXIT_BAD_INPUT,
                "name the chips with --target, such as gfx942,gfx1201, or 'all' that llc knows");
}

/* "all" stands for the targets that both builds know. */
static bool expand_targets(Arena *arena, const Strings *names, const Llc *llc, const Llc *baseline,
                           Strings *targets, Error *error)
{
    Strings known = {0};
    Strings known_before = {0};
    if (strings_hold(names, "all") &&
        (!llc_list_targets(arena, llc, &known, error) ||
         !llc_list_targets(arena, baseline != NULL ? baseline : llc, &known_before, error))) {
        return false;
    }
    LIST_EACH (name, &known) {
        if (strings_hold(&known_before, *name)) {
            LIST_PUSH(arena, targets, *name);
        }
    }
    LIST_EACH (name, names) {
        if (!text_equal(*name, "all") && !strings_hold(targets, *name)) {
            LIST_PUSH(arena, targets, *name);
        }
    }
    return true;
}

static bool emit_tests(Arena *arena, const Llc *llc, const ChoiceSurvey *survey,
                       const char *directory, Error *error)
{
    LlvmTests tests = {directory, .llc = llc};
    LIST_EACH (pick, &survey->picks) {
        if (pick->outlook != OUTLOOK_LOSES) {
            continue;
        }
        const char *target = pick->answer->codegen.target;
        const char *reasons[] = {arena_printf(arena, "%s, %s.", target, words_loss(arena, pick)),
                                 PREDICTION_CAVEAT};
        const char *command =
            words_confirming_command(arena, pick, words_choice_setup(arena, llc, survey, target));
        if (!llvm_tests_add(arena, &tests, pick->answer, &(Strings){reasons, COUNT_OF(reasons)},
                            command, error)) {
            return false;
        }
    }
    note("wrote %zu test%s in %s", tests.count, text_plural(tests.count), directory);
    return true;
}

static bool write_missing(Arena *arena, const Llc *llc, const ChoiceSurvey *survey,
                          const char *path, Error *error)
{
    SequenceList list = {.leading_heading = "Choices that are predicted to lose, and their rivals.",
                         .other_heading = "The other choices, and their rivals."};
    list.sequences = choices_to_time(arena, survey, &list.leading);
    LIST_EACH (target, &survey->targets) {
        LIST_PUSH(arena, &list.setups, words_choice_setup(arena, llc, survey, *target));
    }
    if (!sequence_list_write(arena, &list, path, error)) {
        return false;
    }
    note("%s lists %zu sequence%s%s", path, list.sequences.count, text_plural(list.sequences.count),
         list.sequences.count > 0
             ? "; time them with 'dsbench run --sequences', and give the results to 'dsbench audit'"
             : "");
    return true;
}

static bool execute(const Arguments *arguments, Error *error)
{
    Arena *arena = arguments->arena;
    const char *missing = arguments_text(arguments, OPTION_MISSING, NULL);
    const char *directory = arguments_text(arguments, OPTION_EMIT_TESTS, NULL);
    Page page;
    Strings names = {0};
    Strings targets = {0};
    Llc llc;
    Llc old_llc;
    Llc *baseline = arguments_has(arguments, OPTION_BASELINE) ? &old_llc : NULL;
    if (!arguments_page(arguments, OPTION_PAGE_FORMAT, &page, error) ||
        !read_target_names(arguments, &names, error) ||
        !inputs_llc(arguments, OPTION_LLC, &llc, error) ||
        (baseline != NULL && !inputs_llc(arguments, OPTION_BASELINE, baseline, error)) ||
        !expand_targets(arena, &names, &llc, baseline, &targets, error) ||
        (directory != NULL && !output_directory(directory, error)) ||
        (missing != NULL && !output_check(missing, error))) {
        return false;
    }
    const ChoiceSurvey survey = choices_survey(arena, &llc, baseline, &targets);
    render_choices(&page, &llc, baseline, &survey, arguments_has(arguments, OPTION_BRIEF));
    fflush(page.out);
    return (directory == NULL || emit_tests(arena, &llc, &survey, directory, error)) &&
           (missing == NULL || write_missing(arena, &llc, &survey, missing, error)) &&
           failures_check(&survey.failures, error);
}

const Command command_choices = {
    "choices",
    "",
    "Show what an llc emits on any target, and predict which choices lose; needs no timings",
    ACCEPTS(OPTION_TARGET_LIST, LLC_OPTIONS, OPTION_BASELINE, OPTION_EMIT_TESTS, OPTION_MISSING,
            OPTION_BATCH, OPTION_PAGE_FORMAT, OPTION_BRIEF),
    EXAMPLES("dsbench choices --target gfx942,gfx950,gfx1201,gfx1250 --llc llc-22",
             "dsbench choices --target gfx900,gfx1030 --baseline llc-14 --llc llc-15",
             "dsbench choices --target gfx950 --brief --emit-tests findings --missing missing.txt"),
    .run = execute};
