/* What `scan` prints and draws. */
#ifndef DSBENCH_RENDER_SCAN_PAGE_H
#define DSBENCH_RENDER_SCAN_PAGE_H

#include "charts/gnuplot.h"
#include "page/page.h"
#include "scan/baseline.h"

/* For people, each kernel's warnings and then the summary, or with `brief` only that. For programs,
 * a row for each instruction. `baseline` may be NULL. */
void render_scan(Page *page, const Scan *scan, const Baseline *baseline, bool brief);

/* Lanes against banks for the worst warnings. Fails if nothing conflicts or is misaligned. */
bool scan_chart(Arena *arena, const Scan *scan, Chart *chart, Error *error);

#endif
