/* One Markdown page: verdicts first, then the tables and plots behind them. */
#ifndef DSBENCH_RENDER_REPORT_H
#define DSBENCH_RENDER_REPORT_H

#include "analysis/audit.h"
#include "analysis/ranks.h"
#include "charts/gnuplot.h"

typedef struct {
    const Results *results;
    const char *ranks_title;
    RankVerdicts ranks;
    const char *no_ranks; /* why the section is empty, or NULL */
    Llc llc;
    AuditVerdicts audit;
    const char *no_audit;
    Charts charts; /* those that were drawn have a file */
    const char *no_plots;
} Report;

void render_report(Arena *arena, FILE *out, const Report *report);

#endif
