/* Where the groups of a launch run, and when each opens and closes its window.
 *
 * Groups arrive in order, and each takes a random place. A unit runs as many as it holds, in one
 * batch after another. The groups of a batch share its LDS evenly or, with `oldest-first`, have it
 * in turn. Stalls then push back all that comes after them. So far, times are cycles on a device
 * that is never paused; the timeline then adds what happens to all units at once.
 * docs/simulator.md has the settings. */
#include "time/sim/units.h"

#include <math.h>
#include <string.h>

#define REAL_TIME_HERTZ 100e6

/* From the end of one group until the next, which had to queue, has started. */
#define HANDOVER_CYCLES 200

/* A group reads its counters. */
typedef struct {
    double cycles; /* of work since the launch began */
    double paused_cycles;
    double seconds;
} Moment;

typedef struct {
    uint32_t unit;
    double left;  /* of its loop; 1 for all of it */
    Moment opens; /* it has filled its LDS */
    Moment closes;
} GroupRun;

/* The groups that one unit holds at once, oldest first. */
typedef struct {
    GroupRun **runs;
    size_t count;
    const Work *work;
    double pace; /* this unit's cycles, as a multiple of the true ones */
} Residents;

Units units_start(const Settings *settings)
{
    return (Units){timeline_start(settings), .random = random_from_seed(~(uint32_t)settings->seed)};
}

/* What a whole loop takes while so many groups run theirs. */
static double loop_cycles(Residents batch, size_t running)
{
    const Work *work = batch.work;
    return batch.pace * fmax(work->cycles_alone, work->cycles * (double)running / work->resident);
}

/* Steps from one group's opening or closing to the next. */
static void share_evenly(Residents batch)
{
    double now = 0;
    for (size_t opened = 0, closed = 0; closed < batch.count;) {
        double least_left = INFINITY;
        for (size_t index = 0; index < opened; index++) {
            const double left = batch.runs[index]->left;
            least_left = left > 0 ? fmin(least_left, left) : least_left;
        }
        const double whole = loop_cycles(batch, opened - closed);
        const double next_close = opened > closed ? now + least_left * whole : INFINITY;
        const double next_open = opened < batch.count ? batch.runs[opened]->opens.cycles : INFINITY;
        const bool opens = next_open < next_close;
        const double done = opens && opened > closed ? (next_open - now) / whole : least_left;
        now = fmin(next_open, next_close);
        for (size_t index = 0; index < opened; index++) {
            GroupRun *run = batch.runs[index];
            if (run->left > 0) {
                run->left -= done;
                run->closes.cycles = now;
                closed += run->left <= 0;
            }
        }
        opened += opens;
    }
}

/* A younger group gets nothing of the LDS, even where the older leaves it idle. */
static void serve_oldest_first(Residents batch)
{
    double free_at = 0;
    for (size_t index = 0; index < batch.count; index++) {
        GroupRun *run = batch.runs[index];
        const double begins = fmax(run->opens.cycles, free_at);
        run->opens.cycles = batch.work->fill_has_priority ? run->opens.cycles : begins;
        run->closes.cycles = begins + run->left * loop_cycles(batch, 1);
        free_at = run->closes.cycles;
    }
}

static void add_stalls(const Settings *settings, GroupRun **runs, size_t count, double end,
                       Random *random)
{
    const double per_cycle = settings->stall_hertz / (SIMULATED_MHZ * 1e6);
    const double length = settings->stall_microseconds * SIMULATED_MHZ;
    double at = random_wait(random, per_cycle);
    while (at < end) {
        for (size_t index = 0; index < count; index++) {
            runs[index]->opens.cycles += runs[index]->opens.cycles > at ? length : 0;
            runs[index]->closes.cycles += runs[index]->closes.cycles > at ? length : 0;
        }
        end += length;
        at += length + random_wait(random, per_cycle);
    }
}

static void run_unit(const Settings *settings, const Work *work, GroupRun **runs, size_t count,
                     Random *random)
{
    const double pace = settings->scatter > 0 ? random_factor(random, settings->scatter) : 1;
    double end = 0;
    for (size_t first = 0; first < count; first += work->resident) {
        const size_t size = count - first < work->resident ? count - first : work->resident;
        const Residents batch = {runs + first, size, work, pace};
        for (size_t index = first; index < first + size; index++) {
            runs[index]->opens.cycles =
                fmax(runs[index]->opens.cycles, first > 0 ? end + HANDOVER_CYCLES : 0);
        }
        if (settings->oldest_first != 0) {
            serve_oldest_first(batch);
        } else {
            share_evenly(batch);
        }
        for (size_t index = first; index < first + size; index++) {
            runs[index]->closes.cycles += settings->window_cycles;
            end = fmax(end, runs[index]->closes.cycles);
        }
    }
    add_stalls(settings, runs, count, end, random);
}

/* Every unit gets its share, give or take one group. */
static void place_groups(const Dispatch *dispatch, const Work *work, GroupRun *runs, Random *random)
{
    const uint32_t first_unit = random_below(random, work->units);
    const double spread = dispatch->settings->start_microseconds * SIMULATED_MHZ;
    for (uint32_t group = 0; group < dispatch->groups; group++) {
        const uint32_t other = random_below(random, group + 1);
        runs[group].left = 1;
        runs[group].opens.cycles =
            work->fill_cycles + spread * group / fmax(dispatch->groups - 1, 1);
        runs[group].unit = runs[other].unit;
        runs[other].unit = (first_unit + group) % work->units;
    }
}

