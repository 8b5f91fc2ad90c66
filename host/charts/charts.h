/* Makes the charts that gnuplot.h then draws. */
#ifndef DSBENCH_CHARTS_CHARTS_H
#define DSBENCH_CHARTS_CHARTS_H

#include "charts/gnuplot.h"
#include "charts/sketch.h"
#include "conflicts/traffic.h"

/* time_charts.c: charts of a table's rows, along whichever axis the table sweeps. */

/* One chart for each width and direction, and for each value of the axes that are not drawn; for an
 * instruction table, one for each class. Rows that lack the quantity make none. */
void time_charts_add(Arena *arena, const Table *table, Quantity quantity, Charts *charts);

/* For a report: the same, without charts of one bar or those that show another's rows again. */
void time_charts_add_sparingly(Arena *arena, const Table *table, Charts *charts);

/* conflicts_chart.c: lanes against banks: a panel for each visit, with the lanes across, group by
 * group. */

typedef struct {
    const char *title;
    WorstPart part;
} BankPanel;

typedef LIST(BankPanel) BankPanels;

/* Leaves out a panel whose layout has no lane groups, and fails if that leaves none. `subject` ends
 * the title, as in "gfx942, wave64". */
bool conflicts_chart(Arena *arena, const char *subject, const BankPanels *panels, Chart *chart,
                     Error *error);

#endif
