/* The parts that pages of rank verdicts, audits and patches have in common. */
#ifndef DSBENCH_RENDER_VERDICTS_H
#define DSBENCH_RENDER_VERDICTS_H

#include "analysis/verdict.h"
#include "base/map.h"
#include "render/page.h"

#define THROUGHPUT_CAVEAT                                                                          \
    "These are LDS throughput verdicts. They leave out the ALU work of packing and unpacking, "    \
    "register pressure and code size, which a compiler also weighs."

/* What a page says besides its grid, gathered finding by finding. */
typedef struct {
    size_t counts[VERDICT_COUNT];
    Strings sentences; /* one for each contradiction */
    Strings reasons;   /* why some cells were not judged */
    Strings commands;  /* that would measure what is missing */
    Map said;
} Remarks;

/* Counts the verdict, and notes its reason or its command once. `emitted` may be NULL. */
void remarks_add(Arena *arena, Remarks *remarks, const Judgement *judgement,
                 const Sequence *emitted);

/* "37 confirmed, 3 tie": the counts that are not 0, best first. `name` names each verdict. */
const char *remarks_tally(Arena *arena, const size_t counts[VERDICT_COUNT],
                          const char *(*name)(Verdict));

/* The contradictions, and why some cells were not judged. */
void remarks_write_sentences(Page *page, const Remarks *remarks);
void remarks_write_gaps(Page *page, const Remarks *remarks);

/* "A takes 23.1 s, 2.92 times the 7.9 s of B", or that A moves wrong data. */
const char *words_evidence(Arena *arena, const Judgement *judgement);

/* For CSV: why there is no verdict, or the command that would give one. */
const char *words_note(Arena *arena, const Judgement *judgement, const Sequence *emitted);

const char *words_label(const Row *row);

/* One line for each table, with its credit. */
void write_sources(Page *page, const Results *results);

/* The CSV columns that place a cell, and those that back a judgement. */
#define CELL_COLUMNS "target", "direction", "bits", "align"
#define DETAIL_COLUMNS                                                                             \
    "offset", "stride", "pattern", "waves", "wave_size", "mode", "source", "table"
void add_cell_fields(Arena *arena, Grid *grid, const Cell *cell);
void add_detail_fields(Arena *arena, Grid *grid, const Cell *cell);

/* Seconds in full, for CSV; empty if there are none. */
const char *exact_seconds(Arena *arena, const Row *row);

#endif
