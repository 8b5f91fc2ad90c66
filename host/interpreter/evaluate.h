/* Works out the results of an ALU instruction from its row, as far as its sources are known. */
#ifndef DSBENCH_INTERPRETER_EVALUATE_H
#define DSBENCH_INTERPRETER_EVALUATE_H

#include "interpreter/wave.h"

/* The words of each result, before they are written. */
typedef struct {
    Vector vectors[2];
    Scalar scalars[MOST_RESULTS][2];
} Effect;

void evaluate_lanes(const Wave *wave, const Op *op, Effect *effect);

/* Nothing is known, except that a comparison gives 0 in the lanes that are off. */
void evaluate_as_unknown(const Wave *wave, const Op *op, Cause cause, Effect *effect);

#endif
