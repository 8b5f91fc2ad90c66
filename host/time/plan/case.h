/* A case is one sequence at one point on every axis: its addresses, its row, and the
 * most that it can take. */
#ifndef DSBENCH_TIME_PLAN_CASE_H
#define DSBENCH_TIME_PLAN_CASE_H

#include "gpu/address/pattern.h"
#include "gpu/banks/model.h"
#include "results/rows/results.h"

/* Moving a pattern by this changes no alignment, bank or permute's lane. */
enum { BANK_PERIOD = 256 };

typedef struct {
    const Sequence *sequence;
    const Pattern *pattern; /* NULL: lane * stride */
    Axes axes;              /* `waves` is 0 until a device settles the default */
} Case;

typedef LIST(Case) Cases;

uint32_t case_lane_address(const Case *item, uint32_t lane);
LaneSet case_active_lanes(const Case *item, uint32_t wave_size);

/* The bytes of LDS that one wave needs. */
uint32_t case_span(const Case *item, uint32_t wave_size);

/* A row that names the case and has no result yet. */
Row case_row(const Case *item);

/* Cycles for one access; more than this is not the LDS's doing. `layouts` is from bank_layouts. The
 * case's waves must be settled. */
double case_most_cycles(const Layout *layouts, const Case *item, uint32_t wave_size);

#endif
