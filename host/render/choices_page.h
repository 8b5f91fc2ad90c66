/* What an llc emits on several targets, with the bank model's predictions. */
#ifndef DSBENCH_RENDER_CHOICES_PAGE_H
#define DSBENCH_RENDER_CHOICES_PAGE_H

#include "analysis/choices.h"
#include "page/page.h"

#define PREDICTION_CAVEAT                                                                          \
    "Bank cycles are predicted for a dense array, not measured. They count only the time that "    \
    "the "                                                                                         \
    "banks are busy: moving the data or issuing more instructions can hide a difference."

/* `brief` keeps to the choices that are predicted to lose. */
void render_choices(Page *page, const ChoiceSurvey *survey, bool brief);

/* "two 64-bit reads 576 bytes apart: A takes 8 bank cycles, and B 4", for a pick that loses. */
const char *words_loss(Arena *arena, const Pick *pick);

#endif
