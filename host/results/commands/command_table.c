#include "base/options/command.h"
#include "results/commands/inputs.h"
#include "results/pages/results_pages.h"

static bool execute(const Arguments *arguments, Error *error)
{
    Page page;
    Results results;
    if (!arguments_page(arguments, OPTION_TABLE_FORMAT, &page, error) ||
        !inputs_results(arguments, &arguments->files, &results, error)) {
        return false;
    }
    render_results(&page, &results, arguments_has(arguments, OPTION_CYCLES));
    return true;
}

const Command command_table = {"table",
                               "[FILE...]",
                               "Print results",
                               ACCEPTS(OPTION_TABLE_FORMAT, OPTION_CYCLES, OPTION_TARGET),
                               EXAMPLES("dsbench table mine.csv --format markdown",
                                        "git log --grep=D123956 | dsbench table - --format csv"),
                               .run = execute};
