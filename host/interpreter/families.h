/* Decodes the instructions that have no row, from the family that their name shows. */
#ifndef DSBENCH_INTERPRETER_FAMILIES_H
#define DSBENCH_INTERPRETER_FAMILIES_H

#include "interpreter/program.h"

typedef struct {
    const char *name; /* it ends at `length`, not at a NUL */
    size_t length;
    Operands operands;
} Spelling;

/* A memory or DS instruction, or else what family_decode_unknown() gives. */
void family_decode(const Spelling *spelling, Op *op);

/* Makes it OP_UNKNOWN with all that it may write, or a jump to an unknown place if it may be one.
 */
void family_decode_unknown(const Spelling *spelling, Op *op);

/* The registers that an instruction may reach from this one, if an index is added to it. */
Operand family_indexed_reach(Operand base);

#endif
