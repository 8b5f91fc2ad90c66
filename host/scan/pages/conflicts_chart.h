/* Lanes against banks: a panel for each visit, with the lanes across, group by group. */
#ifndef DSBENCH_SCAN_PAGES_CONFLICTS_CHART_H
#define DSBENCH_SCAN_PAGES_CONFLICTS_CHART_H

#include "base/page/gnuplot.h"
#include "scan/conflicts/worst_part.h"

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
