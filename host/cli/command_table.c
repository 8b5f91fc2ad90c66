#include "cli/commands.h"
#include "cli/inputs.h"
#include "render/tables.h"

bool command_table(const Arguments *arguments, Error *error)
{
    Page page;
    Results results;
    if (!arguments_page(arguments, OPTION_TABLE_FORMAT, &page, error) ||
        !inputs_results(arguments, &results, error)) {
        return false;
    }
    render_results(&page, &results, arguments_has(arguments, OPTION_CYCLES));
    return true;
}
