/* When the data in the LDS are live. A phase is the time from a barrier, or from the start, to the
 * next barrier. Waves may be at any point of it, so all that happens in one phase counts as
 * happening at once. */
#ifndef DSBENCH_SCAN_FIXES_LIVENESS_H
#define DSBENCH_SCAN_FIXES_LIVENESS_H

#include "scan/fixes/workload.h"

typedef struct {
    const Workload *workload;
    Bitmap *of_segment; /* those in which it may run */
    size_t words;       /* of a set of phases */
} Phases;

/* A workload with no segments is one phase. */
Phases phases_find(Arena *arena, const Workload *workload);

/* The phases that an access in this segment needs its bytes for: its own, and those back to the
 * writes that it may see. `read` holds the bytes that it reads, and is NULL for a write. */
Bitmap phases_live(Arena *arena, const Phases *phases, uint32_t segment, const uint64_t *read);

#endif
