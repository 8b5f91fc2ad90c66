/* How rows, cells and tables are put into words, the same way in every output. */
#ifndef DSBENCH_WORDS_WORDS_H
#define DSBENCH_WORDS_WORDS_H

#include "analysis/choices.h"
#include "analysis/finding.h"
#include "analysis/verdict.h"
#include "page/page.h"
#include "results/results.h"

enum { COMMIT_LABEL_WIDTH = 34 };

const char *words_number(Arena *arena, uint32_t number);

/* "a, b, c", or "a, b and 7 more" where there are more than `most`. */
const char *words_list(Arena *arena, const Strings *items, size_t most);

/* `words`, followed by ", 3 tie" unless the count is 0. */
const char *words_with_count(Arena *arena, const char *words, size_t count, const char *what);

/* "3 clean, 1 serial": the counts that are not 0. */
const char *words_counts(Arena *arena, const size_t *counts, const char *const *names,
                         size_t kinds);

/* Empty for 0, which means unknown. */
const char *words_fixed(Arena *arena, double value, int decimals);

/* As in a printed table: "4.9 sec", "72.0 cycles, 36.0 ns" for a latency, or why there is no time.
 * `width` pads the seconds. */
const char *words_table_time(Arena *arena, const Table *table, const Row *row, int width);

/* As in a sentence: "4.9 s", "72.0 cycles", "wrong-data", or empty. `row` may be NULL. */
const char *words_time(Arena *arena, const Row *row);

/* What a reader must know before trusting the row: its status and flags. */
const char *words_warnings(Arena *arena, const Row *row);

/* "4 waves": the row's value on an axis that has a wording. */
const char *words_axis(Arena *arena, const Table *table, const Row *row, Axis axis);

/* "stride 32, 4 waves": the axes on which the row leaves the defaults. The pattern and the waves
 * count only if the table does not have the same throughout. */
const char *words_variant(Arena *arena, const Table *table, const Row *row);
const char *words_variant_without(Arena *arena, const Table *table, const Row *row,
                                  AxisSet left_out);

/* "aligned by 4, stride 32". `width` pads the alignment. */
const char *words_case(Arena *arena, const Table *table, const Row *row, int width);

/* "gfx1030, 64-bit write aligned by 2, shared". */
const char *words_cell(Arena *arena, const Cell *cell);

/* "dense pattern", "unstated pattern", or "inferred conflict-free" for LLVM's own tables. */
const char *words_pattern_kind(Arena *arena, const Table *table, PatternKind kind);

/* Where the numbers came from, with credit or a warning as due. */
const char *words_source(Arena *arena, const Table *table);

/* "published D123634". */
const char *words_origin(Arena *arena, const Table *table);

/* "--pattern shared" or "--stride 32": what asks `run` for the row's addresses. */
const char *words_pattern_options(Arena *arena, const Table *table, const Row *row);

/* verdicts.c: the words and columns that pages of verdicts have in common. */

#define THROUGHPUT_CAVEAT                                                                          \
    "Verdicts are on LDS throughput alone, without ALU work, register pressure or code size."

/* "37 confirmed, 3 tie": the counts that are not 0, best first. `names` goes by verdict. */
const char *words_tally(Arena *arena, Tally tally, const char *const *names);

/* "shared", "dense", "inferred conflict-free", "stride 32", or the name of an address list. */
const char *words_pattern(Arena *arena, const Cell *cell);

/* "offset 3, 4 waves": where the cell leaves the defaults, apart from its pattern. */
const char *words_other_axes(Arena *arena, const Cell *cell);

/* "gfx1030, dense addresses, 64-bit write aligned by 2". An inferred pattern is left for the
 * page to say once. */
const char *words_judged_cell(Arena *arena, const Cell *cell);

/* "A takes 23.1 s, 2.92 times the 7.9 s of B", or which of them moves wrong data. */
const char *words_evidence(Arena *arena, const Judgement *judgement);

/* Empty if there is no row. */
const char *words_label(const Row *row);

/* "noisy ±3.0%, drift": the warnings on the judgement's two rows; empty if there are none. */
const char *words_flags(Arena *arena, const Judgement *judgement);

/* For each set of tables that differ only in name and target: targets, `between`, and source. */
Strings words_sources(Arena *arena, const Results *results, size_t most_named, const char *between);

/* Where the times came from, and then what their address patterns mean for a verdict. */
const char *words_times_from(Arena *arena, const Results *results);

/* The columns that place a cell, and those that back a judgement. */
#define CELL_COLUMNS "target", "direction", "bits", "align"
#define DETAIL_COLUMNS                                                                             \
    "offset", "stride", "pattern", "waves", "wave_size", "mode", "source", "table"
void add_cell_fields(Arena *arena, Grid *grid, const Cell *cell);
void add_detail_fields(Arena *arena, Grid *grid, const Cell *cell);

/* Unknown if there is no row, or it has no time. */
Value value_seconds(const Row *row);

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
