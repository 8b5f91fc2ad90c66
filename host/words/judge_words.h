/* How verdicts, an llc and its choices are put into words, the same way in every output. */
#ifndef DSBENCH_WORDS_JUDGE_WORDS_H
#define DSBENCH_WORDS_JUDGE_WORDS_H

#include "analysis/choices.h"
#include "analysis/finding.h"
#include "words/words.h"

/* verdicts.c: the words and columns that pages of verdicts have in common. */

#define THROUGHPUT_CAVEAT                                                                          \
    "Verdicts are on LDS throughput alone, without ALU work, register pressure or code size."

/* "37 confirmed, 3 tie": the counts that are not 0, best first. `names` goes by verdict. */
const char *words_tally(Arena *arena, Tally tally, const char *const *names);

/* "offset 3, 4 waves": where the cell leaves the defaults, apart from its pattern. */
const char *words_other_axes(Arena *arena, const Cell *cell);

/* "gfx1030, dense addresses, 64-bit write aligned by 2". An inferred pattern is left for the
 * page to say once. */
const char *words_judged_cell(Arena *arena, const Cell *cell);

/* "A takes 23.1 s, 2.92 times the 7.9 s of B", or which of them moves wrong data. */
const char *words_evidence(Arena *arena, const Judgement *judgement);

/* "noisy ±3.0%, drift": the warnings on the judgement's two rows; empty if there are none. */
const char *words_flags(Arena *arena, const Judgement *judgement);

/* Where the times came from, and then what their address patterns mean for a verdict. */
const char *words_times_from(Arena *arena, const Results *results);

/* findings.c: how an llc, its choices and the findings on them are put into words. */

/* "LLVM 22.1.8 (llc-22), for amdgcn-amd-amdhsa with +cumode", or with a baseline, "From ... to". */
const char *words_subject(Arena *arena, const Llc *llc, const Llc *baseline);

/* The label of its instructions; empty if it has none. */
const char *words_choice(const Choice *choice);

/* The labels of the finding's two sides; each is empty if there is none. */
const char *words_chosen(const Finding *finding);
const char *words_rival(const Finding *finding);

/* "gfx1030-gisel-write_128_align_4_vector.ll": what --emit-tests calls the choice's test. */
const char *words_test_file(Arena *arena, const Choice *choice);

/* Of probes that got the same answer, the one that a maintainer should look at: the vector access,
 * unless the rival's pieces are too narrow for lowering, so that only unmerged scalars could end up
 * as the rival. */
const Choice *probe_group_witness(const Choices *group, const Sequence *rival);

/* What a maintainer would change so that llc emitted the rival, in words: who chose, and how
 * the two sequences differ. Without a rival, the choice moves wrong data. */
const char *words_cause(Arena *arena, const Choice *witness, const Sequence *rival);

/* "sdag: vector, i32; gisel: i32", or "both: vector". */
const char *words_probe_group(Arena *arena, const Choices *group);

/* Adds a sentence each on a loss's flagged rows, and on it in the other pattern, in an array and on
 * other chips. */
void add_reach(Arena *arena, Strings *lines, const Finding *loss, bool with_other_pattern);

/* Why some cells got no verdict: a line for each target and reason. */
Strings words_unjudged(Arena *arena, const Findings *findings);

/* run_command.c: the one builder of the `dsbench run` command that times a case. */

/* Times the contest in the cell. If `list` names a file that holds its sequences, the command reads
 * that where it can. Empty if no run would give a verdict. */
const char *words_run_command(Arena *arena, const Cell *cell, Contest contest, const char *list);

/* Likewise for a pick and its rival, on a dense array. */
const char *words_pick_command(Arena *arena, const Llc *llc, const Pick *pick, const char *list);

#endif
