/* Judges what a real llc selects, for each cell, probe and selector, or what a patch changes. */
#ifndef DSBENCH_ANALYSIS_AUDIT_H
#define DSBENCH_ANALYSIS_AUDIT_H

#include "analysis/finding.h"

typedef struct {
    Findings findings;     /* in the same order for every llc, until findings_settle */
    Sequences emitted;     /* at any alignment of the audited widths, with a cell or not */
    size_t unprobed_cells; /* of a width that no probe has */
} Audit;

/* One contiguous access, or the two accesses of a pair probe. */
bool audit_covers_row(const Row *row);

Audit audit_run(Arena *arena, const Timings *timings, Llc *llc);

/* The choices that changed, settled, each with the old choice as its rival: contradicted means a
 * regression. Neither audit may be settled yet. Afterwards `patched` covers both builds, since
 * either may have failed or lack a time. */
Findings audit_patch(Arena *arena, const Timings *timings, const Audit *baseline, Audit *patched);

/* Fails, with the first reason, if llc gave no answer for some probe. */
bool audit_check_complete(const Audit *audit, Error *error);

#endif
