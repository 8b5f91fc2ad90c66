#include "cli/inputs.h"

#include "analysis/verdict.h"
#include "base/input.h"
#include "base/text.h"
#include "results/load.h"

bool inputs_results(const Arguments *arguments, Results *results, Error *error)
{
    return results_load(arguments->arena, &arguments->files,
                        arguments_text(arguments, OPTION_TARGET, NULL), results, error);
}

bool inputs_check_judgeable(const Arguments *arguments, const Results *results, Error *error)
{
    size_t left_out = 0;
    LIST_EACH (table, results) {
        if ((*table)->source == SOURCE_SIMULATED &&
            !arguments_has(arguments, OPTION_ALLOW_SIMULATED)) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "%s is simulated and says nothing of a real GPU; --allow-simulated judges "
                        "it anyway",
                        (*table)->name);
        }
        LIST_EACH (row, &(*table)->rows) {
            left_out += !row_is_one_access(*row);
        }
    }
    if (left_out > 0) {
        note("%zu row%s not judged: verdicts are on the throughput of sequences that move one "
             "contiguous access",
             left_out, text_plural(left_out));
    }
    return true;
}

bool inputs_tolerance(const Arguments *arguments, double *tolerance, Error *error)
{
    double percent = 100 * DEFAULT_TOLERANCE;
    const bool valid = arguments_real(arguments, OPTION_TOLERANCE, &percent, error);
    *tolerance = percent / 100;
    return valid;
}

bool inputs_rank_table(const Arguments *arguments, RankTable *ranks, const char **title,
                       Error *error)
{
    const char *path = arguments_text(arguments, OPTION_RANKS, NULL);
    *title = path != NULL
                 ? arena_printf(arguments->arena, "The speed ranks in %s", input_name(path))
                 : "LLVM's speed ranks";
    return rank_table_load(arguments->arena, path, ranks, error);
}

bool inputs_llc(const Arguments *arguments, OptionId path, Llc *llc, Error *error)
{
    *llc = (Llc){.path = arguments_text(arguments, path, NULL),
                 .triple = arguments_text(arguments, OPTION_TRIPLE, DEFAULT_TRIPLE),
                 .mattr = "",
                 .timeout_seconds = DEFAULT_LLC_TIMEOUT_SECONDS};
    LIST_EACH (features, &arguments->values[OPTION_MATTR]) {
        llc->mattr = text_join(arguments->arena, llc->mattr, ",", *features);
    }
    return arguments_real(arguments, OPTION_TIMEOUT, &llc->timeout_seconds, error) &&
           arguments_number(arguments, OPTION_BATCH, &llc->batch, error) &&
           llc_open(arguments->arena, llc, error);
}

bool inputs_directory(const Arguments *arguments, const char **directory, Error *error)
{
    *directory = arguments_text(arguments, OPTION_DIRECTORY, "");
    return **directory != '\0' ||
           FAIL(error, EXIT_BAD_INPUT, "name a directory to write into with -o DIR");
}
