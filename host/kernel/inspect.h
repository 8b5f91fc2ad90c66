/* Proves from the disassembly that built code times what its label says. */
#ifndef DSBENCH_KERNEL_INSPECT_H
#define DSBENCH_KERNEL_INSPECT_H

#include "kernel/source.h"

/* Every kernel of the set must be there, for the right machine, with no spill and no LDS of its
 * own, and its timed loop must be exactly the sequence, a wait and the counter. */
bool kernel_inspect(Arena *arena, Bytes object, const KernelSet *set, Error *error);

#endif
