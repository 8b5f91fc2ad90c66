/* Lanes against banks: a panel for each visit, with the lanes across, group by group. */
#ifndef DSBENCH_CHARTS_CONFLICTS_CHART_H
#define DSBENCH_CHARTS_CONFLICTS_CHART_H

#include "charts/gnuplot.h"
#include "conflicts/traffic.h"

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
