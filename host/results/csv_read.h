/* Reads a results CSV, also one that has been through a spreadsheet. */
#ifndef DSBENCH_RESULTS_CSV_READ_H
#define DSBENCH_RESULTS_CSV_READ_H

#include "base/sheet.h"
#include "results/reading.h"

/* False if the text is not a results CSV. */
bool results_find_csv_header(const char *text, SheetHeader *header);

bool results_read_csv(Reading *reading, const SheetHeader *header, Error *error);

#endif
