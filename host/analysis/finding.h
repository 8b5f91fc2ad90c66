/* A finding is the verdict on one choice in one cell, whether a rank table, an llc or a patch made
 * the choice, with what the rest of the rows say of it. */
#ifndef DSBENCH_ANALYSIS_FINDING_H
#define DSBENCH_ANALYSIS_FINDING_H

#include "analysis/array_cost.h"
#include "analysis/verdict.h"
#include "base/map.h"
#include "isa/catalog.h"
#include "isa/rank_table.h"
#include "llvm/llc.h"

/* The rows, and all else that it takes to judge a choice. */
typedef struct {
    Results judged;
    Results all; /* those, and then the background: rows of other targets, which are only cited */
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

/* What one run must time so that a choice has a rival. */
typedef struct {
    Sequences sequences; /* if llc chose, the one that lacks a time comes first */
    bool with_builtin;   /* also every built-in sequence of the width */
} Contest;

/* Only a firm loss is a reason to change LLVM. */
typedef enum {
    FIRMNESS_FIRM,
    FIRMNESS_REVERSES, /* in an array, as timed or as predicted */
    FIRMNESS_LUCKY,    /* it is a loss only to a rival that needs a lucky offset */
    FIRMNESS_COUNT
} Firmness;

/* How far a loss reaches beyond its own cell. */
typedef struct {
    /* The finding's, unless that is a tie which hides a win over this loss's rival: then the win.
     */
    Judgement other_pattern;
    LIST(Judgement) wins_elsewhere; /* the same pair reversed, once for each other target */
    ArrayCost chosen_in_array;
    ArrayCost rival_in_array;
    bool should_reverse;    /* timed only without conflicts, and in an array the rival costs more */
    bool rests_on_offset;   /* the rival is aligned here, but not at all addresses so aligned */
    Judgement without_luck; /* against the best rival that needs no lucky offset */
    Firmness firmness;
} Reach;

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
    Contest to_time;         /* if it is `unmeasured`, or a loss */
    const Reach *reach;      /* NULL unless it is a loss */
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

/* Drops each `unmeasured` finding whose question another cell has decided, sorts the rest (worst
 * first, but a patch's gains by size), and marks the repeats. */
void findings_settle(Arena *arena, Findings *findings);

/* Leaves out the repeats. */
Tally findings_tally(const Findings *findings);

#endif
