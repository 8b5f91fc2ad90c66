/* Works out each site's cost for one trip of the loops of unknown length around it. Whether a
 * loop's length is known shows only at its end, so until then both answers are kept: the sum over
 * its trips, and the dearest trip. */
#ifndef DSBENCH_SCAN_SITES_TRIPS_H
#define DSBENCH_SCAN_SITES_TRIPS_H

#include "scan/sites/site.h"

typedef struct LoopShare LoopShare;

/* One site's part in the running loops. All but `site` starts zeroed. */
typedef struct {
    Site *site;
    LoopShare *innermost[LOOP_DEPTHS];
} SiteShares;

/* All but `arena` starts zeroed. */
typedef struct {
    Arena *arena;
    LIST(LoopShare *) loops; /* the shares of each running loop, the outermost first */
    size_t room;             /* the most that ever ran */
    LoopShare *unused;
} TripCounter;

void trips_start_loop(TripCounter *counter);
void trips_add(TripCounter *counter, SiteShares *shares, CostBound cost);
void trips_end_trip(TripCounter *counter);

/* `unknown_loop` is the loop's id if its length is unknown, and otherwise 0. */
void trips_end_loop(TripCounter *counter, uint32_t unknown_loop);

#endif
