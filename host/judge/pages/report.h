/* One Markdown page, with the findings and then the tables and plots behind them. */
#ifndef DSBENCH_JUDGE_PAGES_REPORT_H
#define DSBENCH_JUDGE_PAGES_REPORT_H

#include "base/page/gnuplot.h"
#include "judge/verdicts/review.h"

typedef struct {
    const Results *results;
    const char *no_verdicts; /* why there are none, or NULL; likewise the others */
    Review ranks;
    Llc llc;
    Review audit;
    const char *no_audit;
    Charts charts; /* those that were drawn have a file */
    const char *no_plots;
} Report;

void render_report(Arena *arena, FILE *out, const Report *report);

#endif
