/* Judges what a real llc selects, for each cell, probe and selector. */
#ifndef DSBENCH_ANALYSIS_AUDIT_H
#define DSBENCH_ANALYSIS_AUDIT_H

#include "analysis/llc.h"
#include "analysis/verdict.h"

typedef struct {
    Judgement judgement;
    Codegen codegen;
    Probe probe;
    const Choice *choice;
} AuditFinding;

typedef LIST(AuditFinding) AuditFindings;

typedef struct {
    AuditFindings findings; /* in the same order for every llc, until audit_settle */
    Sequences emitted;      /* at any alignment of the audited widths, with a cell or not */
    size_t unprobed_cells;  /* of a width that no probe has */
} Audit;

Audit audit_run(Arena *arena, const Results *results, Llc *llc, double tolerance);

/* Drops each `unmeasured` finding that another table of the target has judged, and sorts the rest,
 * worst first. */
void audit_settle(Arena *arena, Audit *audit);

/* Fails, with the first reason, if llc gave no answer for some probe. */
bool audit_check_complete(const Audit *audit, Error *error);

/* A list for `run --sequences` that leaves nothing unmeasured: what lacks a time, then everything
 * that it must be timed beside. Returns how many lack a time. */
size_t audit_write_missing(Arena *arena, FILE *out, const Audit *audit);

#endif
