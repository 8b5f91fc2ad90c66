/* Keeps each instruction's different visits, from both runs of a kernel. Those of every work-group
 * limit a fix, and those that the kernel's sites were counted from price it. */
#include "scan/sites/recorder.h"

#include "base/limits.h"
#include "base/text.h"
#include "scan/fixes/fixes.h"
#include "scan/sites/reasons.h"
#include "scan/sites/segments.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    uint64_t address;
    AccessModel model;
    Visits visits;             /* with the first run's counts */
    LIST(uint64_t) own_counts; /* for each visit: the second run's */
    Map visit_places;          /* indexes in `visits`, by the hash of a visit */
    uint32_t unknown_bits;     /* the OR of the alignments of addresses that `visits` lacks */
    TrafficHistory history;
    Position last_write;
    bool depends_on_path; /* two paths of one wave came to it between the same barriers */
    const Site *site;     /* NULL if only groups other than the one that was asked for run it */
} Record;

struct Recorder {
    const Routines *routines;
    LayoutCache *layouts;
    GROUPS(Record) records; /* by address */
    size_t kept_visits;
    bool has_second_run;
    bool was_abandoned;

    /* Of the first run. */
    LIST(const Op *) barriers; /* in the order in which the waves pass them */
    uint32_t wave;
    uint32_t barriers_passed; /* by that wave */
    bool order_is_unknown;
};

Recorder *recorder_open(const Routines *routines, LayoutCache *layouts)
{
    return NEW_COPY(routines->arena, Recorder, {routines, .layouts = layouts});
}

static Record *record_of(Recorder *recorder, const Op *op)
{
    Arena *arena = recorder->routines->arena;
    char key[2 * sizeof op->address + 1];
    snprintf(key, sizeof key, "%" PRIx64, op->address);
    Record *record = GROUP_FOR(arena, &recorder->records, key, {.address = op->address});
    if (record->model.layout == NULL) {
        record->model =
            access_model(arena, recorder->layouts, &recorder->routines->launch->machine, op);
        uint32_t function = 0;
        programs_find(&recorder->routines->programs, op->address, &function, &record->history.op);
    }
    return record;
}

/* False past the limit on visits. */
static bool keep_visit(Recorder *recorder, Record *record, const Visit *visit, uint32_t *index)
{
    Arena *arena = recorder->routines->arena;
    char key[2 * sizeof(uint64_t) + 1];
    snprintf(key, sizeof key, "%" PRIx64, text_hash(visit, offsetof(Visit, count)));
    uint32_t *place = map_find(&record->visit_places, key);
    if (place == NULL) {
        if (recorder->kept_visits == LIMIT_KEPT_VISITS) {
            return false;
        }
        recorder->kept_visits++;
        place = MAP_ITEM(arena, &record->visit_places, key, uint32_t);
        *place = (uint32_t)record->visits.count;
        LIST_PUSH(arena, &record->visits, *visit);
        LIST_PUSH(arena, &record->own_counts, 0);
    }
    *index = *place;
    return true;
}

static void note_write(Recorder *recorder, Record *record, const Position *position,
                       SureWrite write)
{
    TrafficHistory *history = &record->history;
    record->depends_on_path |=
        history->writes.count > 0 && record->last_write.wave == position->wave &&
        history->writes.items[history->writes.count - 1].barriers == write.barriers &&
        record->last_write.stretch != position->stretch;
    record->last_write = *position;
    history->follows_unknown_branch |= position->branch != 0;
    LIST_PUSH(recorder->routines->arena, &history->writes, write);
}

static void note_access(Recorder *recorder, const Position *position, const Event *event)
{
    Record *record = record_of(recorder, event->op);
    const Instruction *instruction = record->model.instruction;
    if (instruction == NULL) {
        return;
    }
    Visit visit = {.active = event->lanes.maybe & vector_known_lanes(event->addresses)};
    EACH_LANE (lane, visit.active) {
        visit.addresses[lane] = vector_lane(event->addresses, lane);
    }
    uint32_t index = 0;
    if (visit.active == 0 || !keep_visit(recorder, record, &visit, &index)) {
        visit.active = 0;
    } else if (position->run == 0) {
        record->visits.items[index].count++;
    } else {
        record->own_counts.items[index]++;
    }
    if (visit.active != event->lanes.maybe) {
        record->unknown_bits |=
            vector_alignment(event->addresses, event->lanes.maybe & ~visit.active) |
            instruction->offsets[0];
    }
    if (position->run == 0 && instruction->direction == ACCESS_WRITE) {
        note_write(
            recorder, record, position,
            (SureWrite){recorder->barriers_passed, index, visit.active & event->lanes.surely});
    }
}

/* Waves that meet at different barriers are in different phases of the code at once. */
static void note_barrier(Recorder *recorder, const Op *op)
{
    if (recorder->barriers_passed == recorder->barriers.count) {
        LIST_PUSH(recorder->routines->arena, &recorder->barriers, op);
    }
    recorder->order_is_unknown |= recorder->barriers.items[recorder->barriers_passed++] != op;
}

