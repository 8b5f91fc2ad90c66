/* Judges the two decisions that a rank table drives, lowering and the load/store vectoriser, and
 * suggests a better table. */
#ifndef DSBENCH_JUDGE_VERDICTS_RANKS_H
#define DSBENCH_JUDGE_VERDICTS_RANKS_H

#include "judge/verdicts/finding.h"

extern const char *const decision_names[];

/* Worst first. A cell is not `unmeasured` if its table has decided the same at another offset. */
Findings ranks_judge(Arena *arena, const Timings *timings, const RankTable *ranks);

/* Whether the finding is on an access too narrow to lower, so that no rank would change it. */
bool rank_is_ignored(const Finding *finding);

/* Whether the rival's pieces are too narrow for lowering, so that only scalars can end as them. */
bool rank_helps_only_scalars(const Finding *finding);

/* An entry that changed, or that no rank can satisfy, or both. */
typedef struct {
    uint32_t bits;
    uint32_t align;
    uint32_t old_rank;
    uint32_t new_rank;
    /* By direction: a bit for each PatternKind in which some cell clearly wants that side. */
    uint32_t wants_whole[2];
    uint32_t wants_split[2];
    bool conflicts;        /* some loss remains under the new rank */
    bool wrong_either_way; /* and it is one of wrong data */
} Suggestion;

typedef LIST(Suggestion) Suggestions;

/* Changes `ranks` in place, and only where that removes every contradiction or a choice of wrong
 * data. */
Suggestions ranks_suggest(Arena *arena, const Timings *timings, RankTable *ranks);

/* What going from one rank table to another does to the verdicts on one target. */
typedef struct {
    const char *target;
    Findings mended;      /* losses that the new table ends, as the old one had them */
    Findings added;       /* losses that it brings */
    size_t changed_cells; /* with times, where it makes another choice */
} RankEffect;

typedef GROUPS(RankEffect) RankEffects;

/* One for each target with rows, judged or background. */
RankEffects ranks_effects(Arena *arena, const Timings *timings, const RankTable *old_ranks,
                          const RankTable *new_ranks);

#endif
