/* The pages of timing tables, and of their comparison. */
#ifndef DSBENCH_RESULTS_PAGES_RESULTS_PAGES_H
#define DSBENCH_RESULTS_PAGES_RESULTS_PAGES_H

#include "base/page/page.h"
#include "results/compare/compare.h"

/* tables.c: timing tables, which dsbench reads back with their source. */

void render_markdown_table(Page *page, const Table *table);

/* Commit layout for FORMAT_TEXT, where `with_cycles` adds cycles, bytes per clock and the share of
 * the peak to each row; otherwise Markdown or a results file. */
void render_results(Page *page, const Results *results, bool with_cycles);

/* Why some predicted rows have no time; empty if all have one. */
const char *unpriced_words(Arena *arena, const Table *table);

/* agreement_page.c: a run against the cost model. */

/* How many rows agree, and the worst of the others. Empty if none can be held against it. */
const char *agreement_words(Arena *arena, const Table *run);

/* A section of the report. Writes nothing, not even its heading, if there is nothing to say. */
void render_agreement(Page *page, const Results *results);

/* compare_page.c: the comparison of two sets of results. */

/* `brief` leaves only the summary, and makes no difference to CSV and JSON. */
void render_comparison(Page *page, const Comparison *comparison, bool brief);

/* How many of a run's rows agree with the cycles published for its chip. Empty if it has no such
 * rows, or is simulated. */
const char *published_cycles_words(Arena *arena, const Table *run);

#endif
