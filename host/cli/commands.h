/* The tables of commands and options, and the help that is made of them. */
#ifndef DSBENCH_CLI_COMMANDS_H
#define DSBENCH_CLI_COMMANDS_H

#include "base/options/command.h"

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

extern const Option options[OPTION_COUNT];

/* Such as "-o, --output FILE". */
const char *option_synopsis(Arena *arena, OptionId id);

/* The help text, with the choices where there are some. */
const char *option_description(Arena *arena, OptionId id);

/* What --help prints. */
void help_program(FILE *out);
void help_command(Arena *arena, FILE *out, const Command *command);

#endif
