#include "results/commands/inputs.h"

#include "results/files/files.h"

bool inputs_results(const Arguments *arguments, const Strings *paths, Results *results,
                    Error *error)
{
    Arena *arena = arguments->arena;
    const char *target = arguments_text(arguments, OPTION_TARGET, NULL);
    Results left_out;
    if (!results_load(arena, paths, target, results, &left_out, error)) {
        return false;
    }
    if (paths->count == 0) {
        results_note_credits(arena, results);
    }
    return results->count > 0 ||
           FAIL(error, EXIT_BAD_INPUT, "no rows are for %s", target_processor(arena, target));
}

bool inputs_tolerance(const Arguments *arguments, double *tolerance, Error *error)
{
    double percent = 100 * DEFAULT_TOLERANCE;
    const bool valid = arguments_real(arguments, OPTION_TOLERANCE, &percent, error);
    *tolerance = percent / 100;
    return valid;
}

bool inputs_directory(const Arguments *arguments, const char **directory, Error *error)
{
    *directory = arguments_text(arguments, OPTION_DIRECTORY, "");
    return **directory != '\0' ||
           FAIL(error, EXIT_BAD_INPUT, "name a directory to write into with -o DIR");
}
