/* What the bank and cost models say of a row, and rows that hold nothing else. */
#ifndef DSBENCH_RESULTS_ROWS_PREDICTED_H
#define DSBENCH_RESULTS_ROWS_PREDICTED_H

#include "gpu/banks/cost.h"
#include "results/rows/results.h"

/* The machine that the table was timed on, with the defaults for what it does not state. False for
 * a target that dsbench does not know. */
bool table_machine(const Table *table, Machine *machine);

/* With no rows yet. */
Table predicted_table(const Machine *machine);

/* A predicted row for the same case as `timed`, of which only the sequence, its label, the axes and
 * the addresses count. With 0 waves, the unit is busy. Where the model has no figure, the status is
 * STATUS_UNPRICED and there is no time. */
Row predicted_row(const BankFile *banks, const Machine *machine, const Row *timed);

#endif
