/* The page of findings on a rank table, an llc or a patch. */
#ifndef DSBENCH_RENDER_REVIEW_PAGE_H
#define DSBENCH_RENDER_REVIEW_PAGE_H

#include "analysis/ranks.h"
#include "page/page.h"

typedef struct {
    Findings findings;       /* settled */
    const char *ranks_title; /* whose ranks were judged; or else: */
    const Llc *llc;
    const Llc *baseline; /* NULL unless the findings are on a patch */
} Review;

/* `brief` leaves out the grid of every cell. */
void render_review(Page *page, const Review *review, bool brief);

#endif
