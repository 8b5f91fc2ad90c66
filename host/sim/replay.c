#include "sim/replay.h"

#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    bool made;
    Work work;
    uint32_t stored; /* by the last group */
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

static uint32_t disturbed_count(Replay *replay, const Recording *recording, Moment opens,
                                Moment closes)
{
    const Settings *settings = replay->timeline.settings;
    const double paused = closes.paused_cycles - opens.paused_cycles;
    const double extra = closes.cycles - opens.cycles + paused - recording->work.cycles;
    const bool migrates =
        settings->migrate != 0 && paused > 0 && random_below(&replay->random, 2) == 0;
    const uint32_t other_origin = migrates ? random_below(&replay->random, UINT32_MAX) : 0;
    return recording->stored + (uint32_t)llround(extra * settings->counter_factor) + other_origin;
}

bool replay_launch(Arena *arena, Replay *replay, Dispatch *dispatch, Error *error)
{
    const LaunchArguments arguments = dispatch_arguments(dispatch);
    const size_t groups = dispatch->groups;
    uint8_t *records = memory_at(dispatch->memory, arguments.cycles, groups * sizeof(uint32_t));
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
        const uint32_t record =
            disturbed_count(replay, recording, moments[2 * group], moments[2 * group + 1]);
        memcpy(records + group * sizeof record, &record, sizeof record);
    }
    arena_free(&scratch);
    return true;
}
