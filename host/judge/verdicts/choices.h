/* An audit that needs no timings: of every probe on any target, against predicted rows. */
#ifndef DSBENCH_JUDGE_VERDICTS_CHOICES_H
#define DSBENCH_JUDGE_VERDICTS_CHOICES_H

#include "judge/verdicts/audit.h"

/* The rows are for a dense array on a busy unit, in the wave size and mode that `llc` compiles for.
 * `baseline` may be NULL. */
Audit choices_audit(Arena *arena, Llc *llc, Llc *baseline, const Strings *targets,
                    Progress *progress);

#endif
