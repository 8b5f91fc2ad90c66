/* Judges the two decisions that a rank table drives: lowering and the load/store vectoriser. */
#ifndef DSBENCH_ANALYSIS_RANKS_H
#define DSBENCH_ANALYSIS_RANKS_H

#include "analysis/rank_table.h"
#include "analysis/verdict.h"

/* The vectoriser gets a finding of its own only where it parts ways with lowering. */
typedef enum { DECISION_BOTH, DECISION_LOWERING, DECISION_VECTORISER } Decision;
extern const char *const decision_names[];

typedef struct {
    Judgement judgement;
    Decision decision;
    bool whole; /* the side that was chosen */
    uint32_t rank;
    uint32_t piece_bits; /* the widest element of the split side's row; 0 without one */
    uint32_t piece_rank;
} RankFinding;

typedef LIST(RankFinding) RankFindings;

/* Adds the cell's findings: none if it holds no contiguous access, otherwise one or two. */
void ranks_judge_cell(Arena *arena, const Cell *cell, const RankTable *ranks, double tolerance,
                      RankFindings *findings);

/* Every cell, worst first. */
RankFindings ranks_judge(Arena *arena, const Results *results, const RankTable *ranks,
                         double tolerance);

#endif
