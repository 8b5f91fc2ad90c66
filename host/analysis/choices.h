/* What an llc emits for every probe on any target, and what the bank model predicts of it. Needs no
 * timings, and gives no timing verdict. */
#ifndef DSBENCH_ANALYSIS_CHOICES_H
#define DSBENCH_ANALYSIS_CHOICES_H

#include "analysis/array_cost.h"
#include "base/progress.h"
#include "llvm/llc.h"

/* The emitted sequence against its rival, in bank cycles on a dense array. */
typedef enum {
    OUTLOOK_UNKNOWN, /* no layout is known, or one side has no cycles */
    OUTLOOK_MISALIGNED,
    OUTLOOK_NO_RIVAL, /* no other sequence is aligned */
    OUTLOOK_LOSES,
    OUTLOOK_TIES,
    OUTLOOK_WINS
} Outlook;
extern const char *const outlook_names[];

/* A choice, with what the bank model predicts of it. */
typedef struct {
    const Choice *choice;
    const Choice *baseline; /* NULL without a second llc */
    /* The baseline's if there is one. Otherwise an aligned sequence: the one of fewest cycles, or
     * for a misaligned choice, the other selector's or else the shortest. */
    const Sequence *rival;
    ArrayCost cost;
    ArrayCost rival_cost;
    Outlook outlook;
} Pick;

typedef LIST(Pick) Picks;

typedef struct {
    const Llc *llc;
    const Llc *baseline; /* NULL without a second llc */
    Strings targets;
    Picks picks; /* by access, then by target; with a baseline, only those that changed */
    Failures failures;
} ChoiceSurvey;

/* `baseline` may be NULL. */
ChoiceSurvey choices_survey(Arena *arena, Llc *llc, Llc *baseline, const Strings *targets,
                            Progress *progress);

/* Predicted to lose, or misaligned although the rival is aligned and within llc's reach: a selector
 * or the baseline emits it, or lowering could make its pieces. */
bool pick_is_finding(const Pick *pick);

#endif
