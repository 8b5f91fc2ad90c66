/* The rank table nearest to a given one that the measurements support. */
#ifndef DSBENCH_ANALYSIS_SUGGEST_H
#define DSBENCH_ANALYSIS_SUGGEST_H

#include "analysis/ranks.h"

/* An entry that changed, or that no rank can satisfy, or both. */
typedef struct {
    uint32_t bits;
    uint32_t align;
    uint32_t old_rank;
    uint32_t new_rank;
    /* By direction: a bit for each PatternKind in which some cell clearly wants that side. */
    uint32_t wants_whole[2];
    uint32_t wants_split[2];
    bool conflicts;
    bool wrong_either_way;
} Suggestion;

typedef LIST(Suggestion) Suggestions;

/* Changes `ranks` in place, and only where that removes every contradiction or a choice of wrong
 * data. */
Suggestions ranks_suggest(Arena *arena, const Timings *timings, RankTable *ranks);

/* What going from one rank table to another does to the verdicts on one target. */
typedef struct {
    const char *target;
    RankVerdicts mended;  /* findings that the new table ends, as the old one had them */
    RankVerdicts added;   /* findings that it brings */
    size_t changed_cells; /* with times, where it makes another choice */
} RankEffect;

typedef LIST(RankEffect) RankEffects;

/* One for each target with rows, judged or background. */
RankEffects ranks_effects(Arena *arena, const Timings *timings, const RankTable *old_ranks,
                          const RankTable *new_ranks);

#endif
