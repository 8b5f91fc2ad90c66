/* A question that one cell has decided is not `unmeasured` in another. */
#ifndef DSBENCH_ANALYSIS_ANSWERED_H
#define DSBENCH_ANALYSIS_ANSWERED_H

#include "analysis/verdict.h"

/* Two questions are the same if they have one subject and their judgements one case. */
typedef struct {
    const Judgement *judgement;
    const char *subject;
} Question;

typedef Question QuestionOf(Arena *arena, const void *item);

/* Removes each item that is `unmeasured` although another has decided its question. Returns how
 * many are left, in their order. */
size_t answered_drop(void *items, size_t count, size_t size, QuestionOf *question_of);

#define DROP_ANSWERED(list, question_of)                                                           \
    ((list)->count = answered_drop((list)->items, (list)->count, ITEM_SIZE(list), question_of))

#endif
