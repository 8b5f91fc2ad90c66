/* Results in files: a CSV, or a printed table. */
#ifndef DSBENCH_RESULTS_FILES_FILES_H
#define DSBENCH_RESULTS_FILES_FILES_H

#include "base/input.h"
#include "base/sheet.h"
#include "results/files/reading.h"
#include "results/rows/results.h"

#include <stdio.h>

/* load.c: results from files of either kind, or the published rows. */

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

/* csv.c: the results CSV. It is written with each row's own provenance, also as JSON, and is read
 * back even after a spreadsheet has saved it. */

/* A text is a results CSV if sheet_find_header finds these in it. */
extern const SheetColumns results_csv_columns;

bool results_read_csv(Reading *reading, const SheetHeader *header, Error *error);

void results_write(FILE *out, const Results *results, bool as_json);

#endif
