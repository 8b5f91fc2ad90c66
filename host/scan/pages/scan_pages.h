/* The pages of `scan`. */
#ifndef DSBENCH_SCAN_PAGES_SCAN_PAGES_H
#define DSBENCH_SCAN_PAGES_SCAN_PAGES_H

#include "base/page/gnuplot.h"
#include "base/page/page.h"
#include "scan/gate/baseline.h"
#include "scan/gate/counted.h"
#include "scan/pages/scan_warnings.h"

typedef struct {
    const Scan *scan;
    const Baseline *baseline; /* or NULL */
    const Counted *counted;   /* or NULL */
    bool is_brief;
    bool is_by_kernel;
    const char *accesses; /* the sentence of render_accesses(), or empty */
} ScanReport;

/* scan_page.c: what `scan` prints and draws. */

/* For people, each kernel's warnings and then the summary. For programs, a row for each
 * instruction, kernel or counted launch. */
void render_scan(Page *page, const ScanReport *report);

/* Lanes against banks for the worst warnings. Fails if nothing conflicts or is misaligned. */
bool scan_chart(Arena *arena, const Scan *scan, Chart *chart, Error *error);

/* scan_summary.c: the end of a scan's page, which fits one screen however much was scanned, unless
 * it is by kernel. */

void render_scan_summary(Page *page, const ScanReport *report);

/* Its cycles, whether they are exact, and how many instructions they leave out. */
const char *kernel_totals_text(Arena *arena, const ScannedKernel *kernel);

/* The summary's sentences that no column of a row would show. */
Strings scan_assumptions(Arena *arena, const Scan *scan);

/* scan_tables.c: the summary's table, and --by-kernel. */

/* Up to `most` rows on the warnings of a lone kernel, the worst kernels, or those that changed. */
Grid scan_table(Arena *arena, const ScanReport *report, size_t most);

/* A row for each kernel, for programs. */
Grid kernel_rows(Arena *arena, const ScanReport *report);

/* scan_counters.c: a profiler's counts beside the predictions. */

void render_counted(Page *page, const ScanReport *report);

/* The warning's part of what the profiler counted; empty unless the prediction agrees with that. */
const char *counted_share_text(Arena *arena, const Counted *counted, const Warning *warning);

/* scan_accesses.c: the file of --accesses. */

/* Writes each warning's worst visit, and the same after its fix, as lines for `run --sequences`.
 * Returns a sentence with the command that times the file at `path`. */
const char *render_accesses(Arena *arena, FILE *out, const Scan *scan, const char *path);

#endif
