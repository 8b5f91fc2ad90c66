/* What --suggest prints. */
#ifndef DSBENCH_RENDER_FIXES_PAGE_H
#define DSBENCH_RENDER_FIXES_PAGE_H

#include "conflicts/fixes.h"
#include "page/page.h"

/* The whole page, or a row for each fix; with `brief`, only each region's best. `of_kernels` adds
 * the columns `kernel` and `file`. */
void render_fixes(Page *page, const RemediesList *list, bool of_kernels, bool brief);

#endif
