/* A function's control-flow graph: its basic blocks and loops, in the order in which to run them.
 */
#ifndef DSBENCH_SCAN_EXPLORER_FLOW_H
#define DSBENCH_SCAN_EXPLORER_FLOW_H

#include "gpu/interpreter/program.h"

enum { NO_BLOCK = INT32_MAX };

typedef struct {
    uint32_t first_op;
    uint32_t end_op;
    uint32_t following;      /* the block that it falls into, or that its call returns to */
    uint32_t taken;          /* the block that its branch leads to */
    uint32_t loop_end;       /* the block after the loop that it heads; 0 if it heads none */
    uint32_t post_dominator; /* the first block that all ways from here pass */
} BasicBlock;

/* Block 0 is the entry. A loop's blocks are consecutive, with its head first, and every edge leads
 * forward but those to the head of a loop around it. Code that no edge reaches is left out. */
typedef LIST(BasicBlock) Flow;

/* Empty if loops are nested deeper than LIMIT_LOOP_NESTING. */
Flow flow_make(Arena *arena, const Program *program, size_t entry);

bool op_is_call(const Op *op);

#endif
