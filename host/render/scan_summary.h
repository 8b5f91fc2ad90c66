/* The end of a scan's page, which fits one screen however much was scanned. */
#ifndef DSBENCH_RENDER_SCAN_SUMMARY_H
#define DSBENCH_RENDER_SCAN_SUMMARY_H

#include "page/page.h"
#include "render/scan_warnings.h"
#include "scan/baseline.h"

/* `baseline` may be NULL. */
void render_scan_summary(Page *page, const Scan *scan, const Baseline *baseline);

/* Its cycles, whether they are exact, and how many instructions they leave out. */
const char *kernel_totals_text(Arena *arena, const ScannedKernel *kernel);

/* The summary's sentences that no column of a row would show. */
Strings scan_assumptions(Arena *arena, const Scan *scan);

#endif
