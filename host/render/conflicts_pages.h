/* The pages of `conflicts`, and of fixes. */
#ifndef DSBENCH_RENDER_CONFLICTS_PAGES_H
#define DSBENCH_RENDER_CONFLICTS_PAGES_H

#include "charts/gnuplot.h"
#include "conflicts/forecast.h"
#include "page/page.h"

/* conflicts_page.c: what `conflicts` prints and draws. */

/* True if the CSV has a column of this name, which a varied name must then not take. */
bool conflicts_has_column(const char *name);

/* A sentence on which lanes meet in which bank, or on the lane that is misaligned; or "". */
const char *worst_part_text(Arena *arena, const WorstPart *part);

/* For people the best candidates, or with `brief` the best one; for programs all of them. */
void render_conflicts(Page *page, const Forecast *forecast, bool brief);

/* Lanes against banks for each access, of the best candidate and the first faulty one. Fails if
 * none has lane groups. */
bool forecast_chart(Arena *arena, const Forecast *forecast, Chart *chart, Error *error);

/* fixes_page.c: what --suggest prints. */

/* The whole page, or a row for each fix; with `brief`, only each region's best. `of_kernels` adds
 * the columns `kernel` and `file`. */
void render_fixes(Page *page, const RemediesList *list, bool of_kernels, bool brief);

#endif
