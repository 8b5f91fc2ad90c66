/* A case is one sequence at one point on every axis: its addresses, its row, and what the bank
 * model expects of it. */
#ifndef DSBENCH_PLAN_CASE_H
#define DSBENCH_PLAN_CASE_H

#include "address/pattern.h"
#include "banks/model.h"
#include "results/results.h"

/* Moving a pattern by this changes no alignment, bank or permute's lane. */
enum { BANK_PERIOD = 256 };

typedef struct {
    const Sequence *sequence;
    const Pattern *pattern; /* NULL: lane * stride */
    Axes axes;              /* `waves` is 0 until a device settles the default */
} Case;

typedef LIST(Case) Cases;

uint32_t case_lane_address(const Case *item, uint32_t lane);
uint32_t case_active_lanes(const Case *item, uint32_t wave_size);

/* The bytes of LDS that one wave needs. */
uint32_t case_span(const Case *item, uint32_t wave_size);

/* A row that names the case and has no result yet. */
Row case_row(const Case *item);

typedef struct {
    RowPrediction prediction;
    double most_cycles; /* for one access; more than this is not the LDS's doing */
} Expectation;

/* `layouts` is from bank_layouts. The case's waves must be settled. */
Expectation expectation_of(const Layout *layouts, const Case *item, uint32_t wave_size);

#endif
