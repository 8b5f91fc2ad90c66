/* What an llc emits on several targets, with the bank model's predictions. */
#ifndef DSBENCH_RENDER_CHOICES_PAGE_H
#define DSBENCH_RENDER_CHOICES_PAGE_H

#include "analysis/choices.h"
#include "page/page.h"

#define PREDICTION_CAVEAT                                                                          \
    "Bank cycles are predicted for a dense array, not measured; moving the data or issuing more "  \
    "instructions can hide a difference."

/* Every choice and then the summary, or with `brief` the summary alone. */
void render_choices(Page *page, const ChoiceSurvey *survey, bool brief);

/* For a finding: "two 64-bit reads 576 bytes apart: A takes 8 bank cycles, 2.00 times the 4 of B",
 * or that A is misaligned and was not timed. */
const char *words_loss(Arena *arena, const Pick *pick);

#endif
