/* When the data in the LDS are live. A phase is code that is not parted by a barrier. Its waves may
 * be at any point of it, so all that happens in one phase counts as happening at once. */
#ifndef DSBENCH_CONFLICTS_LIVENESS_H
#define DSBENCH_CONFLICTS_LIVENESS_H

#include "conflicts/workload.h"

typedef struct {
    const Workload *workload;
    uint32_t *of_segment;
    size_t words; /* of a set of phases */
} Phases;

/* A workload with no segments is one phase. */
Phases phases_find(Arena *arena, const Workload *workload);

/* The phases that an access needs its bytes for: its own, and those back to the writes that it may
 * see. `read` holds the bytes that it reads, and is NULL for a write. */
Bitmap phases_live(Arena *arena, const Phases *phases, uint32_t phase, const uint64_t *read);

#endif
