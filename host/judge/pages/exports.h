/* The files of `audit` and `choices`: a .ll test for each loss, ready for a bug report, and a list
 * of sequences for `run --sequences`. */
#ifndef DSBENCH_JUDGE_PAGES_EXPORTS_H
#define DSBENCH_JUDGE_PAGES_EXPORTS_H

#include "judge/verdicts/audit.h"

/* Each is NULL if it was not asked for. */
typedef struct {
    const char *directory; /* --emit-tests */
    const char *list;      /* --missing; "-" for standard output */
} ExportPaths;

/* Makes the directory, and finds out now whether the list could be written. */
bool exports_prepare(ExportPaths paths, Error *error);

/* True if the list takes standard output, so that no page may. */
bool exports_take_output(ExportPaths paths);

/* Tests for the losses of the audit's review, and a list of what lacks a time. A prediction is no
 * time, so the list puts every predicted verdict to the test. */
bool export_audit(Arena *arena, ExportPaths paths, const Audit *audit, Error *error);

#endif
