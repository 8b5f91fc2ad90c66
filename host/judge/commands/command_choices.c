#include "base/limits.h"
#include "base/options/command.h"
#include "base/text.h"
#include "judge/commands/judge_inputs.h"
#include "judge/pages/judge_pages.h"
#include "judge/verdicts/choices.h"

#include <ctype.h>
#include <string.h>

/* llc is the judge of which names exist. These go into file names and RUN lines. */
static bool check_target_name(const char *name, Error *error)
{
    const size_t length = strlen(name);
    return (isalpha((unsigned char)*name) && length <= LIMIT_TARGET_NAME_BYTES &&
            strspn(name, "abcdefghijklmnopqrstuvwxyz-" TEXT_DIGITS) == length &&
            !text_equal(name, "help")) ||
           FAIL(error, EXIT_BAD_INPUT, "--target: '%.60s' is not a target such as gfx942", name);
}

static bool read_target_names(const Arguments *arguments, Strings *names, Error *error)
{
    *names = arguments_items(arguments, OPTION_TARGET_LIST);
    if (names->count > LIMIT_TARGETS) {
        return FAIL(error, EXIT_BAD_INPUT, "--target: more targets than the limit of %d",
                    LIMIT_TARGETS);
    }
    LIST_EACH (name, names) {
        *name = target_processor(arguments->arena, *name);
        if (!check_target_name(*name, error)) {
            return false;
        }
    }
    return names->count > 0 ||
           FAIL(error, EXIT_BAD_INPUT,
                "name the chips with --target, such as gfx942,gfx1201, or 'all' that llc knows");
}

/* "all" stands for the gfx chips that both builds know. A name that neither llc nor dsbench knows
 * is a mistake; a chip that only this llc lacks fails later, and costs no other its answers. */
static bool expand_targets(Arena *arena, const Strings *names, const LlcInputs *inputs,
                           Strings *targets, Error *error)
{
    Target listed;
    bool must_ask = false;
    LIST_EACH (name, names) {
        must_ask |= !target_find(*name, &listed);
    }
    const bool all = strings_hold(names, "all");
    Strings known = {0};
    Strings known_before = {0};
    if ((must_ask && !llc_list_processors(arena, &inputs->llc, &known, error)) ||
        (all && inputs->baseline != NULL &&
         !llc_list_processors(arena, inputs->baseline, &known_before, error))) {
        return false;
    }
    LIST_EACH (name, &known) {
        if (all && text_starts(*name, "gfx") && strstr(*name, "generic") == NULL &&
            (inputs->baseline == NULL || strings_hold(&known_before, *name))) {
            LIST_PUSH(arena, targets, *name);
        }
    }
    LIST_EACH (name, names) {
        if (text_equal(*name, "all")) {
            continue;
        }
        if (!strings_hold(&known, *name) && !target_named(arena, *name, &listed, error)) {
            return FAIL(
                error, EXIT_BAD_INPUT,
                "--target: neither llc nor dsbench knows '%s'; see 'dsbench list --targets'",
                *name);
        }
        strings_add(arena, targets, *name);
    }
    return true;
}

static bool execute(const Arguments *arguments, Error *error)
{
    Arena *arena = arguments->arena;
    Page page;
    Strings names = {0};
    Strings targets = {0};
    LlcInputs inputs;
    if (!arguments_page(arguments, OPTION_PAGE_FORMAT, &page, error) ||
        !read_target_names(arguments, &names, error) || !inputs_llcs(arguments, &inputs, error) ||
        !expand_targets(arena, &names, &inputs, &targets, error)) {
        return false;
    }
    Progress progress = progress_start();
    Audit audit = choices_audit(arena, &inputs.llc, inputs.baseline, &targets, &progress);
    audit.review.has_test_files = inputs.exports.directory != NULL;
    if (!exports_take_output(inputs.exports)) {
        render_choices(&page, &audit.review, arguments_has(arguments, OPTION_BRIEF));
    }
    return export_audit(arena, inputs.exports, &audit, error) &&
           failures_check(&audit.failures, error);
}

const Command command_choices = {
    "choices",
    "",
    "Audit an llc on any target against the cost model; needs no timings",
    ACCEPTS(OPTION_TARGET_LIST, LLC_OPTIONS, PATCH_OPTIONS, OPTION_EMIT_TESTS, OPTION_MISSING,
            OPTION_BATCH, OPTION_PAGE_FORMAT, OPTION_BRIEF),
    EXAMPLES("dsbench choices --target gfx942,gfx1201 --llc llc-22",
             "dsbench choices --target gfx900,gfx1030 --baseline llc-14 --llc llc-15",
             "dsbench choices --target gfx950 --baseline-option -mattr=-load-store-opt --brief",
             "dsbench choices --target gfx950 --brief --emit-tests findings --missing missing.txt"),
    .run = execute};
