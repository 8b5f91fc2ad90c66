/* Whether a verdict holds beyond its own cell: in the other address pattern, on other chips, at
 * other offsets and alignments, and by the cost model. None of this changes a verdict. */
#ifndef DSBENCH_JUDGE_VERDICTS_CROSS_CHECK_H
#define DSBENCH_JUDGE_VERDICTS_CROSS_CHECK_H

#include "judge/verdicts/timings.h"

/* Whether a verdict holds with both shared and dense addresses. */
typedef enum {
    HOLDS_UNKNOWN,
    HOLDS_IN_BOTH,
    HOLDS_IN_ONE,
    HOLDS_WINNER_CHANGES,
    HOLDS_COUNT
} Holds;

Holds holds_in_patterns(const Judgement *own, const Judgement *other_pattern, double tolerance);

/* Why a loss is no reason to change LLVM. */
typedef enum {
    CAVEAT_NONE,
    CAVEAT_REVERSES, /* in an array, as timed or as predicted */
    CAVEAT_LUCKY,    /* it is a loss only to a rival that needs a lucky offset */
    CAVEAT_COUNT
} Caveat;

/* What other rows and the model say of one loss. */
typedef struct {
    /* In the other pattern the choice may tie with its best rival, and yet beat the one that it
     * loses to here. This is then that win, and otherwise the verdict in the other pattern. */
    Judgement other_pattern;
    LIST(Judgement) wins_elsewhere; /* the same pair reversed, once for each other target */
    const Row *chosen_in_array;     /* predicted, for dense addresses */
    const Row *rival_in_array;      /* likewise; NULL without a rival */
    bool should_reverse;    /* timed only without conflicts, and in an array the rival costs more */
    bool rests_on_offset;   /* the rival is aligned here, but not at all addresses so aligned */
    Judgement without_luck; /* against the best rival that needs no lucky offset */
    Caveat caveat;
} CrossCheck;

/* `other_pattern` has no cell if there are no such rows. A patch has no rival but its baseline. */
const CrossCheck *cross_check(Arena *arena, const Timings *timings, const Judgement *loss,
                              const Judgement *other_pattern, bool is_patch);

/* A compiler knows only an access's declared alignment, and the address is often better. This is
 * the share of accesses that must really be misaligned for the rival to win. If the choice takes 64
 * cycles misaligned and 2 aligned, and the rival 4, it is (4 - 2) / (64 - 2), or 3%. Negative
 * unless this is a loss of a misaligned choice, and its table also has the choice aligned. */
double break_even(const Judgement *judgement);

/* LLVM's tables fit the model best with few lanes on. For a cell of theirs, this is the sequence
 * that the model expects to beat the cell's winner with a full wave. Otherwise NULL. */
const Sequence *full_wave_winner(const Timings *timings, const Cell *cell);

/* For a choice that no row beats, a rival that has no row and that the model expects to beat it.
 * Otherwise NULL, as on published rows, to which nobody can add. */
const Sequence *untimed_winner(const Timings *timings, const Judgement *judgement, Probe probe);

#endif
