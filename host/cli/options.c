#include "cli/commands.h"

#include "base/page/gnuplot.h"
#include "base/page/page.h"
#include "base/text.h"
#include "gpu/isa/operation.h"
#include "gpu/isa/target.h"
#include "results/charts/sketch.h"

static const char *const wave_sizes[] = {"32", "64", NULL};

/* In the order of the planner's PatternChoice, and of AccessClass. */
static const char *const pattern_choice_names[] = {"", "shared", "dense", "both", NULL};
static const char *const class_names[] = {"write", "read", "atomic", "crosslane", "all", NULL};

const Option options[OPTION_COUNT] = {
#define OPTION(id, name, value, ...) [id] = {name, value, .help = __VA_ARGS__},
#include "base/options/options.def"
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
