/* All that one work-group does with the LDS: what the search for fixes starts from. Both written
 * accesses and compiled kernels come down to this. */
#ifndef DSBENCH_SCAN_FIXES_WORKLOAD_H
#define DSBENCH_SCAN_FIXES_WORKLOAD_H

#include "base/bitmap.h"
#include "gpu/banks/model.h"

typedef enum {
    LANES_ADDRESSED, /* each lane has an address of its own */
    LANES_DIRECT,    /* side by side, in a load from memory straight into the LDS */
    LANES_FIXED      /* side by side, with data from registers: addtid */
} LanePlacement;

/* What the group does with one instruction. */
typedef struct {
    uint32_t id;                    /* the caller's number for it, by which a region names it */
    const Instruction *instruction; /* NULL if no DS operation describes it */
    const Layout *layout;
    /* Those with known addresses. One with a count of 0 is another group's: it limits a fix, and
     * adds no cycles. */
    Visits visits;
    uint32_t segment; /* an index in the workload's segments */

    /* If it may also use addresses that `visits` lacks: the power of two that they are known to be
     * multiples of. Otherwise 0. */
    uint32_t unknown_align;
    /* If it is the first piece of an access that takes several instructions, that access's size. */
    uint32_t access_bytes;
    LanePlacement placement;
    bool is_exact; /* the visits' counts are sure, so the price of splitting it is too */
    bool is_clean; /* its visits overstate it: it is known to have no fault */
} Traffic;

/* A run of code with no branch or barrier inside it. */
typedef struct {
    Numbers predecessors;
    bool follows_barrier;
    /* The bytes that the group has surely written by the next barrier, once it has come this way.
     * NULL for none. */
    Bitmap overwritten;
} Segment;

typedef struct {
    Machine machine;
    const BankFile *banks;
    uint32_t threads, vgprs, sgprs; /* each 0 if not known */
    uint32_t lds_bytes;     /* what it allocates; 0 if that is only known to hold what it touches */
    bool is_compiled;       /* one tile may then be spread over many like instructions */
    uint32_t element_bytes; /* of the inputs of its matrix instructions; 0 if it has none */
    LIST(Traffic) traffics;
    LIST(Segment) segments; /* the control flow; empty if the order of accesses is not known */
} Workload;

/* No address at or past this is in the group's LDS. */
static inline uint32_t workload_lds_end(const Workload *workload)
{
    return workload->lds_bytes > 0 ? workload->lds_bytes
                                   : workload->machine.target.family->lds_bytes;
}

#endif
