#include "base/options/command.h"
#include "base/text.h"
#include "results/charts/time_charts.h"
#include "results/commands/inputs.h"

static bool execute(const Arguments *arguments, Error *error)
{
    Arena *arena = arguments->arena;
    const char *directory = NULL;
    ImageFormat format = IMAGE_SVG;
    Quantity quantity = QUANTITY_AUTO;
    Results results;
    if (!inputs_directory(arguments, &directory, error) ||
        !arguments_choice(arguments, OPTION_IMAGE_FORMAT, &format, error) ||
        !arguments_choice(arguments, OPTION_QUANTITY, &quantity, error) ||
        !inputs_results(arguments, &arguments->files, &results, error)) {
        return false;
    }
    Charts charts = {0};
    LIST_EACH (table, &results) {
        const size_t before = charts.count;
        time_charts_add(arena, *table, quantity, &charts);
        if (charts.count == before) {
            return FAIL(error, EXIT_BAD_INPUT, "%s has no %s to draw for %s", (*table)->name,
                        quantity == QUANTITY_AUTO ? "times" : quantity_names[quantity],
                        (*table)->target);
        }
    }
    if (!charts_draw(arena, &charts, directory, format, error)) {
        return false;
    }
    LIST_EACH (chart, &charts) {
        printf("%s/%s\n", text_one_line(arena, directory), chart->file);
    }
    return true;
}

const Command command_plot = {
    "plot",
    "[FILE...] -o DIR",
    "Draw results with gnuplot",
    ACCEPTS(OPTION_DIRECTORY, OPTION_IMAGE_FORMAT, OPTION_QUANTITY, OPTION_TARGET),
    EXAMPLES("dsbench plot -o published-plots",
             "dsbench plot mine.csv -o plots --format png --quantity peak"),
    .run = execute};
