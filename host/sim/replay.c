#include "sim/replay.h"

#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define REAL_TIME_HERTZ 100e6

typedef struct {
    bool made;
    Work work;
    GroupRecord stored; /* by the last group */
} Recording;

/* A group reads its counters. */
typedef struct {
    double cycles; /* of work since the launch began */
    double paused_cycles;
    double seconds;
} Moment;

Replay replay_start(const Settings *settings)
{
    return (Replay){timeline_start(settings),
                    .random = random_from_seed(~(uint32_t)settings->seed)};
}

/* A timed launch depends on its code, its shape, its arguments and the lanes' addresses. */
static Recording *find_recording(Arena *arena, Replay *replay, const Dispatch *dispatch)
{
    const size_t size = dispatch->group_size * sizeof(uint32_t);
    const uint8_t *addresses =
        memory_at(dispatch->memory, dispatch_arguments(dispatch).addresses, size);
    char key[128];
    snprintf(key, sizeof key, "%" PRIx64 " %" PRIx64 " %p %u %u %u",
             addresses != NULL ? text_hash(addresses, size) : 0,
             text_hash(dispatch->arguments.data, dispatch->arguments.size),
             (const void *)dispatch->kernel, dispatch->groups, dispatch->group_size,
             dispatch->lds_bytes);
    return MAP_ITEM(arena, &replay->recordings, key, Recording);
}

static int earlier_first(const void *left, const void *right)
{
    return ORDER((*(Moment *const *)left)->cycles, (*(Moment *const *)right)->cycles);
}

/* Runs the timeline through the launch. Gives two moments for each group, in the groups' order. */
static Moment *live_through(Arena *arena, Replay *replay, const GroupRun *runs, size_t groups,
                            const Work *work)
{
    Timeline *timeline = &replay->timeline;
    Moment *moments = NEW(arena, Moment, 2 * groups);
    Moment **in_order = NEW(arena, Moment *, 2 * groups);
    timeline_launch(timeline);
    const double pace = random_factor(&timeline->random, timeline->settings->noise);
    for (size_t index = 0; index < 2 * groups; index++) {
        const GroupRun *run = &runs[index / 2];
        moments[index].cycles = pace * (index % 2 == 0 ? run->opens : run->closes);
        in_order[index] = &moments[index];
    }
    list_sort((void *)in_order, 2 * groups, sizeof(Moment *), earlier_first);
    double done = 0;
    for (size_t index = 0; index < 2 * groups; index++) {
        Moment *moment = in_order[index];
        timeline_run(timeline, moment->cycles - done, work->ds_per_cycle);
        done = moment->cycles;
        moment->paused_cycles = timeline->paused_cycles;
        moment->seconds = timeline->now;
    }
    return moments;
}

/* The fields are those of the manuals' HW_ID and HW_ID1, and the rest of each register is anything.
 * The units lie in two arrays on each of several engines or dies. */
static void place_record(Replay *replay, const Machine *machine, uint32_t unit, GroupRecord *record)
{
    const Family *family = machine->target.family;
    const uint32_t anything = random_below(&replay->random, UINT32_MAX);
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
    /* Only a kernel that did read the registers learns anything. */
    record->hardware_id = record->hardware_id == SIMULATED_HW_ID ? id : record->hardware_id;
    record->engine_id = record->engine_id == SIMULATED_HW_ID ? engine : record->engine_id;
}

static GroupRecord disturbed_record(Replay *replay, const Recording *recording, Moment opens,
                                    Moment closes)
{
    const Settings *settings = replay->timeline.settings;
    const double paused = closes.paused_cycles - opens.paused_cycles;
    const double extra = closes.cycles - opens.cycles + paused - recording->work.cycles;
    /* The stamps that the kernel stored count from its own start. */
    const double opened_after = recording->work.fill_cycles / (SIMULATED_MHZ * 1e6);
    const double closed_after = opened_after + recording->work.cycles / (SIMULATED_MHZ * 1e6);
    GroupRecord record = recording->stored;
    record.cycles += (uint32_t)llround(extra * settings->counter_factor);
    record.opened += (uint32_t)llround((opens.seconds - opened_after) * REAL_TIME_HERTZ);
    record.closed += (uint32_t)llround((closes.seconds - closed_after) * REAL_TIME_HERTZ);
    if (settings->migrate != 0 && paused > 0 && random_below(&replay->random, 2) == 0) {
        record.cycles += random_below(&replay->random, UINT32_MAX);
    }
    return record;
}

bool replay_launch(Arena *arena, Replay *replay, Dispatch *dispatch, Error *error)
{
    const LaunchArguments arguments = dispatch_arguments(dispatch);
    const size_t groups = dispatch->groups;
    uint8_t *records = memory_at(dispatch->memory, arguments.records, groups * sizeof(GroupRecord));
    const bool timed = arguments.saves == 0 && records != NULL;
    Recording *recording = timed ? find_recording(arena, replay, dispatch) : &(Recording){0};
    if (!recording->made && !dispatch_run(dispatch, &recording->work, error)) {
        return false;
    }
    if (!recording->made && timed) {
        memcpy(&recording->stored, records + (groups - 1) * sizeof recording->stored,
               sizeof recording->stored);
        recording->made = true;
    }

    Arena scratch = {0};
    const GroupRun *runs =
        units_run(&scratch, dispatch, &recording->work, &replay->caches, &replay->random);
    const Moment *moments = live_through(&scratch, replay, runs, groups, &recording->work);
    for (size_t group = 0; timed && group < groups; group++) {
        GroupRecord record =
            disturbed_record(replay, recording, moments[2 * group], moments[2 * group + 1]);
        place_record(replay, &dispatch->kernel->machine, runs[group].unit, &record);
        memcpy(records + group * sizeof record, &record, sizeof record);
    }
    arena_free(&scratch);
    return true;
}
