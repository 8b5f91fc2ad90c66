/* A group's own count is not its unit's: a group that starts early has the LDS to itself for a
 * while, and hardware that serves the oldest first lets it finish in half the time. So groups are
 * sorted into units by where they ran, and the real-time counter joins their windows into one.
 * Cycle counters are never compared, since each has an origin of its own. The slowest unit would be
 * biased by scatter and stalls, so the launch counts as the median of those that nothing held up.
 */
#include "measure/records.h"

#include "measure/shape.h"
#include "measure/statistics.h"

#include <math.h>

/* Two groups that take turns have an evenness of about a half. */
#define LEAST_EVENNESS 0.8

/* In ticks since the first record's start, which may be negative. */
typedef struct {
    uint64_t unit;
    double opened;
    double closed;
    double cycles;
} GroupWindow;

/* What some windows have in common. */
typedef struct {
    double first_opened;
    double last_opened;
    double first_closed;
    double shortest;
    double longest;
    const GroupWindow *last; /* to close */
} Extent;

typedef struct {
    double cycles;
    double cycles_per_tick;
    double head_start; /* the cycles that had gone by when the last group to end began */
    double evenness;   /* the quickest group's time over the slowest's */
    bool overlaps;
} UnitWindow;

double records_counter_period(const Machine *machine)
{
    return exp2(fmin(machine->target.family->counter_bits, 32));
}

/* The fields that the manuals give for a CU or WGP, its array and its engine. If a chip has more,
 * several units pass for one, which is then as slow as the slowest of them. */
static uint64_t unit_of(const GroupRecord *record, const Machine *machine)
{
    enum {
        GFX9_CU_SH_SE = 0xff00,
        WGP_SA = 0x13c00,
        SE_BEFORE_GFX12 = 0x1c0000,
        CU_IN_WGP = 0x100,
        ENGINE_AND_DIE = 0xf0f
    };
    const Family *family = machine->target.family;
    uint32_t fields = family->generation == 9 ? GFX9_CU_SH_SE : WGP_SA;
    fields |= family->generation == 10 || family->generation == 11 ? SE_BEFORE_GFX12 : 0;
    fields |= family->has_wgp_mode && machine->mode == MODE_CU ? CU_IN_WGP : 0;
    return (uint64_t)(record->engine_id & ENGINE_AND_DIE) << 32 | (record->hardware_id & fields);
}

static int by_unit(const void *left, const void *right)
{
    return ORDER(((const GroupWindow *)left)->unit, ((const GroupWindow *)right)->unit);
}

/* Sorted by unit. A group that fills a unit needs no register to say which. */
static GroupWindow *read_windows(Arena *arena, const GroupRecord *records, Shape shape,
                                 const Machine *machine)
{
    const uint32_t counter_mask = (uint32_t)(records_counter_period(machine) - 1);
    GroupWindow *windows = NEW(arena, GroupWindow, shape.groups);
    for (uint32_t group = 0; group < shape.groups; group++) {
        const GroupRecord *record = &records[group];
        windows[group] =
            (GroupWindow){.unit = shape.groups_per_unit > 1 ? unit_of(record, machine) : group,
                          .opened = (int32_t)(record->opened - records[0].opened),
                          .closed = (int32_t)(record->closed - records[0].opened),
                          .cycles = record->cycles & counter_mask};
    }
    list_sort(windows, shape.groups, sizeof *windows, by_unit);
    return windows;
}

static Extent extent_of(const GroupWindow *windows, size_t count)
{
    Extent extent = {INFINITY, -INFINITY, INFINITY, INFINITY, 0, windows};
    for (const GroupWindow *window = windows; window < windows + count; window++) {
        extent.first_opened = fmin(extent.first_opened, window->opened);
        extent.last_opened = fmax(extent.last_opened, window->opened);
        extent.first_closed = fmin(extent.first_closed, window->closed);
        extent.shortest = fmin(extent.shortest, window->closed - window->opened);
        extent.longest = fmax(extent.longest, window->closed - window->opened);
        extent.last = window->closed > extent.last->closed ? window : extent.last;
    }
    return extent;
}

/* The windows are those of one unit. */
static UnitWindow join_windows(const GroupWindow *windows, size_t count, uint32_t groups_per_unit)
{
    const Extent extent = extent_of(windows, count);
    const GroupWindow *last = extent.last;
    const double cycles_per_tick = last->cycles / fmax(last->closed - last->opened, 1);
    const double head_start = (last->opened - extent.first_opened) * cycles_per_tick;
    return (UnitWindow){.cycles = head_start + last->cycles,
                        .cycles_per_tick = cycles_per_tick,
                        .head_start = head_start,
                        .evenness = extent.longest > 0 ? extent.shortest / extent.longest : 1,
                        .overlaps =
                            groups_per_unit <= 1 ||
                            (count >= groups_per_unit && extent.last_opened < extent.first_closed)};
}

Elapsed records_read(const GroupRecord *records, Shape shape, const Machine *machine)
{
    Arena scratch = {0};
    const GroupWindow *windows = read_windows(&scratch, records, shape, machine);
    const bool needs_company = shape_needs_company(shape, machine);
    double *cycles = NEW(&scratch, double, shape.groups);
    double *rates = NEW(&scratch, double, shape.groups);
    Elapsed elapsed = {0};
    size_t units = 0;
    for (size_t first = 0, end = 0; first < shape.groups; first = end, units++) {
        while (end < shape.groups && windows[end].unit == windows[first].unit) {
            end++;
        }
        const UnitWindow unit = join_windows(windows + first, end - first, shape.groups_per_unit);
        cycles[units] = unit.cycles;
        rates[units] = unit.cycles_per_tick;
        elapsed.overlap += unit.overlaps;
        elapsed.even_pace += !needs_company || unit.evenness >= LEAST_EVENNESS;
        elapsed.stagger = fmax(elapsed.stagger, needs_company ? unit.head_start : 0);
    }
    elapsed.overlap /= (double)units;
    elapsed.even_pace /= (double)units;
    elapsed.cycles = statistics_lowest_cluster(cycles, units, elapsed.stagger).median.value;
    elapsed.cycles_per_tick = statistics_quantile(rates, units, 0.5);

    const Extent launch = extent_of(windows, shape.groups);
    elapsed.ticks = launch.last->closed - launch.first_opened;
    for (const GroupWindow *window = windows; window < windows + shape.groups; window++) {
        elapsed.at_once += window->opened < launch.first_closed;
    }
    arena_free(&scratch);
    return elapsed;
}
