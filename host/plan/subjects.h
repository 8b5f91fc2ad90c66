/* Which sequences a selection times, with their rivals, and the addresses that each brings. */
#ifndef DSBENCH_PLAN_SUBJECTS_H
#define DSBENCH_PLAN_SUBJECTS_H

#include "plan/plan.h"

/* A rival takes these from the sequence that it rivals, so that both touch the same bytes. */
typedef struct {
    const Sequence *sequence;
    uint32_t dense_stride;
    uint32_t shift; /* added to every address that the user gave */
    Patterns patterns;
} Subject;

typedef LIST(Subject) Subjects;

/* After the filters on width and direction. Says which sequences have no rival. */
Subjects subjects_choose(Arena *arena, const Selection *selection);

/* An empty filter allows everything. */
bool filter_allows(const Numbers *filter, uint32_t value);

#endif
