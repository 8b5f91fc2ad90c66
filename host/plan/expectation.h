/* What the bank model expects of a case, and how slow it could be on any real device. */
#ifndef DSBENCH_PLAN_EXPECTATION_H
#define DSBENCH_PLAN_EXPECTATION_H

#include "banks/model.h"
#include "plan/case.h"

typedef struct {
    RowPrediction prediction;
    double most_cycles; /* for one access; more than this is not the LDS's doing */
} Expectation;

/* `layouts` is from bank_layouts. The case's waves must be settled. */
Expectation expectation_of(const Layout *layouts, const Case *item, uint32_t wave_size);

#endif
