/* The comparison of two sets of results. */
#ifndef DSBENCH_RENDER_COMPARE_PAGE_H
#define DSBENCH_RENDER_COMPARE_PAGE_H

#include "analysis/compare.h"
#include "page/page.h"

void render_comparison(Page *page, const Comparison *comparison);

#endif
