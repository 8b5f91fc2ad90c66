/* A scan as CSV or JSON, with a row for each LDS instruction; and such a CSV read as a baseline. */
#ifndef DSBENCH_SCAN_GATE_SITE_ROWS_H
#define DSBENCH_SCAN_GATE_SITE_ROWS_H

#include "scan/sites/scanned_kernel.h"

#include <stdio.h>

void site_rows_write(FILE *out, bool as_json, const Scan *scan);

typedef struct {
    ScannedKernel kernel; /* only what a comparison needs */
    const char *launch;   /* NULL in a file of release 0.3.0, which has no lds_cycles either */
} SavedKernel;

typedef LIST(SavedKernel *) SavedKernels;

/* True if the file's name or its header says that it is such a CSV. */
bool site_rows_in_file(const char *path);

bool site_rows_read(Arena *arena, const char *path, SavedKernels *kernels, Error *error);

#endif
