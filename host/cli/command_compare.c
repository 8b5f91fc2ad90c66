#include "base/limits.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/inputs.h"
#include "render/compare_page.h"
#include "results/load.h"
#include "words/verdicts.h"

static bool load_side(const Arguments *arguments, const char *path, Results *results, Error *error)
{
    /* A file of that name can be written ./published. */
    const Strings paths = {&path, text_equal(path, source_names[SOURCE_PUBLISHED]) ? 0 : 1};
    return results_load(arguments->arena, &paths, arguments_text(arguments, OPTION_TARGET, NULL),
                        results, error) &&
           (results->count <= LIMIT_COMPARED_TABLES ||
            FAIL(error, EXIT_BAD_INPUT, "%s: more tables than the limit of %d for a comparison",
                 path, LIMIT_COMPARED_TABLES));
}

static bool execute(const Arguments *arguments, Error *error)
{
    Arena *arena = arguments->arena;
    Page page;
    double tolerance = 0;
    Results old_results;
    Results new_results;
    if (arguments->files.count != 2) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "compare takes two files, OLD and NEW; either may be the word 'published'");
    }
    if (!arguments_page(arguments, OPTION_PAGE_FORMAT, &page, error) ||
        !inputs_tolerance(arguments, &tolerance, error) ||
        !load_side(arguments, arguments->files.items[0], &old_results, error) ||
        !load_side(arguments, arguments->files.items[1], &new_results, error)) {
        return false;
    }
    const Comparison comparison = compare_results(arena, &old_results, &new_results, tolerance);
    if (!comparison_check_units(&comparison, error)) {
        return false;
    }
    render_comparison(&page, &comparison);
    LIST_EACH (table, &new_results) {
        LIST_PUSH(arena, &old_results, *table);
    }
    write_sources(&page, &old_results);
    if (arguments_has(arguments, OPTION_CHECK) && !comparison_judged_something(&comparison)) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "--check: the two sides have no case in common that can be compared, so "
                    "nothing was checked");
    }
    return !arguments_has(arguments, OPTION_CHECK) || !comparison_has_finding(&comparison) ||
           FAIL(error, EXIT_FINDING, "--check: a regression or a changed winner");
}

const Command command_compare = {
    "compare",
    "OLD NEW",
    "Compare two runs, or a run with a table; OLD may be the word 'published'",
    ACCEPTS(OPTION_PAGE_FORMAT, OPTION_CHECK, OPTION_TARGET, OPTION_TOLERANCE),
    EXAMPLES("dsbench compare before.csv after.csv --check", "dsbench compare published mine.csv"),
    .run = execute};
