/* Decodes the instructions that have no row, from the family that their name shows. */
#ifndef DSBENCH_INTERPRETER_FAMILIES_H
#define DSBENCH_INTERPRETER_FAMILIES_H

#include "interpreter/op.h"

typedef struct {
    char name[64]; /* as opcodes.def would have it */
    bool is_sdwa;
    Operands operands;
} InstructionText;

/* A memory or DS instruction, or else what family_decode_unknown() gives. */
void family_decode(const InstructionText *written, Op *op);

/* OP_UNKNOWN with all that it may write, or a jump to an unknown place if it may be one. */
void family_decode_unknown(const InstructionText *written, Op *op);

/* The registers that an instruction may reach from this one, if an index is added to it. */
Operand family_indexed_reach(Operand base);

#endif
