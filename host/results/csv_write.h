/* Writes results as CSV or JSON, each row with its own provenance. */
#ifndef DSBENCH_RESULTS_CSV_WRITE_H
#define DSBENCH_RESULTS_CSV_WRITE_H

#include "results/results.h"

#include <stdio.h>

void results_write_csv(FILE *out, const Results *results);
void results_write_json(FILE *out, const Results *results);

#endif
