/* The search for a swizzle or a padding that removes a work-group's bank conflicts. */
#ifndef DSBENCH_CONFLICTS_FIXES_H
#define DSBENCH_CONFLICTS_FIXES_H

#include "conflicts/regions.h"

typedef enum { FIX_SWIZZLE, FIX_PAD, FIX_KINDS } FixKind;

/* A new place for each byte of a region, and what comes of it. */
typedef struct Fix {
    FixKind kind;
    uint32_t bits, base, shift; /* a swizzle's B, M and S, as CuTe names them, on bytes */
    uint32_t row, pad;          /* in bytes */
    uint64_t extra_cycles;
    uint32_t bytes;  /* that the region then takes */
    uint32_t groups; /* that then fit on one unit */
    uint32_t splits; /* two-address instructions that have to become two */
} Fix;

/* It points at nothing of the workload, so the visits may be freed. */
typedef struct {
    const char *file, *kernel; /* for the caller to set, if it is of a compiled kernel */
    const char *title;         /* likewise: the kernel's name for people */
    Machine machine;
    size_t unjudged;
    LIST(Region) regions; /* worst first */
} Remedies;

typedef LIST(Remedies) RemediesList;

Remedies fixes_search(Arena *arena, const Workload *workload);

/* C that gives the new offset from `offset`, which counts from the region's first byte. */
const char *fix_expression(Arena *arena, const Fix *fix);

#endif
