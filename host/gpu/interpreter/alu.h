/* Executes ALU instructions, and those that the interpreter does not know. */
#ifndef DSBENCH_GPU_INTERPRETER_ALU_H
#define DSBENCH_GPU_INTERPRETER_ALU_H

#include "gpu/interpreter/wave.h"

/* For OP_ALU and OP_UNKNOWN. An op and its partner both read before either writes. */
void alu_execute(Wave *wave, const Op *op);

/* evaluate.c: works out an ALU instruction's results from its row, as far as they are known. */

/* The words of each result, before they are written. */
typedef struct {
    Vector vectors[2];
    Scalar scalars[MOST_RESULTS][2];
} Effect;

/* True if every bit of every source was known. */
bool evaluate_lanes(const Wave *wave, const Op *op, Effect *effect);

/* Nothing is known, except that a comparison gives 0 in the lanes that are off. */
void evaluate_as_unknown(const Wave *wave, const Op *op, Taint taint, Effect *effect);

/* offsets.c: adds to the first result what follows from the sources' uniform bases. */
void offsets_refine(const Wave *wave, const Op *op, Effect *effect);

#endif
