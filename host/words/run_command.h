/* The `dsbench run` command that times a case. Every piece of such advice is built here. */
#ifndef DSBENCH_WORDS_RUN_COMMAND_H
#define DSBENCH_WORDS_RUN_COMMAND_H

#include "analysis/choices.h"
#include "analysis/finding.h"

/* Times the contest in the cell. If `list` names a file that holds its sequences, the command reads
 * that where it can. Empty if no run would give a verdict. */
const char *words_run_command(Arena *arena, const Cell *cell, Contest contest, const char *list);

/* Likewise for a pick and its rival, on a dense array. */
const char *words_pick_command(Arena *arena, const Llc *llc, const Pick *pick, const char *list);

#endif
