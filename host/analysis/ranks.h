/* Judges the two decisions that a rank table drives: lowering and the load/store vectoriser. */
#ifndef DSBENCH_ANALYSIS_RANKS_H
#define DSBENCH_ANALYSIS_RANKS_H

#include "analysis/timings.h"
#include "llvm/rank_table.h"

/* Lowering splits an access into pieces of at least this many bits, whatever their rank. */
enum { NARROWEST_LOWERED_BITS = 32 };

/* A cell gets a verdict for each decision only where the two lead to different instructions. */
typedef enum { DECISION_BOTH, DECISION_LOWERING, DECISION_VECTORISER } Decision;
extern const char *const decision_names[];

typedef struct {
    Judgement judgement;
    Scope scope;
    Decision decision;
    bool whole; /* the side that was chosen */
    uint32_t rank;
    uint32_t piece_bits; /* the widest element of the split side's row; 0 without one */
    uint32_t piece_rank;
} RankVerdict;

typedef LIST(RankVerdict) RankVerdicts;

typedef struct {
    RankVerdict items[2];
    size_t count; /* 0 if the cell holds no contiguous access */
} CellVerdicts;

/* Leaves their scopes empty. */
CellVerdicts ranks_judge_cell(const Cell *cell, const RankTable *ranks, double tolerance);

/* Worst first. A cell is not `unmeasured` if its table has decided the same at another offset. */
RankVerdicts ranks_judge(Arena *arena, const Timings *timings, const RankTable *ranks);

/* Whether the verdict is on an access too narrow to lower, so that no rank would change it. */
bool rank_is_ignored(const RankVerdict *verdict);

#endif
