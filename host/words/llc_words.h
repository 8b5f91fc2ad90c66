/* How an llc, its probes and its choices are put into words. */
#ifndef DSBENCH_WORDS_LLC_WORDS_H
#define DSBENCH_WORDS_LLC_WORDS_H

#include "llvm/llc.h"

/* "LLVM 22.1.8 (llc-22)". */
const char *words_llc(Arena *arena, const Llc *llc);

/* "amdgcn-amd-amdhsa with +cumode". */
const char *words_llc_options(Arena *arena, const Llc *llc);

/* The label of its instructions; empty if it has none. */
const char *words_choice(const Choice *choice);

/* Why it has no instructions; empty if it has some. */
const char *words_no_choice(const Choice *choice);

/* Probes that got the same answer, and so share a line. Zeroed, it holds none. */
typedef struct {
    const char *kinds[SELECTOR_COUNT];
} ProbeGroup;

void probe_group_add(Arena *arena, ProbeGroup *group, const Answer *answer);

/* "sdag: vector, i32; gisel: i32", or "both: vector". */
const char *words_probe_group(Arena *arena, const ProbeGroup *group);

#endif
