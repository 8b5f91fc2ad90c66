/* What --check makes of a scan: by itself, or against a scan of an older build. */
#ifndef DSBENCH_SCAN_BASELINE_H
#define DSBENCH_SCAN_BASELINE_H

#include "scan/result.h"

typedef enum {
    CHANGE_WORSE,  /* more extra cycles (if not exact, more ways), or more misaligned */
    CHANGE_UNSURE, /* neither, but more or others went unjudged, or inexact cycles rose */
    CHANGE_BETTER,
    CHANGE_NONE,
    CHANGES
} ChangeKind;

typedef struct {
    const ScannedKernel *kernel;
    const ScannedKernel *before; /* NULL if the older build lacks it, or it used no LDS there */
    ChangeKind kind;
} KernelChange;

typedef struct {
    const char *file;
    LIST(KernelChange) changes; /* one for each kernel of the newer build, in its order */
    size_t counts[CHANGES];
    size_t paired;
} Baseline;

/* Pairs kernels by target and symbol. One with no partner is held against a faultless one. */
Baseline baseline_compare(Arena *arena, const Scan *scan, const Scan *older, const char *file);

/* Fails with EXIT_FINDING on a fault, or with a baseline on a kernel that got worse. Otherwise it
 * fails with EXIT_BAD_INPUT if a fault could hide in what was not judged. */
bool scan_check(const Scan *scan, const Baseline *baseline, Error *error);

#endif
