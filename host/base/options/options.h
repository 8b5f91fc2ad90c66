/* The table of options, from which parsing, --help, the man page and bash completion all come. */
#ifndef DSBENCH_BASE_OPTIONS_OPTIONS_H
#define DSBENCH_BASE_OPTIONS_OPTIONS_H

#include "base/list.h"

typedef enum {
    OPTION_END, /* closes a command's list */
#define OPTION(id, ...) id,
#include "base/options/options.def"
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

#endif
