/* A group's own count is not its unit's: a group that starts early has the LDS to itself for a
 * while, and hardware that serves the oldest first lets it finish in half the time. So groups are
 * sorted into units by where they ran, and the real-time counter joins their windows into one.
 * Cycle counters are never compared, since each has an origin of its own, and nor are the real-time
 * counters of two dies. The slowest unit would be biased by scatter and stalls, so the launch
 * counts as the median of those that nothing held up. */
#include "time/measure/elapsed.h"

#include "time/measure/shape.h"
#include "time/measure/statistics.h"

#include <math.h>

/* The quickest group's time over the slowest's. For two that take turns it is about a half. */
#define LEAST_EVENNESS 0.8

/* When one group ran its loop, in ticks since its die's first record began; so it may be negative.
 */
typedef struct {
    double opened;
    double closed;
    uint32_t cycles;
} GroupWindow;

/* The windows of several groups, taken together. */
typedef struct {
    uint64_t unit;
    uint32_t groups;
    double first_opened;
    double last_opened;
    double first_closed;
    double shortest;
    double longest;
    GroupWindow last; /* to close */
} JoinedWindow;

double elapsed_counter_period(const Machine *machine)
{
    return exp2(fmin(machine->target.family->counter_bits, 32));
}

enum { MOST_DIES = 16 };

/* gfx942's XCC_ID holds the die. For gfx1250, see ROCr's trap_handler_gfx12.s. */
static uint32_t die_of(const GroupRecord *record, const Machine *machine)
{
    const Isa isa = machine->target.family->isa;
    if (isa == ISA_GFX942 || isa == ISA_GFX950) {
        return record->engine_id % MOST_DIES;
    }
    return isa == ISA_GFX1250 ? (record->engine_id >> 16) % MOST_DIES : 0;
}

/* Which unit a group ran on, from the fields that the manuals give for a CU or WGP, its array and
 * its engine. If a chip has more, several units pass for one, which is then as slow as the slowest
 * of them. */
static uint64_t unit_of(const GroupRecord *record, const Machine *machine)
{
    enum {
        GFX9_CU_SH_SE = 0xff00,
        WGP_SA = 0x13c00,
        SE_BEFORE_GFX12 = 0x1c0000,
        CU_IN_WGP = 0x100,
        SE_AID = 0xf0f
    };
    const Family *family = machine->target.family;
    uint32_t fields = family->generation == 9 ? GFX9_CU_SH_SE : WGP_SA;
    fields |= family->generation == 10 || family->generation == 11 ? SE_BEFORE_GFX12 : 0;
    fields |= family->has_wgp_mode && machine->mode == MODE_CU ? CU_IN_WGP : 0;
    const uint32_t engine = die_of(record, machine) << 16 | (record->engine_id & SE_AID);
    return (uint64_t)engine << 32 | (record->hardware_id & fields);
}

static GroupWindow window_of(const GroupRecord *record, uint32_t origin, uint32_t counter_mask)
{
    return (GroupWindow){.opened = (int32_t)(record->opened - origin),
                         .closed = (int32_t)(record->closed - origin),
                         .cycles = record->cycles & counter_mask};
}

static void join(JoinedWindow *joined, uint64_t unit, GroupWindow window)
{
    const double length = window.closed - window.opened;
    if (joined->groups == 0) {
        *joined = (JoinedWindow){.unit = unit,
                                 .first_opened = INFINITY,
                                 .last_opened = -INFINITY,
                                 .first_closed = INFINITY,
                                 .shortest = INFINITY,
                                 .last = window};
    }
    joined->groups++;
    joined->first_opened = fmin(joined->first_opened, window.opened);
    joined->last_opened = fmax(joined->last_opened, window.opened);
    joined->first_closed = fmin(joined->first_closed, window.closed);
    joined->shortest = fmin(joined->shortest, length);
    joined->longest = fmax(joined->longest, length);
    joined->last = window.closed > joined->last.closed ? window : joined->last;
}

Elapsed elapsed_from_records(const GroupRecord *records, Shape shape, const Machine *machine)
{
    SCRATCH_ARENA(scratch);
    const uint32_t counter_mask = (uint32_t)(elapsed_counter_period(machine) - 1);
    /* A hash table by unit, since this runs after every launch and sorting was most of its cost. */
    const size_t slots = 2 * (size_t)shape.groups + 1;
    JoinedWindow *table = NEW(&scratch, JoinedWindow, slots);
    JoinedWindow dies[MOST_DIES] = {0};
    uint32_t origins[MOST_DIES] = {0};
    for (uint32_t group = 0; group < shape.groups; group++) {
        /* A group that fills a unit needs no register to say which. */
        const uint64_t unit = shape.groups_per_unit > 1 ? unit_of(&records[group], machine) : group;
        size_t slot = unit % slots;
        while (table[slot].groups > 0 && table[slot].unit != unit) {
            slot = (slot + 1) % slots;
        }
        const uint32_t die = die_of(&records[group], machine);
        origins[die] = dies[die].groups == 0 ? records[group].opened : origins[die];
        const GroupWindow window = window_of(&records[group], origins[die], counter_mask);
        join(&table[slot], unit, window);
        join(&dies[die], 0, window);
    }
    Elapsed elapsed = {0};
    EACH (record, records, shape.groups) {
        const uint32_t die = die_of(record, machine);
        elapsed.ticks = fmax(elapsed.ticks, dies[die].last.closed - dies[die].first_opened);
        elapsed.at_once +=
            window_of(record, origins[die], counter_mask).opened < dies[die].first_closed;
    }

    const bool needs_company = shape_needs_company(shape, machine);
    double *cycles = NEW(&scratch, double, shape.groups);
    double *cycles_per_tick = NEW(&scratch, double, shape.groups);
    size_t units = 0;
    EACH (unit, table, slots) {
        if (unit->groups == 0) {
            continue;
        }
        const GroupWindow last = unit->last;
        cycles_per_tick[units] = last.cycles / fmax(last.closed - last.opened, 1);
        const double before_last = (last.opened - unit->first_opened) * cycles_per_tick[units];
        cycles[units++] = before_last + last.cycles;
        const double evenness = unit->longest > 0 ? unit->shortest / unit->longest : 1;
        elapsed.overlap += shape.groups_per_unit <= 1 || (unit->groups >= shape.groups_per_unit &&
                                                          unit->last_opened < unit->first_closed);
        elapsed.even_pace += !needs_company || evenness >= LEAST_EVENNESS;
        elapsed.stagger = fmax(elapsed.stagger, needs_company ? before_last : 0);
    }
    elapsed.overlap /= (double)units;
    elapsed.even_pace /= (double)units;
    elapsed.cycles = statistics_lowest_cluster(cycles, units, elapsed.stagger).median.value;
    elapsed.cycles_per_tick = statistics_quantile(cycles_per_tick, units, 0.5);
    return elapsed;
}
