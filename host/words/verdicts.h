/* The words and columns that pages of verdicts have in common. */
#ifndef DSBENCH_WORDS_VERDICTS_H
#define DSBENCH_WORDS_VERDICTS_H

#include "analysis/verdict.h"
#include "page/page.h"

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

/* Where the times came from, with credit: one sentence for the tables that differ only in their
 * names and targets. Then what their address patterns mean for a verdict. */
const char *words_times_from(Arena *arena, const Results *results);

/* The columns that place a cell, and those that back a judgement. */
#define CELL_COLUMNS "target", "direction", "bits", "align"
#define DETAIL_COLUMNS                                                                             \
    "offset", "stride", "pattern", "waves", "wave_size", "mode", "source", "table"
void add_cell_fields(Arena *arena, Grid *grid, const Cell *cell);
void add_detail_fields(Arena *arena, Grid *grid, const Cell *cell);

/* Unknown if there is no row, or it has no time. */
Value value_seconds(const Row *row);

#endif
