/* Works out an ALU instruction from its row, as far as its sources are known. */
#ifndef DSBENCH_INTERPRETER_ALU_H
#define DSBENCH_INTERPRETER_ALU_H

#include "interpreter/wave.h"

/* For OP_ALU and OP_UNKNOWN. An op and its partner both read before either writes. */
void alu_execute(Wave *wave, const Op *op);

/* Whether any bit of the words is set, as 0 or 1. */
Scalar alu_is_nonzero(const Scalar *words, uint32_t count);

/* The same for a lane mask. One that holds all of EXEC counts as having one
 * unless EXEC is known to be 0: compilers test uniform conditions that way, and only while some
 * lane is on. */
Scalar alu_mask_is_set(const Wave *wave, const Scalar *words, uint32_t count);

#endif
