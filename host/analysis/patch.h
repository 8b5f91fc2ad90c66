/* What changed between two builds of llc, and what each change gained or lost. */
#ifndef DSBENCH_ANALYSIS_PATCH_H
#define DSBENCH_ANALYSIS_PATCH_H

#include "analysis/audit.h"

typedef struct {
    AuditVerdict patched;
    const Choice *baseline;
    /* The new choice as `chosen`, against the old as `rival`: contradicted means a regression. */
    Judgement against_baseline;
    Scope scope; /* of that */
} PatchChange;

typedef LIST(PatchChange) PatchChanges;

/* Both audits are of these timings, and not yet settled. Worst first, and without the unmeasured
 * changes that another table decides. */
PatchChanges patch_changes(Arena *arena, const Timings *timings, const Audit *baseline,
                           const Audit *patched);

/* "slower", "faster", "same", or the verdict's own name. */
const char *patch_change_name(Verdict verdict);

#endif
