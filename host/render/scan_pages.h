/* The pages of `scan`. */
#ifndef DSBENCH_RENDER_SCAN_PAGES_H
#define DSBENCH_RENDER_SCAN_PAGES_H

#include "charts/gnuplot.h"
#include "page/page.h"
#include "render/scan_warnings.h"
#include "scan/scan.h"

/* scan_page.c: what `scan` prints and draws. */

/* For people, each kernel's warnings and then the summary, or with `brief` only that. For programs,
 * a row for each instruction. `baseline` may be NULL. */
void render_scan(Page *page, const Scan *scan, const Baseline *baseline, bool brief);

/* Lanes against banks for the worst warnings. Fails if nothing conflicts or is misaligned. */
bool scan_chart(Arena *arena, const Scan *scan, Chart *chart, Error *error);

/* scan_summary.c: the end of a scan's page, which fits one screen however much was scanned. */

/* `baseline` may be NULL. */
void render_scan_summary(Page *page, const Scan *scan, const Baseline *baseline);

/* Its cycles, whether they are exact, and how many instructions they leave out. */
const char *kernel_totals_text(Arena *arena, const ScannedKernel *kernel);

/* The summary's sentences that no column of a row would show. */
Strings scan_assumptions(Arena *arena, const Scan *scan);

#endif
