/* CSV as spreadsheets save it, through libcsv: columns go by name, in any order or letter case. */
#ifndef DSBENCH_BASE_SHEET_H
#define DSBENCH_BASE_SHEET_H

#include "base/arena.h"

#include <stdio.h>

typedef struct {
    const char *const *names; /* NULL-ended; case and punctuation do not count */
    const char *delimiters;   /* those that the header may use */
} SheetColumns;

typedef struct {
    const char *start;
    size_t line;
    char delimiter;
} SheetHeader;

/* The arrays follow the order of the names. */
typedef struct {
    const char **fields; /* NULL for a column that the file lacks */
    bool *changed;       /* since the last row handed over; most fields repeat it */
    size_t line;
    const char *other_column; /* the first in the header that is none of the names, or NULL */
} SheetRow;

typedef bool SheetRowHandler(void *context, const SheetRow *row, Error *error);

/* The header is the first line that holds three of the names. */
bool sheet_find_header(const char *text, const SheetColumns *columns, SheetHeader *header);

/* Hands over every row below the header but empty ones and repeats of the header.
 * Errors name the line. */
bool sheet_read(const SheetHeader *header, const SheetColumns *columns, SheetRowHandler *handle,
                void *context, Error *error);

/* Both of those on a file of any length, with little of it in memory at a time. Two of the names
 * make its header, and a field may be as long as a kernel's name. Errors name the file; if it has
 * no header, they say that it is not `what`. */
bool sheet_read_file(const char *path, const char *what, const SheetColumns *columns,
                     SheetRowHandler *handle, void *context, Error *error);

/* Write one field, or a row of them. A text that a spreadsheet would run as a formula gets a
 * leading apostrophe, which sheet_read takes off again. */
void sheet_write_text(FILE *out, const char *text);
void sheet_write_row(FILE *out, const char *const *fields, size_t count);

#endif