static int earlier_first(const void *left, const void *right)
{
    return ORDER((*(Moment *const *)left)->cycles, (*(Moment *const *)right)->cycles);
}

/* Runs the timeline through the launch, and notes its state at each group's two moments. */
static void pass_time(Arena *arena, Timeline *timeline, GroupRun *runs, size_t groups,
                      const Work *work)
{
    timeline_launch(timeline);
    const double pace = random_factor(&timeline->random, timeline->settings->noise);
    Moment **moments = NEW(arena, Moment *, 2 * groups);
    for (size_t index = 0; index < 2 * groups; index++) {
        moments[index] = index % 2 == 0 ? &runs[index / 2].opens : &runs[index / 2].closes;
        moments[index]->cycles *= pace;
    }
    list_sort((void *)moments, 2 * groups, sizeof(Moment *), earlier_first);
    double done = 0;
    for (size_t index = 0; index < 2 * groups; index++) {
        Moment *moment = moments[index];
        timeline_run(timeline, moment->cycles - done, work->ds_per_cycle);
        done = moment->cycles;
        moment->paused_cycles = timeline->paused_cycles;
        moment->seconds = timeline->now;
    }
}

/* The fields are those of the manuals' HW_ID and HW_ID1, and the rest of each register is anything.
 * The units lie in two arrays on each of several engines or dies. */
static void place_record(Random *random, const Dispatch *dispatch, uint32_t unit,
                         GroupRecord *record)
{
    const Machine *machine = &dispatch->kernel->machine;
    const Family *family = machine->target.family;
    const uint32_t anything = random_below(random, UINT32_MAX);
    const bool is_half = family->has_wgp_mode && machine->mode == MODE_CU;
    const uint32_t whole = is_half ? unit / 2 : unit;
    const uint32_t engine = whole / 4;
    const bool has_dies = family->isa == ISA_GFX942 || family->isa == ISA_GFX950;
    uint32_t id = 0;
    if (family->generation == 9) {
        id = (whole % 2) << 8 | (whole / 2 % 2) << 12 | (has_dies ? 0 : engine << 13) |
             (anything & 0xffff00ff);
    } else {
        id = (is_half ? unit % 2 : anything >> 8 & 1) << 8 | (whole % 2) << 10 |
             (whole / 2 % 2) << 16 |
             (family->generation < 12 ? engine << 18 : anything & 0x1c0000) |
             (anything & 0xffe2c2ff);
    }
    /* A gfx1250 die has two engines, and its number is in bits 19:16. */
    const bool is_gfx1250 = family->isa == ISA_GFX1250;
    const uint32_t die = is_gfx1250 ? engine / 2 : has_dies ? engine : 0;
    const uint32_t engine_id = is_gfx1250 ? die << 16 | engine % 2 : engine;
    const uint32_t skew =
        (uint32_t)llround(die * dispatch->settings->die_skew_microseconds * REAL_TIME_HERTZ / 1e6);
    record->opened += skew;
    record->closed += skew;
    /* Only a kernel that did read the registers learns anything. */
    record->hardware_id = record->hardware_id == SIMULATED_HW_ID ? id : record->hardware_id;
    record->engine_id = record->engine_id == SIMULATED_HW_ID ? engine_id : record->engine_id;
}

static GroupRecord disturbed_record(Random *random, const Settings *settings, const Work *work,
                                    const GroupRun *run)
{
    const double paused = run->closes.paused_cycles - run->opens.paused_cycles;
    const double extra = run->closes.cycles - run->opens.cycles + paused - work->cycles;
    /* The stamps that the kernel stored count from its own start. */
    const double opened_after = work->fill_cycles / (SIMULATED_MHZ * 1e6);
    const double closed_after = opened_after + work->cycles / (SIMULATED_MHZ * 1e6);
    GroupRecord record = work->stored;
    record.cycles += (uint32_t)llround(extra * settings->counter_factor);
    record.opened += (uint32_t)llround((run->opens.seconds - opened_after) * REAL_TIME_HERTZ);
    record.closed += (uint32_t)llround((run->closes.seconds - closed_after) * REAL_TIME_HERTZ);
    if (settings->migrate != 0 && paused > 0 && random_below(random, 2) == 0) {
        record.cycles += random_below(random, UINT32_MAX);
    }
    return record;
}

void units_run(Units *units, const Dispatch *dispatch, const Work *work, uint8_t *records)
{
    SCRATCH_ARENA(scratch);
    const size_t groups = dispatch->groups;
    GroupRun *runs = NEW(&scratch, GroupRun, groups);
    GroupRun **on_unit = NEW(&scratch, GroupRun *, groups);
    place_groups(dispatch, work, runs, &units->random);
    for (uint32_t unit = 0; unit < work->units; unit++) {
        size_t count = 0;
        for (GroupRun *run = runs; run < runs + groups; run++) {
            if (run->unit == unit) {
                on_unit[count++] = run;
            }
        }
        if (count > 0 && work->cycles > 0 && units->looped[unit] != dispatch->kernel) {
            units->looped[unit] = dispatch->kernel;
            on_unit[0]->left += dispatch->settings->cold_cycles / work->cycles_alone;
        }
        run_unit(dispatch->settings, work, on_unit, count, &units->random);
    }
    pass_time(&scratch, &units->timeline, runs, groups, work);
    for (size_t group = 0; records != NULL && group < groups; group++) {
        GroupRecord record =
            disturbed_record(&units->random, dispatch->settings, work, &runs[group]);
        place_record(&units->random, dispatch, runs[group].unit, &record);
        memcpy(records + group * sizeof record, &record, sizeof record);
    }
}
