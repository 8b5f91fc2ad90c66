/* What LLVM makes of a plain access that is misaligned, if it is told the true alignment. */
#ifndef DSBENCH_CONFLICTS_PIECES_H
#define DSBENCH_CONFLICTS_PIECES_H

#include "isa/sequence.h"
#include "llvm/rank_table.h"

/* Aligned instructions that move the same bytes, counted from the first, which is aligned by
 * `align`. NULL if the sequence is not plain, or if LLVM leaves some of it misaligned. */
const Sequence *pieces_of(Arena *arena, const RankTable *ranks, const Sequence *sequence,
                          uint32_t align);

#endif
