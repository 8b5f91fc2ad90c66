/* Results from files of either kind, or the published rows. */
#ifndef DSBENCH_RESULTS_LOAD_H
#define DSBENCH_RESULTS_LOAD_H

#include "base/input.h"
#include "results/results.h"

/* Adds the tables in one input, which it changes. `target` may be NULL. */
bool results_parse(Arena *arena, const char *path, Bytes text, const char *target, Results *results,
                   Error *error);

/* The tables in the files, or with no path the published ones. `target`, unless NULL, is given
 * to a table that names none, and sends the tables of other targets to `left_out`. It is no error
 * if that leaves no results. */
bool results_load(Arena *arena, const Strings *paths, const char *target, Results *results,
                  Results *left_out, Error *error);

/* Adds the tables that LLVM published, which are the default rows. */
bool results_published(Arena *arena, Results *results, Error *error);

/* Adds the cycles that were published for the targets of `runs`. They are for comparisons alone. */
bool results_published_cycles(Arena *arena, const Results *runs, Results *results, Error *error);

/* Says whose the published tables are, for an output that has no place for it. */
void results_note_credits(Arena *arena, const Results *results);

#endif
