/* The search for a swizzle or a padding that removes a work-group's bank conflicts. */
#ifndef DSBENCH_CONFLICTS_FIXES_H
#define DSBENCH_CONFLICTS_FIXES_H

#include "conflicts/traffic.h"

/* All that one work-group does with the LDS. */
typedef struct {
    Machine machine;
    const BankFile *banks;
    uint32_t threads;   /* 0 if not known */
    uint32_t lds_bytes; /* what it allocates; 0 if that is only known to hold what it touches */
    Traffics traffics;
    size_t unjudged; /* other instructions that may reach the LDS, such as flat ones */
} Workload;

typedef enum { FIX_SWIZZLE, FIX_PAD, FIX_KINDS } FixKind;

/* A new place for each byte of a region, and what comes of it. */
typedef struct {
    FixKind kind;
    uint32_t bits, base, shift; /* a swizzle's B, M and S, as CuTe names them, on bytes */
    uint32_t row, pad;          /* in bytes */
    uint64_t extra_cycles;
    uint32_t bytes;  /* that the region then takes */
    uint32_t splits; /* two-address instructions that have to become two */
} Fix;

/* A run of the LDS whose accesses overlap, and conflict or are misaligned. */
typedef struct {
    uint32_t first_byte;
    uint32_t bytes;
    size_t reads, writes, atomics; /* instructions */
    size_t misaligned;             /* those of them that are; every fix aligns them */
    size_t unjudged;               /* instructions that are not counted, and may touch it */
    uint64_t base_cycles;
    uint64_t extra_cycles;
    Evidence evidence; /* the weakest of the layouts used */
    LIST(Fix) fixes;   /* fewest cycles, then least LDS, then simplest; empty if none helps */
} Region;

/* It points at nothing of the workload, so the visits may be freed. */
typedef struct {
    const char *file, *kernel; /* for the caller to set, if it is of a compiled kernel */
    const char *title;         /* likewise: the kernel's name for people */
    Machine machine;
    uint32_t threads;
    uint32_t lds_bytes;
    size_t unjudged;
    LIST(Region) regions; /* worst first */
} Remedies;

typedef LIST(Remedies) RemediesList;

Remedies fixes_search(Arena *arena, const Workload *workload);

/* Misaligned ones first, and then by extra cycles. */
int region_compare(const void *left, const void *right);

/* C that gives the new offset from `offset`, which counts from the region's first byte. */
const char *fix_expression(Arena *arena, const Fix *fix);

/* How many of the groups one unit holds, as far as their LDS and their waves decide it. */
uint32_t remedies_groups_per_unit(const Remedies *remedies, uint32_t lds_bytes);

#endif
