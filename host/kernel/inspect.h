/* Proves from the disassembly that built code times what its label says. */
#ifndef DSBENCH_KERNEL_INSPECT_H
#define DSBENCH_KERNEL_INSPECT_H

#include "isa/listing.h"
#include "kernel/source.h"

/* The indices of its first statement and of the branch back to that. A kernel's other loops copy
 * the LDS image, so this is the one with no global access. False unless there is exactly one. */
bool kernel_find_timed_loop(const Function *function, size_t *first, size_t *branch);

/* Every kernel of the set must be there, for the right machine, with no spill and no LDS of its
 * own, and its timed loop must be exactly the sequence, a wait and the counter. The object must
 * have passed code_object_check. */
bool kernel_inspect(Arena *arena, Bytes object, const KernelSet *set, Error *error);

/* The same, for an object that is already disassembled. */
bool kernel_inspect_listing(Arena *arena, Bytes object, const Listing *listing,
                            const KernelSet *set, Error *error);

#endif
