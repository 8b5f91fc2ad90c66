/* How verdicts, an llc and its choices are put into words, the same way in every output. */
#ifndef DSBENCH_JUDGE_WORDS_JUDGE_WORDS_H
#define DSBENCH_JUDGE_WORDS_JUDGE_WORDS_H

#include "judge/verdicts/review.h"
#include "results/words/words.h"

enum { MOST_NAMED_TARGETS = 4 };

/* verdicts.c: the words and columns that pages of verdicts have in common. */

#define THROUGHPUT_CAVEAT                                                                          \
    "Verdicts are on LDS throughput alone, without ALU work, register pressure or code size."

#define BREAK_EVEN_MEANING                                                                         \
    "Break-even is the share of accesses that must really be misaligned for the rival to win."

/* What a verdict on a patch is called. */
extern const char *const patch_verdict_names[VERDICT_COUNT];

/* The label as the cell's chip spells it, for people; empty for NULL. */
const char *words_spelled(Arena *arena, const Cell *cell, const Sequence *sequence);

/* "23.1 s", or for a predicted row "64 cycles"; as words_time if there is no time. */
const char *words_cost(Arena *arena, const Cell *cell, const Row *row);

/* The weaker evidence behind the two sides of a predicted verdict; empty if neither has a time. */
const char *words_model_evidence(const Judgement *judgement);

/* "3%"; empty if the judgement has no break-even. */
const char *words_break_even(Arena *arena, const Judgement *judgement);

/* "37 confirmed, 3 tie": the counts that are not 0, best first. `names` goes by verdict. */
const char *words_tally(Arena *arena, Tally tally, const char *const *names);

/* "offset 3, 4 waves": where the cell leaves the defaults, apart from its pattern. */
const char *words_other_axes(Arena *arena, const Cell *cell);

/* "gfx1030, dense addresses, 64-bit write aligned by 2". An inferred pattern, or the one of a
 * predicted table, is left for the page to say once. */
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

/* As words_judged_cell, but a pair is "gfx950, two 64-bit reads 576 bytes apart". */
const char *words_place(Arena *arena, const Finding *finding);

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

/* Adds a sentence each on a loss's flagged rows, its break-even, and its cross-checks. */
void add_cross_checks(Arena *arena, Strings *lines, const Finding *loss, bool with_other_pattern);

/* Why some cells got no verdict: a line for each reason, with its targets. `names` goes by verdict.
 */
Strings words_unjudged(Arena *arena, const Findings *findings, const char *const *names);

/* run_command.c: the one builder of the `dsbench run` command that times a case. */

/* Times the request in the cell. If `list` names a file that holds its sequences, the command reads
 * that where it can. Empty if no run would give a verdict. */
const char *words_run_command(Arena *arena, const Cell *cell, RunRequest request, const char *list);

/* Times the two sides of a finding that has both, and nothing else. */
const char *words_pair_command(Arena *arena, const Finding *finding);

#endif
