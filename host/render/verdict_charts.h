/* A map of rank verdicts by width and alignment. */
#ifndef DSBENCH_RENDER_VERDICT_CHARTS_H
#define DSBENCH_RENDER_VERDICT_CHARTS_H

#include "analysis/ranks.h"
#include "render/gnuplot.h"

/* One for each target and source. Where several cells share a square, it shows the worst, so the
 * findings must come worst first. */
void verdict_charts_add(Arena *arena, const char *title, const RankFindings *findings,
                        Charts *charts);

#endif
