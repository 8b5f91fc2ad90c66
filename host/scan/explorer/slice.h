/* Which registers and instructions of a function its LDS addresses and its branches depend on. */
#ifndef DSBENCH_SCAN_EXPLORER_SLICE_H
#define DSBENCH_SCAN_EXPLORER_SLICE_H

#include "scan/explorer/flow.h"

enum { SCALAR_SET_WORDS = (SCALAR_COUNT + 63) / 64 };

/* A bit for each scalar register, and from the next whole word on one for each vector register. */
typedef struct {
    uint64_t words[SCALAR_SET_WORDS + VECTOR_COUNT / 64];
} RegisterSet;

/* Vectors that are read in lanes which a saved mask will turn on again. */
typedef struct {
    uint32_t mask; /* its first SGPR, or ANY_MASK */
    RegisterSet vectors;
} LiveUnderMask;

enum { ANY_MASK = SCALAR_COUNT, MOST_SAVED_MASKS = 10 };

/* What the registers are used for, from the start of a block on. */
typedef struct {
    bool matters; /* an LDS access, a call or a return can follow */
    /* It ends in a branch on EXEC past code that sets a scalar, other than a lane mask, which is
     * read later. Scalar code runs with no lane on, so then it matters whether the branch is taken.
     */
    bool guards_scalars;
    /* What a later LDS address is made of, and what a later branch tests. These two only guide
     * which paths are merged. */
    RegisterSet addressing;
    RegisterSet branching;
    RegisterSet live; /* all that a needed instruction may read */
    size_t mask_count;
    LiveUnderMask under_masks[MOST_SAVED_MASKS];
} LiveSets;

/* An omission here makes a value unknown, so it costs precision and never truth. */
typedef struct {
    LiveSets *blocks;
    bool *is_needed;       /* for each op */
    bool follows_pointers; /* a lane may point into the code object's constants or the arguments */
    bool watches_block;
} Slice;

typedef struct {
    bool has_given_arguments;
    bool watches_block; /* every load that may read the block's size is needed */
} SliceOptions;

Slice slice_find(Arena *arena, const Program *program, const Flow *flow, SliceOptions options,
                 uint32_t wave_size);

/* It neither calls, returns nor reads its own address, so nothing else in its file can matter. */
bool program_is_self_contained(const Program *program);

void register_set_add(RegisterSet *set, Operand operand);

static inline bool register_set_has(const RegisterSet *set, OperandKind kind, uint32_t index)
{
    const uint32_t word = index / 64 + (kind == OPERAND_VECTOR ? SCALAR_SET_WORDS : 0);
    return (set->words[word] >> index % 64 & 1) != 0;
}

/* For an op that may use the LDS: its lanes lie side by side from M0 on. */
static inline bool op_addresses_by_m0(const Op *op)
{
    return op->kind == OP_MEMORY ? op->memory.uses_lds
                                 : op->kind == OP_DS && op->ds.operation != NULL &&
                                       op->ds.operation->addressing == ADDRESSING_LANE_ID;
}

#endif
