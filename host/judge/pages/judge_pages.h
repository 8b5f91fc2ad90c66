/* The pages that judge a compiler or a rank table. */
#ifndef DSBENCH_JUDGE_PAGES_JUDGE_PAGES_H
#define DSBENCH_JUDGE_PAGES_JUDGE_PAGES_H

#include "base/page/page.h"
#include "judge/pages/summary.h"
#include "judge/verdicts/ranks.h"
#include "judge/verdicts/review.h"

/* review_records.c: findings on a rank table, an llc or a patch, for programs. */

void review_write_records(Page *page, const Review *review);

/* Values that the grids for people have too. The first two are empty unless a rank chose. */
Value value_rank(const Finding *finding);
const char *finding_side(const Finding *finding);
Value value_break_even(const Judgement *judgement);

/* Why there is no verdict, or the command that times what is missing. */
const char *finding_note(Arena *arena, const Finding *finding);

/* review_summary.c */

Summary review_summary(Arena *arena, const Review *review);

/* review_page.c: the same findings for people. */

/* Every verdict, what is left to measure, and each loss with its cross-checks. */
void review_write_details(Page *page, const Review *review);

/* The details and then the summary, or with `brief` the summary alone. */
void render_review(Page *page, const Review *review, bool brief);

/* choices_page.c: likewise for the predicted audit of `choices`, on one target or many. */

void render_choices(Page *page, const Review *review, bool brief);

#endif
