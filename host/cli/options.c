#include "cli/options.h"

#include "base/text.h"
#include "charts/charts.h"
#include "page/page.h"
#include "plan/plan.h"

static const char *const wave_sizes[] = {"32", "64", NULL};

const Option options[OPTION_COUNT] = {
#define OPTION(id, name, value, ...) [id] = {name, value, .help = __VA_ARGS__},
#include "cli/options.def"
#undef OPTION
};

const char *option_synopsis(Arena *arena, OptionId id)
{
    const Option *option = &options[id];
    const char *letter = option->letter != '\0' ? arena_printf(arena, "-%c, ", option->letter) : "";
    return text_join(arena, arena_printf(arena, "%s--%s", letter, option->name), " ",
                     option->value != NULL ? option->value : "");
}

const char *option_description(Arena *arena, OptionId id)
{
    const Option *option = &options[id];
    return text_join(arena, option->help, ": ",
                     option->choices != NULL ? text_list(arena, option->choices) : "");
}
