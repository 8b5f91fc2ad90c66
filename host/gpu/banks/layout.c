#include "gpu/banks/layout.h"

#include "base/text.h"

#include <string.h>
#include <strings.h>

#define SERIAL "serial"

enum { HALF_WAVE = MAX_WAVE_SIZE / 2 };

const char *const evidence_names[] = {"counter",   "timing", "stated", "assumed",
                                      "simulated", "",       NULL};

static bool parse_group(char *text, LaneSet *seen, LaneSet *group, Error *error)
{
    *group = 0;
    for (const char *item; (item = strsep(&text, TEXT_SPACE ",")) != NULL;) {
        Range range;
        if (*item == '\0') {
            continue;
        }
        if (!range_parse(item, &range) || range.last >= MAX_WAVE_SIZE) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "'%.40s' is not a lane from 0 to 63, or a range such as 20-23", item);
        }
        for (uint64_t lane = range.first; lane <= range.last; lane += range.step) {
            if ((*seen >> lane & 1) != 0) {
                return FAIL(error, EXIT_BAD_INPUT, "lane %u is listed twice", (uint32_t)lane);
            }
            *seen |= UINT64_C(1) << lane;
            *group |= UINT64_C(1) << lane;
        }
    }
    return *group != 0 || FAIL(error, EXIT_BAD_INPUT, "a group has no lanes");
}

static int by_first_lane(const void *left, const void *right)
{
    return ORDER(lanes_first(*(const LaneSet *)left), lanes_first(*(const LaneSet *)right));
}

void layout_sort_groups(Layout *layout)
{
    list_sort(layout->groups, layout->group_count, sizeof(LaneSet), by_first_lane);
}

bool layout_parse_groups(Arena *arena, const char *text, Layout *layout, Error *error)
{
    layout->group_count = 0;
    if (strcasecmp(text, SERIAL) == 0) {
        return true;
    }
    LaneSet seen = 0;
    for (char *rest = arena_string(arena, text); rest != NULL;) {
        LaneSet group = 0;
        if (!parse_group(strsep(&rest, "|"), &seen, &group, error)) {
            return false;
        }
        layout->groups[layout->group_count++] = group;
    }
    layout_sort_groups(layout);
    return seen == lanes_below(HALF_WAVE) || seen == lanes_below(MAX_WAVE_SIZE) ||
           FAIL(error, EXIT_BAD_INPUT, "lane %u is in no group; list all of 32 or 64 lanes",
                lanes_first(~seen));
}

const char *layout_groups_text(Arena *arena, const Layout *layout)
{
    const char *text = layout->group_count == 0 ? SERIAL : "";
    for (uint32_t group = 0; group < layout->group_count; group++) {
        text = text_join(arena, text, "|", lanes_text(arena, layout->groups[group]));
    }
    return text;
}

Layout layout_for_wave(const Layout *layout, uint32_t wave_size)
{
    Layout fitted = *layout;
    fitted.group_count = 0;
    LaneSet listed = 0;
    for (uint32_t group = 0; group < layout->group_count; group++) {
        const LaneSet lanes = layout->groups[group] & lanes_below(wave_size);
        if (lanes != 0) {
            fitted.groups[fitted.group_count++] = lanes;
            listed |= lanes;
        }
    }
    const uint32_t repeated = listed == lanes_below(wave_size) ? 0 : fitted.group_count;
    for (uint32_t group = 0; group < repeated; group++) {
        fitted.groups[fitted.group_count++] = fitted.groups[group] << HALF_WAVE;
    }
    return fitted;
}

bool layout_equal(const Layout *left, const Layout *right)
{
    return left->banks == right->banks && left->group_count == right->group_count &&
           memcmp(left->groups, right->groups, left->group_count * sizeof(LaneSet)) == 0;
}
