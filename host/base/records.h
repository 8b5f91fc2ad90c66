/* Rows of named fields for programs to read: CSV, or JSON as one array of objects. */
#ifndef DSBENCH_BASE_RECORDS_H
#define DSBENCH_BASE_RECORDS_H

#include <stdbool.h>
#include <stdio.h>

/* An empty text is not known, which JSON writes as null. */
typedef struct {
    const char *text;
    bool is_number;
} Field;

typedef struct {
    FILE *out;
    bool as_json;
    const Field *names;
    size_t columns;
    size_t written;
} Records;

/* `names` and every row have `columns` fields. */
Records records_start(FILE *out, bool as_json, const Field *names, size_t columns);
void records_write(Records *records, const Field *row);
void records_finish(const Records *records);

#endif
