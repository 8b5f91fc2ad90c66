/* The search for a swizzle or a padding that removes a work-group's bank conflicts. */
#ifndef DSBENCH_CONFLICTS_FIXES_H
#define DSBENCH_CONFLICTS_FIXES_H

#include "conflicts/traffic.h"

/* regions.c: dividing what a work-group does with the LDS into regions, each of which can be laid
 * out anew without regard to the others. */

/* All that one work-group does with the LDS. */
typedef struct {
    Machine machine;
    const BankFile *banks;
    uint32_t threads;   /* 0 if not known */
    uint32_t lds_bytes; /* what it allocates; 0 if that is only known to hold what it touches */
    Traffics traffics;
    size_t unjudged; /* other instructions that may reach the LDS, such as flat ones */
} Workload;

/* One address of an instruction, over all of its visits. */
typedef struct {
    const Traffic *traffic;
    size_t slot;
    const Layout *split_layout; /* what serves it once a two-address instruction is split */
    uint32_t bytes;             /* that must stay together */
    uint32_t start, end;
    const Visit *first_fault; /* the first that conflicts or is misaligned, or NULL */
} AddressStream;

typedef LIST(AddressStream) AddressStreams;

/* A run of the LDS whose accesses overlap, and conflict or are misaligned. */
typedef struct {
    uint32_t first_byte;
    uint32_t bytes;
    AddressStreams streams;        /* none once the search for fixes is over */
    uint32_t align;                /* of the widest access, and at least a dword */
    uint32_t bank_row_bytes;       /* after which the banks repeat */
    size_t reads, writes, atomics; /* instructions */
    size_t misaligned;             /* those of them that are; every fix aligns them */
    size_t unjudged;               /* instructions that are not counted, and may touch it */
    uint64_t base_cycles;
    uint64_t extra_cycles;
    Evidence evidence; /* the weakest of the layouts used */
    /* fixes_search adds the rest. */
    uint32_t groups; /* that fit on one unit, as far as their LDS and their waves decide it */
    LIST(struct Fix) fixes; /* fewest cycles, then least LDS, then simplest; empty if none helps */
} Region;

typedef struct {
    LIST(Region) regions; /* worst first */
    uint32_t
        lds_bytes;   /* what the group allocates, or up to the last byte touched if that is more */
    size_t unjudged; /* instructions whose addresses or layout are not all known */
} LdsUse;

LdsUse regions_find(Arena *arena, const Workload *workload);

/* Misaligned ones first, and then by extra cycles. */
int region_compare(const void *left, const void *right);

static inline bool region_holds(const Region *region, uint32_t address)
{
    return address - region->first_byte < region->bytes;
}

/* True for only one of an instruction's streams in the region, at which it is counted. */
bool region_counts_at(const Region *region, const AddressStream *stream);

/* fixes.c */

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
