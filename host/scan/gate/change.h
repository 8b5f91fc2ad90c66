/* Whether one build of a kernel uses the LDS worse than another. */
#ifndef DSBENCH_SCAN_GATE_CHANGE_H
#define DSBENCH_SCAN_GATE_CHANGE_H

#include "scan/sites/scanned_kernel.h"

/* The gravest first. The first two fail a build. */
typedef enum {
    BUILD_WORSE,
    BUILD_NOT_COMPARED,
    BUILD_BETTER,
    BUILD_UNCHANGED,
    BUILD_NEW, /* the baseline is known to lack it, and it has no fault */
    BUILD_REMOVED,
    BUILD_CHANGES
} BuildChangeKind;

extern const char *const build_change_names[BUILD_CHANGES];

typedef struct {
    BuildChangeKind kind;
    const char *reason; /* a phrase, for the first two kinds */
} BuildChange;

/* Both were run with the same launch. */
BuildChange change_between(const ScannedKernel *before, const ScannedKernel *after);

/* The same, where `before` has only what release 0.3.0 wrote in a CSV. */
BuildChange change_from_unpriced_rows(const ScannedKernel *before, const ScannedKernel *after);

#endif
