/* What the CSV reader and the text reader share while they read one input. */
#ifndef DSBENCH_RESULTS_FILES_READING_H
#define DSBENCH_RESULTS_FILES_READING_H

#include "base/map.h"
#include "results/rows/results.h"

typedef struct {
    Arena *arena;
    const char *file;   /* for messages */
    const char *stem;   /* names a table that has no name of its own */
    const char *target; /* for a table that names none; may be NULL */
    Results tables;
    Map sequences[2]; /* by `exact`; see reading_sequence */
} Reading;

/* sequence_parse or its exact form, once for each distinct text. */
const Sequence *reading_sequence(Reading *reading, const char *text, bool exact, Error *error);

/* Sets the table's target and full target ID from either, or else from the option. */
bool reading_set_target(const Reading *reading, Table *table, Error *error);

/* Checks what no row may do, and adds a copy of it. */
bool reading_add_row(const Reading *reading, Table *table, const Row *row, Error *error);

#endif
