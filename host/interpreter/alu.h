/* Executes ALU instructions, and those that the interpreter does not know. */
#ifndef DSBENCH_INTERPRETER_ALU_H
#define DSBENCH_INTERPRETER_ALU_H

#include "interpreter/wave.h"

/* For OP_ALU and OP_UNKNOWN. An op and its partner both read before either writes. */
void alu_execute(Wave *wave, const Op *op);

#endif
