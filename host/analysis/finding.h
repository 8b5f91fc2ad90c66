/* A finding is the verdict on one choice in one cell, whether a rank table, an llc or a patch made
 * the choice, with what the rest of the rows say of it. */
#ifndef DSBENCH_ANALYSIS_FINDING_H
#define DSBENCH_ANALYSIS_FINDING_H

#include "analysis/array_cost.h"
#include "analysis/verdict.h"
#include "base/map.h"
#include "isa/catalog.h"
#include "llvm/llc.h"
#include "llvm/rank_table.h"

typedef struct {
    Results judged;
    Results background; /* of other targets: cited, and not judged */
    double tolerance;
    Map alike; /* the cells of one access, on every target and in both patterns */
    BankFile layouts;
    Catalog catalog;
} Timings;

Timings timings_make(Arena *arena, Results judged, Results background, double tolerance);

/* A cell gets a verdict for each decision only where the two lead to different instructions. */
typedef enum { DECISION_BOTH, DECISION_LOWERING, DECISION_VECTORISER } Decision;

typedef struct {
    const RankTable *table;
    Decision decision;
    bool whole; /* the side that was chosen */
    uint32_t rank;
    uint32_t piece_bits; /* the widest element of the split side's row; 0 without one */
    uint32_t piece_rank;
} RankChoice;

/* Whether a verdict holds with both shared and dense addresses. */
typedef enum {
    HOLDS_UNKNOWN,
    HOLDS_IN_BOTH,
    HOLDS_IN_ONE,
    HOLDS_WINNER_CHANGES,
    HOLDS_COUNT
} Holds;

typedef struct {
    Judgement judgement;

    RankChoice ranks;       /* what a rank table chose; or else: */
    const Answer *answer;   /* what an llc chose */
    const Choice *baseline; /* for a patch, the choice before it, which is the rival */
    Judgement against_best; /* of `answer`, against the fastest other sequence even in a patch */

    Judgement other_pattern; /* dense for shared and the reverse; no cell if there are no rows */
    Holds holds;
    /* If the choice loses in one pattern and ties in the other: how it fares there against the
     * sequence that it lost to. No cell unless it wins. */
    Judgement reversal;

    Contest to_time; /* if it is `unmeasured`, or a loss */

    /* Only a loss has these. */
    LIST(Judgement) wins_elsewhere; /* the same pair reversed, once for each other target */
    ArrayCost chosen_in_array;
    ArrayCost rival_in_array;
    Judgement without_luck; /* against the best rival that needs no lucky offset */
} Finding;

typedef LIST(Finding) Findings;

/* All the findings on one rank table, llc or patch. */
typedef struct {
    Findings findings;       /* settled */
    const Results *results;  /* that they rest on */
    const char *ranks_title; /* whose ranks were judged; or else: */
    const Llc *llc;
    const Llc *baseline; /* NULL unless the findings are on a patch */
} Review;

/* Judges the finding's choice in another cell. */
typedef Judgement Rejudge(const Finding *finding, const Cell *cell, double tolerance);

/* Works out how far the finding's verdict reaches, and appends it. */
void findings_add(Arena *arena, Findings *findings, const Timings *timings, Finding finding,
                  Rejudge *rejudge);

/* Timed only without conflicts, while in an array the rival is predicted to take longer. */
bool loss_should_reverse(const Finding *loss);

/* The rival is aligned at this offset, but not at every address with this alignment. */
bool loss_rests_on_offset(const Finding *loss);

/* A reason to change LLVM: it neither reverses in an array nor stands only by a lucky offset. */
bool loss_is_firm(const Finding *loss);

/* Drops each `unmeasured` finding whose question another cell has decided, and sorts the rest:
 * worst first, but a patch's gains by size. */
void findings_settle(Findings *findings);

Tally findings_tally(const Findings *findings);

#endif
