/* Maps of verdicts by width and alignment, one for each target, source and pattern. Where several
 * cells share a square it shows the worst. The review is each chart's subject. */
#ifndef DSBENCH_JUDGE_PAGES_VERDICT_CHARTS_H
#define DSBENCH_JUDGE_PAGES_VERDICT_CHARTS_H

#include "base/page/gnuplot.h"
#include "judge/verdicts/review.h"

/* For an audit, of the vector probes, with a row for each selector where the two differ. */
void verdict_charts_add(Arena *arena, const Review *review, Charts *charts);

#endif
