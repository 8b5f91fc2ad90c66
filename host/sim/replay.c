#include "sim/replay.h"

#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    Work work;
    uint32_t count; /* what the kernel stored for its first group */
} Recording;

/* A timed launch depends on its code, its shape, its arguments and the lanes' addresses. */
static void **recording_slot(Arena *arena, Map *earlier, const Dispatch *dispatch)
{
    const size_t size = dispatch->group_size * sizeof(uint32_t);
    const uint8_t *addresses =
        memory_at(dispatch->memory, dispatch_arguments(dispatch).addresses, size);
    char key[128];
    snprintf(key, sizeof key, "%" PRIx64 " %" PRIx64 " %p %u %u %u",
             addresses != NULL ? text_hash(addresses, size) : 0,
             text_hash(dispatch->arguments.data, dispatch->arguments.size),
             (const void *)dispatch->program, dispatch->groups, dispatch->group_size,
             dispatch->lds_bytes);
    return map_slot(arena, earlier, key);
}

bool replay_launch(Arena *arena, Map *earlier, Dispatch *dispatch, Timeline *timeline, Error *error)
{
    const LaunchArguments arguments = dispatch_arguments(dispatch);
    uint8_t *counts =
        memory_at(dispatch->memory, arguments.cycles, dispatch->groups * sizeof(uint32_t));
    void **slot =
        arguments.saves == 0 && counts != NULL ? recording_slot(arena, earlier, dispatch) : NULL;
    Recording recording = {0};
    if (slot != NULL && *slot != NULL) {
        recording = *(const Recording *)*slot;
    } else if (!dispatch_run(dispatch, &recording.work, error)) {
        return false;
    } else if (slot != NULL) {
        memcpy(&recording.count, counts, sizeof recording.count);
        *slot = memcpy(NEW(arena, Recording, 1), &recording, sizeof recording);
    }

    const Work *work = &recording.work;
    timeline_launch(timeline);
    for (uint32_t turn = 0; turn < work->turns; turn++) {
        const double extra =
            timeline_run(timeline, work->cycles, work->ds_per_cycle) - work->cycles;
        const uint32_t count =
            recording.count + (uint32_t)llround(extra * dispatch->settings->counter_factor);
        for (size_t group = turn; slot != NULL && group < dispatch->groups; group += work->turns) {
            memcpy(counts + group * sizeof count, &count, sizeof count);
        }
    }
    return true;
}
