/* The lines above a printed table, and reading its two sentences back. */
#ifndef DSBENCH_RESULTS_TABLE_HEADER_H
#define DSBENCH_RESULTS_TABLE_HEADER_H

#include "results/results.h"

/* The columns of a table in Markdown; NULL-ended. */
extern const char *const markdown_headings[];

/* "2 billion wave accesses on one WGP": what `seconds` counts. Empty if the table does not know. */
const char *table_unit(Arena *arena, const Table *table);

/* The platform, the device and the source mark. */
Strings table_origin_lines(Arena *arena, const Table *table);

/* Those, then what a time counts and the address pattern. */
Strings table_header_lines(Arena *arena, const Table *table);

/* If the sentence is at the cursor, these take what it says and move past it. A sentence that
 * leaves the pattern to the rows gives ADDRESSES_UNSTATED. */
bool table_header_read_unit(const char **cursor, double *accesses, Mode *mode);
bool table_header_read_pattern(const char **cursor, PatternKind *pattern);

/* Moves past a heading of a Markdown table, or the HTML that folds one. */
bool table_header_skip_heading(const char **cursor);

#endif
