/* Judges what a real llc selects, for each cell, probe and selector. */
#ifndef DSBENCH_ANALYSIS_AUDIT_H
#define DSBENCH_ANALYSIS_AUDIT_H

#include "analysis/timings.h"
#include "llvm/llc.h"

typedef struct {
    Judgement judgement;
    Scope scope;
    const Answer *answer;
} AuditVerdict;

typedef LIST(AuditVerdict) AuditVerdicts;

typedef struct {
    AuditVerdicts verdicts; /* in the same order for every llc, until audit_settle */
    Sequences emitted;      /* at any alignment of the audited widths, with a cell or not */
    size_t unprobed_cells;  /* of a width that no probe has */
} Audit;

/* One contiguous access, or the two accesses of a pair probe. */
bool audit_covers_row(const Row *row);

Audit audit_run(Arena *arena, const Timings *timings, Llc *llc);

/* Drops each `unmeasured` verdict whose question another cell of the target answers, and sorts the
 * rest, worst first. */
void audit_settle(Audit *audit);

/* The subject of the question whether llc's choice beats `baseline`, or every rival if NULL. */
const char *audit_subject(Arena *arena, const Answer *answer, const Choice *baseline);

/* Fails, with the first reason, if llc gave no answer for some probe. */
bool audit_check_complete(const Audit *audit, Error *error);

/* What to time so that nothing is left unmeasured. */
typedef struct {
    Sequences sequences; /* those that lack a time, then all that they must be timed beside */
    size_t lacking;
    LIST(const Cell *) cells; /* where they lack it */
} Missing;

Missing audit_missing(Arena *arena, const Audit *audit);

#endif
