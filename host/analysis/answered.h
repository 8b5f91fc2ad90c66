/* Which questions some table has decided, so that the others need not call them unmeasured. */
#ifndef DSBENCH_ANALYSIS_ANSWERED_H
#define DSBENCH_ANALYSIS_ANSWERED_H

#include "analysis/llc.h"
#include "analysis/verdict.h"
#include "base/map.h"

/* Whether llc's choice beats `baseline`, or every rival if that is NULL, in the judgement's case.
 */
typedef struct {
    const Judgement *judgement;
    const Answer *answer;
    const Choice *baseline;
} Question;

typedef struct {
    Map cells_by_question;
} Answered;

/* Does nothing unless the judgement is decided. */
void answered_add(Arena *arena, Answered *answered, Question question);

/* Whether the judgement is `unmeasured` although another table has decided its question. */
bool answered_elsewhere(Arena *arena, Answered *answered, Question question);

#endif
