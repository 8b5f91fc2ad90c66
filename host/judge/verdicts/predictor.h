/* The cost model as verdicts ask it. Many probes ask the same, so each answer is kept. */
#ifndef DSBENCH_JUDGE_VERDICTS_PREDICTOR_H
#define DSBENCH_JUDGE_VERDICTS_PREDICTOR_H

#include "base/map.h"
#include "gpu/banks/bank_file.h"
#include "judge/verdicts/rivals.h"

typedef struct {
    Arena *arena;
    BankFile banks;
    Catalog catalog;
    Map rows;
    Map rivals;
} Predictor;

Predictor *predictor_make(Arena *arena);

/* A predicted row for the sequence on the table's machine. It has the sequence's width, and `axes`
 * otherwise. It has no time where the model has no figure. */
const Row *predictor_row(Predictor *predictor, const Table *table, Axes axes,
                         const Sequence *sequence);

/* As rivals_of. */
const Sequences *predictor_rivals(Predictor *predictor, Probe probe);

#endif