void recorder_listen(void *context, const Position *position, const Event *event)
{
    Recorder *recorder = context;
    recorder->has_second_run |= position->run > 0;
    if (position->wave != recorder->wave) {
        recorder->wave = position->wave;
        recorder->barriers_passed = 0;
    }
    if (event->kind == EVENT_ACCESS) {
        note_access(recorder, position, event);
    } else if (event->kind == EVENT_BARRIER && position->run == 0) {
        note_barrier(recorder, event->op);
    } else if (event->kind == EVENT_UNKNOWN_CODE) {
        record_of(recorder, event->op);
        recorder->order_is_unknown = true;
    } else if (event->kind == EVENT_ABANDONED) {
        recorder->was_abandoned = recorder->order_is_unknown = true;
    }
}

static int by_address(const void *left, const void *right)
{
    return ORDER((*(Record *const *)left)->address, (*(Record *const *)right)->address);
}

static Traffic traffic_of(const Recorder *recorder, Record *record, uint32_t id)
{
    const Site *site = record->site;
    static const LanePlacement placements[] = {
        [VIA_ADDTID] = LANES_FIXED, [VIA_DIRECT] = LANES_DIRECT, [VIA_CALL] = LANES_ADDRESSED};
    const Instruction *instruction = record->model.instruction;
    Traffic traffic = {id,
                       instruction,
                       record->model.layout,
                       record->visits,
                       .placement = placements[record->model.kind],
                       .is_exact = site != NULL && site->is_exact,
                       .is_clean = site == NULL || site->verdict > SITE_CONFLICT};
    for (size_t index = 0; index < traffic.visits.count; index++) {
        Visit *visit = &traffic.visits.items[index];
        if (recorder->has_second_run && (site == NULL || !site->is_in_other_groups)) {
            visit->count = record->own_counts.items[index];
        }
        traffic.is_exact &= visit->count > 0;
    }
    /* Code that was not run is taken to be aligned, as its compiler took it to be. */
    uint32_t bits = record->unknown_bits;
    if (instruction != NULL &&
        (recorder->was_abandoned || (bits == 0 && record->visits.count == 0))) {
        bits |= bank_alignment(instruction);
    }
    traffic.unknown_align = bits & -bits;
    return traffic;
}

/* By the type that ends the name of the first one, as in v_mfma_f32_32x32x8_f16. */
static uint32_t matrix_element_bytes(Arena *arena, const Program *program)
{
    LIST_EACH (op, &program->ops) {
        if (text_starts(op->text, "v_mfma") || text_starts(op->text, "v_wmma")) {
            const char *name = op_mnemonic(arena, op);
            const char *end = name + strlen(name);
            if (text_equal(end - 2, "16") || text_equal(end - 3, "_1k")) {
                return 2;
            }
            return text_equal(end - 2, "32") || text_equal(end - 2, "64") ? 4 : 1;
        }
    }
    return 0;
}

Remedies recorder_close(Recorder *recorder, const ScannedKernel *kernel)
{
    Arena *arena = recorder->routines->arena;
    const Programs *programs = &recorder->routines->programs;
    const CompiledKernel *compiled = recorder->routines->launch->kernel;
    const uint32_t *block = kernel->block.size;
    Workload workload = {kernel->machine,
                         recorder->layouts->banks,
                         .threads = block[0] * block[1] * block[2],
                         .vgprs = compiled->descriptor.vgprs,
                         .sgprs = compiled->metadata.sgprs,
                         .lds_bytes = kernel->lds_bytes,
                         .is_compiled = true,
                         .element_bytes = matrix_element_bytes(arena, programs->items[0])};
    LIST(TrafficHistory) histories = {0};
    bool has_fault = false;
    LIST_EACH (site, &kernel->sites) {
        uint32_t function = 0;
        size_t op = 0;
        programs_find(programs, site->address, &function, &op);
        record_of(recorder, &programs->items[function]->ops.items[op])->site = site;
        has_fault |= site_is_faulty(site);
    }
    if (!has_fault) {
        return (Remedies){.machine = kernel->machine};
    }
    LIST_SORT(&recorder->records, by_address);
    LIST_EACH (each, &recorder->records) {
        Record *record = *each;
        const Sites *sites = &kernel->sites;
        const size_t id =
            record->site != NULL ? (size_t)(record->site - sites->items) : sites->count;
        record->history.writes.count = record->depends_on_path ? 0 : record->history.writes.count;
        LIST_PUSH(arena, &workload.traffics, traffic_of(recorder, record, (uint32_t)id));
        LIST_PUSH(arena, &histories, record->history);
    }
    if (!recorder->order_is_unknown && programs->count == 1) {
        segments_find(arena, programs->items[0], histories.items, &workload);
    }
    return fixes_search(arena, &workload);
}
