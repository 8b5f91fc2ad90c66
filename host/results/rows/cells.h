/* When two times of a cell differ, and what is known of the cell's addresses. */
#ifndef DSBENCH_RESULTS_ROWS_CELLS_H
#define DSBENCH_RESULTS_ROWS_CELLS_H

#include "results/rows/results.h"

#define DEFAULT_TOLERANCE 0.05

/* 1 if `left` is slower, -1 if it is faster, and 0 unless one is more than `tolerance` slower and
 * the intervals do not touch. */
int estimates_differ(Estimate left, Estimate right, double tolerance);

/* The faster of two rows, either of which may be NULL. A row of wrong data never beats a time. */
const Row *better_row(const Row *best, const Row *row);

PatternKind cell_pattern(const Cell *cell);

/* True for the three tables of LLVM's commits. They state no addresses, but their times show that
 * no banks conflicted. Nothing of the kind is known of another pasted table. */
bool table_is_inferred_conflict_free(const Table *table);

/* A cell of such a table, unless it states its addresses. */
bool cell_is_inferred_conflict_free(const Cell *cell);

/* For pairing cells: unstated addresses get a stride of 0, like a run with shared addresses. */
Axes cell_inferred_axes(const Cell *cell);

#endif
