/* Judges each visit of an LDS instruction with the bank model, and sums them up as sites. */
#ifndef DSBENCH_SCAN_LEDGER_H
#define DSBENCH_SCAN_LEDGER_H

#include "scan/event.h"
#include "scan/result.h"
#include "scan/routines.h"

/* The layouts of one target and wave size, each looked up once. */
typedef struct {
    Arena *arena;
    const BankFile *banks;
    Map by_name;
    RivalCache rivals;
} LayoutCache;

typedef struct SiteAccount SiteAccount;

typedef struct {
    Arena *arena;
    const KernelLaunch *launch;
    LayoutCache *layouts;
    const Programs *programs;
    bool keeps_visits; /* which the search for fixes needs */

    /* The rest starts zeroed. */
    Cause abandoned; /* why some way was not followed to its end; 0 if all were */
    bool hit_limit;
    LIST(SiteAccount **)
    by_op; /* for each program and op; NULL unless it jumps or may use the LDS */
    LIST(SiteAccount *) accounts;
    size_t kept_visits;
} Ledger;

/* Its context is the ledger. */
EventListener ledger_listen;

/* What the group did, for store_add(), and its remedies if visits were kept. The result points into
 * the arenas of the ledger and its layouts. */
ScannedKernel ledger_close(Ledger *ledger);

#endif
