/* The report's summary of how well predicted bank conflicts agree with times. */
#ifndef DSBENCH_RENDER_AGREEMENT_PAGE_H
#define DSBENCH_RENDER_AGREEMENT_PAGE_H

#include "page/page.h"
#include "results/results.h"

/* Writes nothing, not even its heading, if no row has a prediction. */
void render_agreement(Page *page, const Results *results);

#endif
