/* Lays a launch on the timeline. A timed launch that repeats an earlier one is not executed again:
 * only what disturbs it differs, and that is added to the counts that the kernel stored. */
#ifndef DSBENCH_SIM_REPLAY_H
#define DSBENCH_SIM_REPLAY_H

#include "base/map.h"
#include "sim/dispatch.h"
#include "sim/timeline.h"

/* `earlier` remembers the timed launches, in `arena`. */
bool replay_launch(Arena *arena, Map *earlier, Dispatch *dispatch, Timeline *timeline,
                   Error *error);

#endif
