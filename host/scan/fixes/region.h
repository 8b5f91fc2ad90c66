/* A buffer that has a conflict or a misalignment, and the fixes for it. */
#ifndef DSBENCH_SCAN_FIXES_REGION_H
#define DSBENCH_SCAN_FIXES_REGION_H

#include "scan/fixes/tile.h"

/* Of one work-group. Where the cost model has no figure, lds_cycles holds the bank cycles. */
typedef struct {
    double lds_cycles;
    uint64_t extra_cycles;
} RegionCost;

typedef struct {
    Remap remap;
    RegionCost cost;
    uint32_t bytes;       /* that the region then takes */
    uint32_t added;       /* to the group's LDS */
    uint32_t groups;      /* that then fit on one unit */
    uint32_t split_pairs; /* two-address instructions that have to become two */
    uint32_t split_wide;  /* instructions that have to become pieces of `piece_bytes` */
    uint32_t piece_bytes; /* the widest access that stays whole */
} Fix;

/* An instruction that uses a region. */
typedef struct {
    uint32_t id; /* its Traffic's */
    AccessClass direction;
    uint32_t bytes; /* at each address */
    LanePlacement placement;
} RegionUser;

typedef struct {
    uint32_t first_byte;
    uint32_t bytes;
    Tile tile;
    bool shares_bytes; /* another buffer uses some of them, at other times */
    LIST(RegionUser) users;
    /* Ids of the instructions that may use it at addresses, or at a cost, that are not known. */
    Numbers unjudged;
    Numbers obstacles;        /* those of them that any fix might tear, so that it gets none */
    uint32_t widest_unjudged; /* the id of one that no fix may split, or NO_INSTRUCTION */
    size_t misaligned;        /* instructions; every fix aligns them */
    uint64_t base_cycles;
    RegionCost cost;
    double clean_cycles; /* its lds_cycles if it had no fault */
    bool is_priced;      /* the cost model has a figure for each of its instructions */
    Evidence evidence;   /* the weakest of the bank layouts used */
    uint32_t groups;     /* that fit on one unit */
    LIST(Fix) fixes;     /* fewest lds_cycles, then least LDS, then simplest; empty if none helps */
} Region;

#define NO_INSTRUCTION UINT32_MAX

/* A smaller share of a region's cycles is not worth a change. */
enum { LEAST_GAIN_PERCENT = 5 };

static inline bool is_worth_a_change(double cycles_before, double cycles_after)
{
    return cycles_after < cycles_before &&
           100 * (cycles_before - cycles_after) >= (int)LEAST_GAIN_PERCENT * cycles_before;
}

static inline bool region_needs_fix(const Region *region)
{
    return region->misaligned > 0 ||
           is_worth_a_change(region->cost.lds_cycles, region->clean_cycles);
}

static inline bool region_holds(const Region *region, uint32_t address)
{
    return address - region->first_byte < region->bytes;
}

static inline uint32_t region_moved(const Region *region, const Remap *remap, uint32_t address)
{
    return region_holds(region, address)
               ? region->first_byte + remap_offset(remap, address - region->first_byte)
               : address;
}

/* The one that loses the most cycles first. A misalignment of unknown price comes before all. */
int region_compare(const void *left, const void *right);

#endif
