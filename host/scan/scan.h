/* Every kernel of some files, each run as one work-group, and what its LDS instructions cost. */
#ifndef DSBENCH_SCAN_SCAN_H
#define DSBENCH_SCAN_SCAN_H

#include "scan/result.h"

typedef struct {
    Strings files;
    Strings targets;    /* processors; none for all */
    const char *kernel; /* part of a name; NULL for all */
    LaunchOptions launch;
    BankFile banks;
    bool wants_remedies;
    bool wants_lines; /* if not, only a kernel that is alone in its object gets them */
} ScanRequest;

/* Shows its progress on a terminal. Fails if a file is bad, or if the request leaves no kernel of
 * any. */
bool scan_files(Arena *arena, const ScanRequest *request, Scan *scan, Error *error);

/* baseline.c: what --check makes of a scan: by itself, or against a scan of an older build. */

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
