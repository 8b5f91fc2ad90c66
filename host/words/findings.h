/* How an llc, its choices and the findings on them are put into words. */
#ifndef DSBENCH_WORDS_FINDINGS_H
#define DSBENCH_WORDS_FINDINGS_H

#include "analysis/finding.h"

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

#endif
