/* The lines above a printed table, and reading them back. */
#ifndef DSBENCH_RESULTS_TABLE_HEADER_H
#define DSBENCH_RESULTS_TABLE_HEADER_H

#include "results/results.h"
#include "results/text_words.h"

/* Opens the line that says where the numbers came from. Without it they count as published. */
#define SOURCE_MARK "dsbench source:"

/* The columns of a table in Markdown; NULL-ended. */
extern const char *const markdown_headings[];

/* "2 billion wave accesses on one WGP": what `seconds` counts. Empty if the table does not know. */
const char *table_unit(Arena *arena, const Table *table);

/* The platform, the device and the source mark. Then, unless it is an instruction table, what a
 * time counts and the address pattern. */
Strings table_header_lines(Arena *arena, const Table *table);

/* Reads what follows SOURCE_MARK into the table. `rows` is how many the table had when it was
 * printed, or 0 if the mark does not say. */
bool table_header_take_mark(Arena *arena, TextCursor *cursor, Table *table, uint32_t *rows,
                            Error *error);

/* These take their sentence if it is next. One that leaves the pattern to the rows gives
 * ADDRESSES_UNSTATED. */
bool table_header_take_unit(TextCursor *cursor, double *accesses, Mode *mode);
bool table_header_take_pattern(TextCursor *cursor, PatternKind *pattern);

/* Takes a heading of a Markdown table, or the HTML that folds one. */
bool table_header_take_heading(TextCursor *cursor);

#endif
