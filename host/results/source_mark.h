/* The line that says where a printed table's numbers came from, such as
 * "dsbench source: measured [table: run-1] [mode: wgp]". Without it they count as published. */
#ifndef DSBENCH_RESULTS_SOURCE_MARK_H
#define DSBENCH_RESULTS_SOURCE_MARK_H

#include "results/results.h"

#define SOURCE_MARK "dsbench source:"

/* Empty for a published table with no credit, which is thus printed as it came. */
const char *source_mark_format(Arena *arena, const Table *table);

/* Reads what follows SOURCE_MARK into the table, and moves the cursor past it. `rows` is how many
 * the table had when it was printed, or 0 if the mark does not say. */
bool source_mark_parse(Arena *arena, const char **cursor, Table *table, uint32_t *rows,
                       Error *error);

#endif
