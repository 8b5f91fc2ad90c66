/* A scan held against older builds: which kernel is which, and how each has changed. */
#ifndef DSBENCH_SCAN_GATE_BASELINE_H
#define DSBENCH_SCAN_GATE_BASELINE_H

#include "scan/gate/change.h"
#include "scan/inputs/scan.h"

typedef struct {
    const ScannedKernel *before; /* NULL if no baseline has it; of several, the hardest to meet */
    const ScannedKernel *after;  /* NULL if it was removed */
    BuildChange change;
} KernelChange;

typedef struct {
    const char *name; /* for messages */
    /* Of the kernels that use the LDS in either build: the gravest first, and then by how far their
     * lds_cycles moved. */
    LIST(KernelChange) changes;
    size_t counts[BUILD_CHANGES];
    size_t paired; /* with or without the LDS */
    Strings gaps;  /* as in a Scan */
} Baseline;

/* Each path is what `request` could scan, or a CSV of a scan. */
bool baseline_compare(Arena *arena, const ScanRequest *request, const Strings *paths,
                      const Scan *scan, Baseline *baseline, Error *error);

static inline const ScannedKernel *change_subject(const KernelChange *change)
{
    return change->after != NULL ? change->after : change->before;
}

#endif
