/* The results CSV. It is written with each row's own provenance, also as JSON, and is read back
 * even after a spreadsheet has saved it. */
#ifndef DSBENCH_RESULTS_CSV_H
#define DSBENCH_RESULTS_CSV_H

#include "base/sheet.h"
#include "results/reading.h"

#include <stdio.h>

/* A text is a results CSV if sheet_find_header finds these in it. */
extern const SheetColumns results_csv_columns;

bool results_read_csv(Reading *reading, const SheetHeader *header, Error *error);

void results_write(FILE *out, const Results *results, bool as_json);

#endif
