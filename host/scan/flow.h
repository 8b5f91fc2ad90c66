/* The control flow of a function: its basic blocks and loops, in the order in which to run them. */
#ifndef DSBENCH_SCAN_FLOW_H
#define DSBENCH_SCAN_FLOW_H

#include "base/limits.h"
#include "interpreter/program.h"

/* Until base/limits.h has them. */
#define LIMIT_GROUP_STEPS 4000000
#define LIMIT_UNKNOWN_TRIPS 32
#define LIMIT_WAVE_PATHS 512
#define LIMIT_LOOP_NESTING 32
#define LIMIT_CALL_DEPTH 32
#define LIMIT_SCRATCH_BYTES 4096
#define LIMIT_KEPT_VISITS 131072

enum { NO_BLOCK = INT32_MAX, SCALAR_SET_WORDS = (SCALAR_COUNT + 63) / 64 };

/* A bit for each scalar register, and from the next whole word on one for each vector register. */
typedef struct {
    uint64_t words[SCALAR_SET_WORDS + VECTOR_COUNT / 64];
} RegisterSet;

typedef struct {
    uint32_t first_op;
    uint32_t end_op;
    uint32_t following; /* the block that it falls into, or that its call returns to */
    uint32_t taken;     /* the block that its branch leads to */
    uint32_t loop_end;  /* the block after the loop that it heads; 0 if it heads none */
    uint32_t join;      /* the first block that all ways from here pass */
    bool matters;       /* an LDS access, a call or a return can follow */
    /* What the registers are used for from its start on. These only guide which paths are merged,
     * so an omission costs precision and never truth. */
    RegisterSet addressing;
    RegisterSet steering;
} BasicBlock;

/* Block 0 is the entry. A loop's blocks are consecutive, with its head first, and every edge leads
 * forward but those to the head of a loop around it. Code that no edge reaches is left out. */
typedef LIST(BasicBlock) Flow;

/* False if loops are nested deeper than LIMIT_LOOP_NESTING. */
bool flow_make(Arena *arena, const Program *program, size_t entry, Flow *flow);

/* DS instructions but the cross-lane ones, flat accesses, and loads straight into the LDS. */
bool op_may_use_lds(const Op *op);

bool op_is_call(const Op *op);

#endif
