/* What --suggest prints: the whole page, or a row for each fix. With `brief`, only each region's
 * best. */
#ifndef DSBENCH_SCAN_PAGES_FIXES_PAGE_H
#define DSBENCH_SCAN_PAGES_FIXES_PAGE_H

#include "base/page/page.h"
#include "scan/conflicts/forecast.h"
#include "scan/inputs/scan.h"

/* `remedies` are of forecast_workload(). */
void render_forecast_fixes(Page *page, const Forecast *forecast, const Remedies *remedies,
                           bool brief);

void render_scan_fixes(Page *page, const Scan *scan, bool brief);

#endif
