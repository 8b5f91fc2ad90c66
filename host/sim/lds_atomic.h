/* The arithmetic of the simulator's DS atomics. */
#ifndef DSBENCH_SIM_LDS_ATOMIC_H
#define DSBENCH_SIM_LDS_ATOMIC_H

#include "isa/operation.h"

/* What the LDS holds afterwards, given what it held and the data operands as they are encoded.
 * Only the operation's own bytes of the result count. Floats round to nearest even. */
uint64_t lds_atomic_update(const Operation *operation, uint32_t generation, uint64_t old,
                           uint64_t data0, uint64_t data1);

#endif
