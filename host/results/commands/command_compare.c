#include "base/limits.h"
#include "base/options/command.h"
#include "base/text.h"
#include "results/commands/inputs.h"
#include "results/files/files.h"
#include "results/pages/results_pages.h"

/* A file of that name can be written ./published. */
static bool means_published(const char *path)
{
    return text_equal(path, source_names[SOURCE_PUBLISHED]);
}

static bool load_file(const Arguments *arguments, const char *path, Results *results, Error *error)
{
    return inputs_results(arguments, &(Strings){&path, 1}, results, error) &&
           (results->count <= LIMIT_COMPARED_TABLES ||
            FAIL(error, EXIT_BAD_INPUT, "%s: more tables than the limit of %d for a comparison",
                 path, LIMIT_COMPARED_TABLES));
}

/* LLVM's tables, and the cycles of any chip that the other side has. */
static bool load_published(const Arguments *arguments, const Page *page, const Results *other_side,
                           Results *results, Error *error)
{
    Arena *arena = arguments->arena;
    const char *target = arguments_text(arguments, OPTION_TARGET, NULL);
    Results left_out;
    if (!results_load(arena, &(Strings){0}, target, results, &left_out, error) ||
        !results_published_cycles(arena, other_side, results, error)) {
        return false;
    }
    if (page_is_data(page)) {
        results_note_credits(arena, results);
    }
    return results->count > 0 || FAIL(error, EXIT_BAD_INPUT, "no published rows are for %s",
                                      target_processor(arena, target));
}

/* Files come first, since the published side depends on the other. */
static bool load_sides(const Arguments *arguments, const Page *page, Results *old_results,
                       Results *new_results, Error *error)
{
    const char *old_path = arguments->files.items[0];
    const char *new_path = arguments->files.items[1];
    if ((!means_published(old_path) && !load_file(arguments, old_path, old_results, error)) ||
        (!means_published(new_path) && !load_file(arguments, new_path, new_results, error))) {
        return false;
    }
    if (means_published(new_path) &&
        !load_published(arguments, page, old_results, new_results, error)) {
        return false;
    }
    return !means_published(old_path) ||
           load_published(arguments, page, new_results, old_results, error);
}

static bool execute(const Arguments *arguments, Error *error)
{
    Arena *arena = arguments->arena;
    Page page;
    double tolerance = 0;
    Results old_results = {0};
    Results new_results = {0};
    if (arguments->files.count != 2) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "compare takes two files, OLD and NEW; either may be the word 'published'");
    }
    if (!arguments_page(arguments, OPTION_PAGE_FORMAT, &page, error) ||
        !inputs_tolerance(arguments, &tolerance, error) ||
        !load_sides(arguments, &page, &old_results, &new_results, error)) {
        return false;
    }
    const Comparison comparison = compare_results(arena, &old_results, &new_results, tolerance);
    if (!comparison_check_units(&comparison, error)) {
        return false;
    }
    render_comparison(&page, &comparison, arguments_has(arguments, OPTION_BRIEF));
    if (arguments_has(arguments, OPTION_CHECK) && !comparison.judged_something) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "--check: the two sides have no case in common that can be compared, so "
                    "nothing was checked");
    }
    return !arguments_has(arguments, OPTION_CHECK) || !comparison.has_finding ||
           FAIL(error, EXIT_FINDING,
                "--check: a regression, a changed winner, or cycles that differ from the published "
                "ones");
}

const Command command_compare = {
    "compare",
    "OLD NEW",
    "Compare two runs, or a run with a table; OLD may be the word 'published'",
    ACCEPTS(OPTION_PAGE_FORMAT, OPTION_BRIEF, OPTION_CHECK, OPTION_TARGET, OPTION_TOLERANCE),
    EXAMPLES("dsbench compare before.csv after.csv --check",
             "dsbench compare published mine.csv --brief"),
    .run = execute};
