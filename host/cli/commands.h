/* The commands: what each is for, what it accepts, and the function that runs it. */
#ifndef DSBENCH_CLI_COMMANDS_H
#define DSBENCH_CLI_COMMANDS_H

#include "cli/arguments.h"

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

/* In the order of --help; NULL ends it. */
extern const Command *const commands[];

#define PROGRAM_SUMMARY                                                                            \
    "time AMD GPU LDS instructions, judge LLVM's choices, and find bank conflicts"
#define FILE_EXPLANATION                                                                           \
    "FILE is a results CSV or a pasted commit-style table; '-' is standard input. With no FILE, "  \
    "the rows published with LLVM changes in 2022 are used."

/* Each is defined in the file of its name. */
extern const Command command_doctor, command_devices, command_list, command_verify, command_run,
    command_table, command_plot, command_ranks, command_audit, command_choices, command_compare,
    command_report, command_conflicts, command_banks, command_scan;

/* What --help prints. */
void help_program(FILE *out);
void help_command(Arena *arena, FILE *out, const Command *command);

#endif
