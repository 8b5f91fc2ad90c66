/* A finding is the verdict on one choice in one cell, whether a rank table, an llc or a patch made
 * the choice, with what the rest of the rows say of it. */
#ifndef DSBENCH_JUDGE_VERDICTS_FINDING_H
#define DSBENCH_JUDGE_VERDICTS_FINDING_H

#include "gpu/isa/rank_table.h"
#include "judge/llvm/choice.h"
#include "judge/verdicts/cross_check.h"

/* A cell gets a verdict for each decision only where the two lead to different instructions. */
typedef enum { DECISION_BOTH, DECISION_LOWERING, DECISION_VECTORISER } Decision;

typedef struct {
    const RankTable *table;
    Decision decision;
    bool whole; /* the side that was chosen */
    uint32_t rank;
    uint32_t piece_bits; /* the widest element of the split side's row; 0 without one */
    uint32_t piece_rank;
    bool merged_again; /* the pieces win, but SILoadStoreOptimizer would undo that gain */
} RankChoice;

/* What one run must time so that a choice has a rival. */
typedef struct {
    Sequences sequences; /* if llc chose, the one that lacks a time comes first */
    bool with_builtin;   /* also every built-in sequence of the width */
} RunRequest;

RunRequest request_pair(Arena *arena, const Sequence *chosen, const Sequence *rival);

typedef struct {
    Judgement judgement;

    RankChoice ranks;              /* what a rank table chose; or else: */
    const Choice *choice;          /* what an llc chose */
    const Choice *baseline;        /* for a patch, the choice before it, which is the rival */
    const Judgement *against_best; /* for a patch, `choice` against the fastest other sequence */

    /* People see one finding for all the probes that got the same answer in one cell. The first of
     * those findings lists the probes, and the others are repeats. */
    Choices probes;
    bool is_repeat;

    Holds holds;
    Judgement other_pattern; /* dense for shared and the reverse; no cell if there are no rows */
    const CrossCheck *cross_check;    /* NULL unless it is a loss */
    const Sequence *full_wave_winner; /* these two are as in cross_check.h */
    const Sequence *untimed_winner;
    RunRequest to_time; /* if it is `unmeasured` or a loss, or has an untimed winner */
} Finding;

/* The two sides, each NULL if there is none. What llc chose need not have a row. */
const Sequence *finding_chosen(const Finding *finding);
const Sequence *finding_rival(const Finding *finding);

/* For a patch: the time before over the time now; 0 unless both are known. */
double finding_gain(const Finding *change);

typedef LIST(Finding) Findings;

/* Judges the finding's choice in another cell. */
typedef Judgement Rejudge(const Finding *finding, const Cell *cell, double tolerance);

/* Cross-checks the finding's verdict, and appends it. */
void findings_add(Arena *arena, Findings *findings, const Timings *timings, Finding finding,
                  Rejudge *rejudge);

/* Drops each `unmeasured` finding whose question another cell has decided, sorts the rest (worst
 * first, but a patch's gains by size), and marks the repeats. */
void findings_settle(Arena *arena, Findings *findings);

/* Leaves out the repeats. */
Tally findings_tally(const Findings *findings);

#endif
