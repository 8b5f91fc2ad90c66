/* Judges each visit of an LDS instruction with the bank model, and sums them up as sites. */
#ifndef DSBENCH_SCAN_LEDGER_H
#define DSBENCH_SCAN_LEDGER_H

#include "scan/launch.h"
#include "scan/site.h"

/* The layouts of one machine, each looked up once. */
typedef struct {
    Arena *arena;
    const BankFile *banks;
    Machine machine;
    Map by_operation;
} LayoutCache;

typedef struct SiteAccount SiteAccount;

typedef struct {
    Arena *arena;   /* for the work */
    Arena *results; /* for what the sites point to */
    const KernelLaunch *launch;
    LayoutCache *cache;
    bool keeps_visits;
    uint32_t wave; /* the one that is running */
    /* The rest starts zeroed. */
    LIST(const Program *) programs;
    LIST(SiteAccount *) accounts;
    Map layouts; /* copies in `results` */
    size_t kept_visits;
} Ledger;

/* One wave at one instruction. */
typedef struct {
    ActiveLanes lanes;
    const Vector *addresses; /* without the instruction's offsets */
    Cause path;              /* of an unknown branch on the way here; 0 if there was none */
    bool may_overrun;        /* it is in a trip that the loop may never make */
} Arrival;

/* Returns an account for each op; NULL for those that neither may use the LDS nor jump. */
SiteAccount **ledger_open(Ledger *ledger, const Program *program);

void ledger_visit(Ledger *ledger, SiteAccount *account, const Arrival *arrival);

/* A jump or a call to code that is not known. */
void ledger_lose_track(SiteAccount *account, Cause cause);

/* `abandoned` is why some way was not followed to its end, or 0. */
Sites ledger_close(Ledger *ledger, Cause abandoned);

/* The cause of what one of dsbench's limits made unknown. */
static inline Cause cause_of_limit(void)
{
    return cause_make(CAUSE_PATHS, 1);
}

#endif
