#include "scan/workload.h"

#include "base/limits.h"
#include "base/text.h"

#include <inttypes.h>

typedef struct {
    Traffic traffic;
    SiteKind kind;
    Map visit_places; /* indexes in the traffic's visits, by the hash of a visit */
} Record;

struct Recorder {
    const Routines *routines;
    LayoutCache *layouts;
    Map records[2]; /* for each run, by address */
    bool has_second_run;
    size_t kept_visits;
};

Recorder *recorder_open(const Routines *routines, LayoutCache *layouts)
{
    return NEW_COPY(routines->arena, Recorder, {routines, .layouts = layouts});
}

static Record *record_at(Recorder *recorder, uint32_t run, uint64_t address)
{
    char key[2 * sizeof address + 1];
    snprintf(key, sizeof key, "%" PRIx64, address);
    return MAP_ITEM(recorder->routines->arena, &recorder->records[run], key, Record);
}

void recorder_listen(void *context, const Position *position, const Event *event)
{
    Recorder *recorder = context;
    Arena *arena = recorder->routines->arena;
    recorder->has_second_run |= position->run > 0;
    if (event->kind != EVENT_ACCESS) {
        return;
    }
    Record *record = record_at(recorder, position->run, event->op->address);
    if (record->traffic.layout == NULL) {
        const AccessModel model =
            access_model(arena, recorder->layouts, &recorder->routines->launch->machine, event->op);
        *record = (Record){{model.instruction, .layout = model.layout}, .kind = model.kind};
    }
    Visit visit = {.active = event->lanes.maybe & vector_known_lanes(event->addresses), .count = 1};
    record->traffic.is_partial |= visit.active != event->lanes.maybe;
    if (visit.active == 0) {
        return;
    }
    EACH_LANE (lane, visit.active) {
        visit.addresses[lane] = vector_lane(event->addresses, lane);
    }
    char key[2 * sizeof(uint64_t) + 1];
    snprintf(key, sizeof key, "%" PRIx64, text_hash(&visit, offsetof(Visit, count)));
    Visits *visits = &record->traffic.visits;
    const size_t *place = map_find(&record->visit_places, key);
    if (place != NULL) {
        visits->items[*place].count++;
    } else if (recorder->kept_visits++ < LIMIT_KEPT_VISITS) {
        *MAP_ITEM(arena, &record->visit_places, key, size_t) = visits->count;
        LIST_PUSH(arena, visits, visit);
    } else {
        record->traffic.is_partial = true;
    }
}

Remedies recorder_close(Recorder *recorder, const ScannedKernel *kernel)
{
    Arena *arena = recorder->routines->arena;
    const uint32_t *block = kernel->block.size;
    Workload workload = {.machine = kernel->machine,
                         .banks = recorder->layouts->banks,
                         .threads = block[0] * block[1] * block[2],
                         .lds_bytes = kernel->lds_bytes};
    LIST_EACH (site, &kernel->sites) {
        const bool is_of_one_group =
            recorder->has_second_run && !site->is_in_other_groups && site->executions > 0;
        Record *record = record_at(recorder, is_of_one_group, site->address);
        record->traffic.is_partial |= site_is_unjudged(site);
        if (record->traffic.instruction != NULL && record->kind != SITE_DIRECT) {
            LIST_PUSH(arena, &workload.traffics, record->traffic);
        } else {
            workload.unjudged += site->standing != STANDING_UNREACHED;
        }
    }
    return fixes_search(arena, &workload);
}
