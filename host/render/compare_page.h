/* The comparison of two sets of results. */
#ifndef DSBENCH_RENDER_COMPARE_PAGE_H
#define DSBENCH_RENDER_COMPARE_PAGE_H

#include "analysis/compare.h"
#include "page/page.h"

/* `brief` leaves only the summary, and makes no difference to CSV and JSON. */
void render_comparison(Page *page, const Comparison *comparison, bool brief);

/* How many of a run's rows agree with the cycles published for its chip. Empty if it has no such
 * rows, or is simulated. */
const char *published_cycles_words(Arena *arena, const Table *run);

#endif
