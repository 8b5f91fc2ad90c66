/* The results CSV. It is written with each row's own provenance, also as JSON, and is read back
 * even after a spreadsheet has saved it. */
#ifndef DSBENCH_RESULTS_CSV_H
#define DSBENCH_RESULTS_CSV_H

#include "base/sheet.h"
#include "results/reading.h"

#include <stdio.h>

/* False if the text is not a results CSV. */
bool results_find_csv_header(const char *text, SheetHeader *header);

bool results_read_csv(Reading *reading, const SheetHeader *header, Error *error);

void results_write_csv(FILE *out, const Results *results);
void results_write_json(FILE *out, const Results *results);

#endif
