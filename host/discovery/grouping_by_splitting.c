/* With the lanes in two banks, each group saves as many cycles as it has lanes in the emptier one.
 * Half of a single group thus saves half of its size, and half of several groups often less. Moving
 * each lane to where it saves less then gathers every group in one bank or the other. */
#include "discovery/grouping.h"

/* Several groups look like one in at most two trials of three. */
enum { TRIALS = 12 };

static bool read_split(Gauge *gauge, LaneSet moved, uint32_t *saved)
{
    const LaneAddresses pattern = gauge_split_pattern(gauge, moved);
    return gauge_read(gauge, &pattern, saved);
}

static bool gather(Gauge *gauge, LaneSet block, uint32_t saved, LaneSet *part)
{
    for (LaneSet rest = block; rest != 0 && saved > 0; rest &= rest - 1) {
        const LaneSet changed = *part ^ (rest & -rest);
        uint32_t now = 0;
        if (!read_split(gauge, changed, &now)) {
            return false;
        }
        if (now < saved) {
            saved = now;
            *part = changed;
        }
    }
    return (saved == 0 && *part != 0 && *part != block) ||
           gauge_misfit(gauge, "no grouping of the lanes gives its times");
}

/* `block` is made of whole groups. `part` becomes some of them, or empty if there is just one. */
static bool find_part(Gauge *gauge, LaneSet block, LaneSet *part)
{
    const uint32_t half = lanes_count(block) / 2;
    for (int trial = 0; trial < TRIALS && half > 0; trial++) {
        uint32_t saved = 0;
        *part = gauge_random_lanes(gauge, block, half);
        if (!read_split(gauge, *part, &saved)) {
            return false;
        }
        if (saved < half && saved < gauge_range(gauge)) {
            return gather(gauge, block, saved, part);
        }
    }
    *part = 0;
    return half <= gauge_range(gauge) ||
           gauge_misfit(gauge, "a floor hides too many of its conflicts");
}

bool grouping_by_splitting(Gauge *gauge, Layout *layout)
{
    layout->groups[0] = lanes_below(gauge->wave_size);
    layout->group_count = 1;
    for (uint32_t index = 0; index < layout->group_count;) {
        LaneSet part = 0;
        if (!find_part(gauge, layout->groups[index], &part)) {
            return false;
        }
        if (part == 0) {
            index++;
        } else {
            layout->groups[index] &= ~part;
            layout->groups[layout->group_count++] = part;
        }
    }
    layout_sort_groups(layout);
    return true;
}
