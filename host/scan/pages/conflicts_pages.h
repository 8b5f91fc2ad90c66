/* What `conflicts` prints and draws. */
#ifndef DSBENCH_SCAN_PAGES_CONFLICTS_PAGES_H
#define DSBENCH_SCAN_PAGES_CONFLICTS_PAGES_H

#include "base/page/gnuplot.h"
#include "base/page/page.h"
#include "scan/conflicts/forecast.h"

/* True if the CSV has a column of this name, which a varied name must then not take. */
bool conflicts_has_column(const char *name);

/* A sentence on which lanes meet in which bank, or on the lane that is misaligned; or "". */
const char *worst_part_text(Arena *arena, const WorstPart *part);

/* For people the best candidates, or with `brief` the best one; for programs all of them. */
void render_conflicts(Page *page, const Forecast *forecast, bool brief);

/* Lanes against banks for each access, of the best candidate and the first faulty one. Fails if
 * none has lane groups. */
bool forecast_chart(Arena *arena, const Forecast *forecast, Chart *chart, Error *error);

#endif
