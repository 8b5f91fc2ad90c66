/* What the bank model predicts for a sequence when each lane accesses its own element of an array.
 */
#ifndef DSBENCH_ANALYSIS_ARRAY_COST_H
#define DSBENCH_ANALYSIS_ARRAY_COST_H

#include "banks/model.h"

/* Ways and cycles are 0 if it is misaligned, or the target has no known layout. */
typedef struct {
    bool misaligned;
    uint32_t ways;
    uint32_t cycles;
    Evidence evidence; /* for the layouts behind the cycles */
} ArrayCost;

BankFile array_layouts(Arena *arena);

/* A wave size of 0 is the target's default. Nothing is known of a NULL sequence. */
ArrayCost array_cost(const BankFile *layouts, const char *target, uint32_t wave_size,
                     const Sequence *sequence, uint32_t offset);

/* The bytes of the widest piece that is misaligned at some address with this alignment; 0 if none
 * is. A compiler knows only the alignment, and not the offset that a run happens to use. */
uint32_t widest_unaligned_piece(const Sequence *sequence, uint32_t align);

/* The weaker evidence of those costs that have cycles. */
Evidence array_cost_evidence(const ArrayCost *one, const ArrayCost *other);

#endif
