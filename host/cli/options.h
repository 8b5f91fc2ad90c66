/* The table of options, from which parsing, --help, the man page and bash completion all come. */
#ifndef DSBENCH_CLI_OPTIONS_H
#define DSBENCH_CLI_OPTIONS_H

#include "base/list.h"

typedef enum {
    OPTION_END, /* closes a command's list */
#define OPTION(id, ...) id,
#include "cli/options.def"
#undef OPTION
    OPTION_COUNT
} OptionId;

typedef struct {
    const char *name;
    const char *value; /* what --help calls it; NULL for a flag */
    const char *help;
    const char *const *choices;
    char letter;
} Option;

extern const Option options[OPTION_COUNT];

/* Such as "-o, --output FILE". */
const char *option_synopsis(Arena *arena, OptionId id);

/* The help text, with the choices where there are some. */
const char *option_description(Arena *arena, OptionId id);

#endif
