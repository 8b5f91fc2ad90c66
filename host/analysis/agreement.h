/* How well the bank model's predictions agree with the times beside them.
 *
 * Rows of one sequence that differ only in their addresses should take
 *     max(floor, fixed + scale * predicted cycles),
 * since moving the data can take longer than the banks do. The floor is their least time, and the
 * line is the one that fits most of them. */
#ifndef DSBENCH_ANALYSIS_AGREEMENT_H
#define DSBENCH_ANALYSIS_AGREEMENT_H

#include "results/results.h"

typedef struct {
    const Row *row;
    double ratio; /* its time over the one that its prediction stands for */
} Disagreement;

typedef struct {
    size_t agreeing;
    size_t on_floor; /* of those, how many the floor sets, which would hide a small conflict */
    size_t unjudged; /* with a verdict but no count of cycles, or with no usable time */
    LIST(Disagreement) disagreements;
} Agreement;

/* All zero if no row has a prediction. */
Agreement agreement_of(Arena *arena, const Table *table);

#endif
