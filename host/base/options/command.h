/* A command: what it is for, what it accepts, and the function that runs it. */
#ifndef DSBENCH_BASE_OPTIONS_COMMAND_H
#define DSBENCH_BASE_OPTIONS_COMMAND_H

#include "base/options/arguments.h"

/* False with an error. A finding is an error with EXIT_FINDING, raised after all output. */
typedef bool CommandFunction(const Arguments *arguments, Error *error);

typedef struct {
    const char *name;
    const char *operands; /* empty if it takes no files */
    const char *summary;
    const OptionId *options;
    const char *const *examples;
    CommandFunction *run;
} Command;

#define ACCEPTS(...) .options = ((const OptionId[]){__VA_ARGS__, OPTION_HELP, OPTION_END})
#define EXAMPLES(...) .examples = ((const char *const[]){__VA_ARGS__, NULL})

#endif
