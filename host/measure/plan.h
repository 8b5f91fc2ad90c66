/* From the user's choices to the list of cases, in the order of the printed table. */
#ifndef DSBENCH_MEASURE_PLAN_H
#define DSBENCH_MEASURE_PLAN_H

#include "banks/pattern.h"
#include "results/results.h"

typedef enum { PATTERNS_DEFAULT, PATTERNS_SHARED, PATTERNS_DENSE, PATTERNS_BOTH } PatternChoice;
extern const char *const pattern_choice_names[];

/* An empty list means the default. */
typedef struct {
    Sequences sequences;
    bool with_rivals;
    Numbers bits;
    Numbers directions;
    Numbers aligns;
    PatternChoice pattern_choice;
    Numbers offsets;
    Numbers strides;
    LIST(const Pattern *) patterns;
    Numbers waves;
    bool latency;
} Selection;

typedef struct {
    const Sequence *sequence;
    const Pattern *pattern; /* NULL: lane * stride */
    Axes axes;              /* `waves` is 0 until a device settles the default */
} Case;

typedef LIST(Case) Cases;

typedef struct {
    Sequences sequences;
    Cases cases;
} Plan;

/* Needs no device. Refuses choices that leave no case, or more than the limit. */
bool plan_make(Arena *arena, const Selection *selection, Plan *plan, Error *error);

uint32_t case_lane_address(const Case *item, uint32_t lane);

/* The bytes of LDS that one wave needs. */
uint32_t case_span(const Case *item, uint32_t wave_size);

/* A row that names the case and has no result yet. */
Row case_row(const Case *item);

#endif
