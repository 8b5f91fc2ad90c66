/* How well a run's rows agree with the cost model. This only reads them: a row that disagrees is
 * evidence against the model, not against the run. */
#ifndef DSBENCH_RESULTS_COMPARE_AGREEMENT_H
#define DSBENCH_RESULTS_COMPARE_AGREEMENT_H

#include "results/rows/results.h"

/* The model fits nearly all published timings so closely. */
#define MODEL_TOLERANCE 0.10

typedef struct {
    const Row *row;
    RowPrediction prediction;
    double ratio; /* its cycles over the predicted ones */
} ModelMiss;

typedef struct {
    size_t agreeing;
    size_t unjudged;        /* unpriced, with few waves, or with no counted cycles */
    LIST(ModelMiss) misses; /* the worst first */
} ModelAgreement;

/* All zero for a table that is published or predicted. */
ModelAgreement model_agreement(Arena *arena, const Table *table);

#endif
