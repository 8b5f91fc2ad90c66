#include "scan/sites/trips.h"

/* What a site has cost in one running loop, under `depth` inner loops of unknown length. */
struct LoopShare {
    SiteShares *owner;
    uint32_t depth;
    size_t level; /* how many loops were running */
    CostBound this_trip;
    CostBound all_trips;
    CostBound dearest_trip;
    LoopShare *outer; /* of the same site and depth */
    LoopShare *next;  /* of the same loop */
};

static void add_cost(CostBound *sum, CostBound cost)
{
    sum->extra_cycles += cost.extra_cycles;
    sum->lds_cycles += cost.lds_cycles;
}

static void add_at_depth(TripCounter *counter, SiteShares *owner, uint32_t depth, CostBound cost)
{
    const size_t level = counter->loops.count;
    if (level == 0) {
        add_cost(&owner->site->per_trip[depth], cost);
        return;
    }
    LoopShare *share = owner->innermost[depth];
    if (share == NULL || share->level != level) {
        share = counter->unused != NULL ? counter->unused : NEW(counter->arena, LoopShare, 1);
        counter->unused = share->next;
        LoopShare **first = &counter->loops.items[level - 1];
        *share = (LoopShare){owner, depth, level, .outer = owner->innermost[depth], .next = *first};
        *first = owner->innermost[depth] = share;
    }
    add_cost(&share->this_trip, cost);
}

void trips_start_loop(TripCounter *counter)
{
    if (counter->loops.count == counter->room) {
        counter->room++;
        LIST_PUSH(counter->arena, &counter->loops, NULL);
    } else {
        counter->loops.items[counter->loops.count++] = NULL;
    }
}

void trips_add(TripCounter *counter, SiteShares *shares, CostBound cost)
{
    add_at_depth(counter, shares, 0, cost);
}

void trips_end_trip(TripCounter *counter)
{
    for (LoopShare *share = counter->loops.items[counter->loops.count - 1]; share != NULL;
         share = share->next) {
        const CostBound trip = share->this_trip;
        add_cost(&share->all_trips, trip);
        share->dearest_trip = (CostBound){MAX(share->dearest_trip.extra_cycles, trip.extra_cycles),
                                          MAX(share->dearest_trip.lds_cycles, trip.lds_cycles)};
        share->this_trip = (CostBound){0};
    }
}

void trips_end_loop(TripCounter *counter, uint32_t unknown_loop)
{
    LoopShare *shares = counter->loops.items[--counter->loops.count];
    for (const LoopShare *share = shares; share != NULL; share = share->next) {
        share->owner->innermost[share->depth] = share->outer;
    }
    while (shares != NULL) {
        const LoopShare share = *shares;
        shares->next = counter->unused;
        counter->unused = shares;
        shares = share.next;
        if (unknown_loop == 0) {
            add_at_depth(counter, share.owner, share.depth, share.all_trips);
        } else {
            Site *site = share.owner->site;
            site->loop = site->loop != 0 ? site->loop : unknown_loop;
            add_at_depth(counter, share.owner, MIN(share.depth + 1, LOOP_DEPTHS - 1),
                         share.dearest_trip);
        }
    }
}
