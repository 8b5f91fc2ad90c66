/* The page of findings on a rank table, an llc or a patch. */
#ifndef DSBENCH_RENDER_REVIEW_PAGE_H
#define DSBENCH_RENDER_REVIEW_PAGE_H

#include "analysis/ranks.h"
#include "render/summary.h"

/* Every verdict, what is left to measure, and each loss with how far it reaches. */
void review_write_details(Page *page, const Review *review);

Summary review_summary(Arena *arena, const Review *review);

/* The details and then the summary, or with `brief` the summary alone. */
void render_review(Page *page, const Review *review, bool brief);

#endif
