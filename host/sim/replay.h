/* Lays a launch on the timeline. A timed launch that repeats an earlier one is not executed again:
 * only what disturbs it differs, and that is added to what the kernel stored. */
#ifndef DSBENCH_SIM_REPLAY_H
#define DSBENCH_SIM_REPLAY_H

#include "base/map.h"
#include "sim/timeline.h"
#include "sim/units.h"

typedef struct {
    Timeline timeline;
    Random random; /* for all but the timeline */
    UnitCaches caches;
    Map recordings; /* of the timed launches so far */
} Replay;

Replay replay_start(const Settings *settings);

/* The recordings live in `arena`. */
bool replay_launch(Arena *arena, Replay *replay, Dispatch *dispatch, Error *error);

#endif
