/* The pages that judge a compiler or a rank table. */
#ifndef DSBENCH_RENDER_JUDGE_PAGES_H
#define DSBENCH_RENDER_JUDGE_PAGES_H

#include "analysis/choices.h"
#include "analysis/ranks.h"
#include "charts/gnuplot.h"
#include "page/page.h"
#include "render/summary.h"

/* review_page.c: the page of findings on a rank table, an llc or a patch. */

/* Every verdict, what is left to measure, and each loss with how far it reaches. */
void review_write_details(Page *page, const Review *review);

Summary review_summary(Arena *arena, const Review *review);

/* The details and then the summary, or with `brief` the summary alone. */
void render_review(Page *page, const Review *review, bool brief);

/* choices_page.c: what an llc emits on several targets, with the bank model's predictions. */

#define PREDICTION_CAVEAT                                                                          \
    "Bank cycles are predicted for a dense array, not measured; moving the data or issuing more "  \
    "instructions can hide a difference."

/* Every choice and then the summary, or with `brief` the summary alone. */
void render_choices(Page *page, const ChoiceSurvey *survey, bool brief);

/* For a finding: "two 64-bit reads 576 bytes apart: A takes 8 bank cycles, 2.00 times the 4 of B",
 * or that A is misaligned and was not timed. */
const char *words_loss(Arena *arena, const Pick *pick);

/* report.c: one Markdown page, with the findings and then the tables and plots behind them. */

typedef struct {
    const Results *results;
    const char *no_verdicts; /* why there are none, or NULL; likewise the others */
    Review ranks;
    Llc llc;
    Review audit;
    const char *no_audit;
    Charts charts; /* those that were drawn have a file */
    const char *no_plots;
} Report;

void render_report(Arena *arena, FILE *out, const Report *report);

#endif
