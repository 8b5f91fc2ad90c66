/* Maps of verdicts by width and alignment, one for each target, source and pattern. Where several
 * cells share a square it shows the worst, so the findings must come worst first. They are each
 * chart's subject. */
#ifndef DSBENCH_CHARTS_VERDICT_CHARTS_H
#define DSBENCH_CHARTS_VERDICT_CHARTS_H

#include "analysis/finding.h"
#include "charts/gnuplot.h"

void rank_charts_add(Arena *arena, const char *title, const Findings *findings, Charts *charts);

/* Of the vector probes, with a row for each selector where the two differ. */
void audit_charts_add(Arena *arena, const Llc *llc, const Findings *findings, Charts *charts);

#endif
