/* --help. */
#ifndef DSBENCH_CLI_HELP_H
#define DSBENCH_CLI_HELP_H

#include "cli/commands.h"

void help_program(FILE *out);
void help_command(Arena *arena, FILE *out, const Command *command);

#endif
