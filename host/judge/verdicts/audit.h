/* Judges what a real llc selects, for each cell, probe and selector, or what a patch changes. */
#ifndef DSBENCH_JUDGE_VERDICTS_AUDIT_H
#define DSBENCH_JUDGE_VERDICTS_AUDIT_H

#include "judge/verdicts/review.h"
#include "judge/verdicts/survey.h"

typedef struct {
    /* With a baseline, only the choices that changed. Each has the old choice as its rival, so that
     * contradicted means a regression. */
    Review review;
    /* The rest covers both builds, since either may have failed or lack a time. */
    Findings findings; /* on every choice, against the fastest other sequence */
    Failures failures;
    Sequences emitted;     /* at any alignment of the audited widths, with a cell or not */
    size_t unprobed_cells; /* of a width that no probe has */
} Audit;

/* One contiguous access, or the two accesses of a pair probe. */
bool audit_covers_row(const Row *row);

/* The survey has been asked about every probe that the rows call for. */
Audit audit_judge(Arena *arena, const Timings *timings, Survey *survey);

/* Asks about those probes, and judges the answers. `baseline` may be NULL. */
Audit audit_run(Arena *arena, const Timings *timings, Llc *llc, Llc *baseline);

#endif
