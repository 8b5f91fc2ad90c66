/* Judges each visit of an LDS instruction with the bank model, and sums them up as sites. */
#ifndef DSBENCH_SCAN_LEDGER_H
#define DSBENCH_SCAN_LEDGER_H

#include "scan/result.h"

/* The layouts of one target and wave size, each looked up once. */
typedef struct {
    Arena *arena;
    const BankFile *banks;
    Map by_name;
    RivalCache rivals;
} LayoutCache;

typedef struct SiteAccount SiteAccount;

typedef struct {
    Program program;
    SiteAccount **accounts; /* for each op; NULL unless it jumps or may use the LDS */
} DecodedFunction;

typedef struct {
    Arena *arena;
    const KernelLaunch *launch;
    LayoutCache *layouts;
    bool keeps_visits; /* which the search for fixes needs */

    /* The rest starts zeroed. Whoever runs the group keeps these up to date. */
    uint32_t wave;
    const DecodedFunction *running;
    Cause path_doubt; /* of an unknown branch on the way here; 0 if there was none */
    bool may_overrun; /* this is a trip that the loop may never make */
    Cause abandoned;  /* why some way was not followed to its end; 0 if all were */
    bool hit_limit;

    LIST(const DecodedFunction *) functions; /* the kernel first */
    LIST(SiteAccount *) accounts;
    size_t kept_visits;
} Ledger;

/* Opens the accounts of a function. */
const DecodedFunction *ledger_open(Ledger *ledger, Program program);

/* The open function that has an op at this address, and the op's index; NULL if none has. */
const DecodedFunction *ledger_find(const Ledger *ledger, uint64_t address, size_t *index);

/* The wave is at this op of the running function. The addresses are without the op's offsets. */
void ledger_visit(Ledger *ledger, const Op *op, ActiveLanes lanes, const Vector *addresses);

/* Likewise for a jump or a call to code that is not known. */
void ledger_lose_track(Ledger *ledger, const Op *op, Cause cause);

/* What the group did, for store_add(), and its remedies if visits were kept. The result points into
 * the arenas of the ledger and its layouts. */
ScannedKernel ledger_close(Ledger *ledger);

/* The cause of what one of dsbench's limits made unknown. */
static inline Cause cause_of_limit(void)
{
    return cause_make(CAUSE_PATHS, 1);
}

#endif
