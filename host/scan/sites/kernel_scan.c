/* A verdict must hold for every work-group, but a count is that of one. So the first run leaves the
 * group's id unknown. If that id alone kept anything from being known, a second run takes group 0,
 * and gives the counts. With --group, the first run is of that group, and there is no second. */
#include "scan/sites/kernel_scan.h"

#include "scan/explorer/explore.h"
#include "scan/sites/ledger.h"
#include "scan/sites/reasons.h"
#include "scan/sites/recorder.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Ledger ledger;
    Recorder *recorder; /* NULL unless fixes are wanted */
} Listeners;

static void tell_listeners(void *context, const Position *position, const Event *event)
{
    Listeners *listeners = context;
    ledger_listen(&listeners->ledger, position, event);
    if (listeners->recorder != NULL) {
        recorder_listen(listeners->recorder, position, event);
    }
}

static bool is_worse(const Site *site, const Site *other)
{
    return site_is_faulty(site) && (site->verdict < other->verdict ||
                                    (site->verdict == other->verdict && site->ways > other->ways));
}

/* `any` is a site as all groups have it, and `first` as group 0 does. */
static Site combine_sites(const Routines *routines, Site any, Site first)
{
    if (is_worse(&any, &first)) {
        any.is_in_other_groups = true;
        any.is_exact = false;
        any.is_outside = first.is_outside;
        any.outside_address = first.outside_address;
        if (!any.is_partial) {
            any.reason = reason_for(routines, "the finding depends", taint_make(TAINT_GROUP, 0));
        }
        return any;
    }
    if (!site_is_faulty(&first)) {
        first.verdict = any.verdict;
        first.ways = MAX(first.ways, any.ways);
    }
    if (site_is_unjudged(&any)) {
        first.is_partial |= any.is_partial;
        first.is_exact &= first.verdict != SITE_UNKNOWN || !any.is_partial;
        first.reason = any.reason;
    } else {
        memcpy(first.per_trip, any.per_trip, sizeof first.per_trip);
        first.loop = any.loop;
    }
    return first;
}

/* A flat access or a call may be listed by only one of the runs. */
static Sites combine_runs(const Routines *routines, const Sites *any, const Sites *first)
{
    Sites sites = {0};
    size_t next = 0;
    LIST_EACH (site, any) {
        for (; next < first->count && first->items[next].address < site->address; next++) {
            LIST_PUSH(routines->arena, &sites, first->items[next]);
        }
        const Site unreached = {site->address,
                                site->mnemonic,
                                "",
                                "",
                                SITE_UNREACHED,
                                site->evidence,
                                {REASON_NONE, ""},
                                .is_exact = true,
                                .is_priced = true};
        const bool is_in_both = next < first->count && first->items[next].address == site->address;
        LIST_PUSH(routines->arena, &sites,
                  combine_sites(routines, *site, is_in_both ? first->items[next++] : unreached));
    }
    for (; next < first->count; next++) {
        LIST_PUSH(routines->arena, &sites, first->items[next]);
    }
    return sites;
}

bool kernel_scan(Arena *arena, const KernelLaunch *launch, const Disassembly *disassembly,
                 LayoutCache *layouts, bool wants_remedies, ScannedKernel *kernel)
{
    Routines routines = {.arena = arena, .disassembly = disassembly, .launch = launch};
    Listeners listeners = {ledger_open(&routines, layouts),
                           wants_remedies ? recorder_open(&routines, layouts) : NULL};
    Ledger *ledger = &listeners.ledger;
    EventStream events = {tell_listeners, &listeners,
                          .trace = getenv("DSBENCH_EVENTS") != NULL ? stderr : NULL};
    events.position.run = launch->knows_group ? 1 : 0;
    if (!routines_decode_kernel(&routines) || !explore_group(&routines, launch, &events)) {
        return false;
    }
    *kernel = (ScannedKernel){
        .machine = launch->machine,
        .block = launch->block,
        .block_matters = launch->block.origin == BLOCK_UNKNOWN || ledger->reads_assumed_block,
        .lds_bytes = launch->lds_bytes,
        .hit_limit = ledger->hit_limit,
        .is_self_contained = program_is_self_contained(routines.programs.items[0]),
        .sites = ledger_close(ledger)};
    if (ledger->needs_group) {
        KernelLaunch first_group = *launch;
        first_group.knows_group = true;
        *ledger = ledger_open(&routines, layouts);
        events.position.run++;
        explore_group(&routines, &first_group, &events);
        const Sites first = ledger_close(ledger);
        kernel->sites = combine_runs(&routines, &kernel->sites, &first);
        kernel->hit_limit |= ledger->hit_limit;
    }
    kernel->is_exact = ledger->abandoned == 0;
    LIST_EACH (site, &kernel->sites) {
        kernel->is_exact &= site->is_exact;
    }
    if (wants_remedies && launch->knows_group) {
        /* A fix changes the code of every group. */
        KernelLaunch any_group = *launch;
        any_group.knows_group = false;
        explore_group(&routines, &any_group,
                      &(EventStream){recorder_listen, .context = listeners.recorder});
    }
    if (wants_remedies) {
        kernel->remedies = recorder_close(listeners.recorder, kernel);
    }
    return true;
}
