/* How an llc, its choices and the findings on them are put into words. */
#ifndef DSBENCH_WORDS_FINDINGS_H
#define DSBENCH_WORDS_FINDINGS_H

#include "analysis/finding.h"

/* "LLVM 22.1.8 (llc-22)". */
const char *words_llc(Arena *arena, const Llc *llc);

/* "amdgcn-amd-amdhsa with +cumode". */
const char *words_llc_options(Arena *arena, const Llc *llc);

/* The label of its instructions; empty if it has none. */
const char *words_choice(const Choice *choice);

/* Why it has no instructions; empty if it has some. */
const char *words_no_choice(const Choice *choice);

/* "gfx1030-gisel-write_128_align_4_vector.ll": what --emit-tests calls the answer's test. */
const char *words_test_file(Arena *arena, const Answer *answer);

/* Probes that got the same answer, and so share a line. Zeroed, it holds none. */
typedef struct {
    const char *kinds[SELECTOR_COUNT];
} ProbeGroup;

void probe_group_add(Arena *arena, ProbeGroup *group, const Answer *answer);

/* "sdag: vector, i32; gisel: i32", or "both: vector". */
const char *words_probe_group(Arena *arena, const ProbeGroup *group);

/* Appends the text unless it is empty or there already. */
void strings_add(Arena *arena, Strings *strings, const char *text);

/* Adds a sentence each on a loss in the other pattern, in an array and on other chips. */
void add_reach(Arena *arena, Strings *lines, const Finding *loss, bool with_other_pattern);

/* Why some cells got no verdict: a line for each target and reason. */
Strings words_unjudged(Arena *arena, const Findings *findings);

#endif
