/* The rows that verdicts rest on, and what the rest of them say about each verdict. */
#ifndef DSBENCH_ANALYSIS_TIMINGS_H
#define DSBENCH_ANALYSIS_TIMINGS_H

#include "analysis/array_cost.h"
#include "analysis/verdict.h"
#include "base/map.h"

typedef struct {
    Results judged;
    Results background; /* of other targets: cited, and not judged */
    double tolerance;
    Map alike; /* the cells of one access, on every target and in both patterns */
    BankFile layouts;
} Timings;

Timings timings_make(Arena *arena, Results judged, Results background, double tolerance);

/* How far a verdict reaches. Only a finding has the last three. */
typedef struct {
    Judgement other_pattern; /* dense for shared and the reverse; no cell if there are no rows */
    /* If the choice loses in one pattern and ties in the other: how it fares there against the
     * sequence that it lost to. NULL unless it wins. */
    const Judgement *reversal;
    LIST(Judgement) wins_elsewhere; /* the same choice confirmed, once for each other target */
    const ArrayCost *chosen_in_array;
    const ArrayCost *rival_in_array;
} Scope;

/* Judges the choice that `question` describes in another cell. */
typedef Judgement Rejudge(const void *question, const Cell *cell, double tolerance);

Scope timings_scope(Arena *arena, const Timings *timings, const Judgement *judgement,
                    Rejudge *rejudge, const void *question);

/* Whether a verdict holds with both shared and dense addresses. */
typedef enum {
    HOLDS_UNKNOWN,
    HOLDS_IN_BOTH,
    HOLDS_IN_ONE,
    HOLDS_WINNER_CHANGES,
    HOLDS_COUNT
} Holds;
Holds scope_holds(const Judgement *judgement, const Scope *scope);

#endif
