/* Listens to one run of the explorer, and sums up the visits of each LDS instruction as a site. */
#ifndef DSBENCH_SCAN_SITES_LEDGER_H
#define DSBENCH_SCAN_SITES_LEDGER_H

#include "scan/explorer/event.h"
#include "scan/explorer/routines.h"
#include "scan/sites/access_model.h"
#include "scan/sites/trips.h"

typedef struct SiteAccount SiteAccount;

typedef struct {
    const Routines *routines;
    LayoutCache *layouts;
    TripCounter trips;
    Taint abandoned; /* why some path was not followed to its end; 0 if all were */
    bool hit_limit;
    bool reads_assumed_block;
    bool needs_group; /* the work-group's id was all that some site lacked */
    /* For each program and op; NULL unless it may leave the function or use the LDS. */
    LIST(SiteAccount **) by_op;
    LIST(SiteAccount *) accounts;
} Ledger;

Ledger ledger_open(const Routines *routines, LayoutCache *layouts);

/* Its context is the ledger. */
EventListener ledger_listen;

/* By address. They point into the arenas of the routines and the layouts. */
Sites ledger_close(Ledger *ledger);

#endif
