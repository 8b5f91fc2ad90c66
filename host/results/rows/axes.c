#include "results/rows/axes.h"

#include "base/text.h"

#include <string.h>

const char *const metric_names[] = {"throughput", "latency", NULL};

/* clang-format off */
const AxisInfo axis_table[AXIS_COUNT] = {
    [AXIS_BITS] = {"width", offsetof(Axes, bits), .descending = true},
    [AXIS_DIRECTION] = {"direction", offsetof(Axes, direction), .wording = WORDING_NONE},
    [AXIS_METRIC] = {"metric", offsetof(Axes, metric),
        .wording = WORDING_ALONE, .word = "latency", .option = "--latency"},
    [AXIS_PATTERN] = {"pattern", offsetof(Axes, pattern),
        .wording = WORDING_NAMED, .word = "pattern",
        .option = "--addresses", .sweep = 6, .caption = "lane addresses"},
    [AXIS_STRIDE] = {"stride", offsetof(Axes, stride),
        .wording = WORDING_NUMBERED, .word = "stride",
        .option = "--stride", .sweep = 5, .caption = "stride between lanes (bytes)"},
    [AXIS_ALIGN] = {"alignment", offsetof(Axes, align),
        .option = "--align", .sweep = 1, .caption = "alignment (bytes)"},
    [AXIS_OFFSET] = {"offset", offsetof(Axes, offset),
        .wording = WORDING_NUMBERED, .word = "offset",
        .option = "--offset", .sweep = 2, .caption = "offset (bytes)"},
    [AXIS_WAVES] = {"waves", offsetof(Axes, waves),
        .wording = WORDING_COUNTED, .word = "wave", .plural = "waves",
        .option = "--waves", .sweep = 4, .caption = "resident waves"},
    [AXIS_LANES] = {"lanes", offsetof(Axes, lanes),
        .wording = WORDING_COUNTED, .word = "lane", .plural = "lanes",
        .option = "--lanes", .sweep = 3, .caption = "active lanes"},
};
/* clang-format on */

const Axis worded_axes[] = {AXIS_OFFSET, AXIS_STRIDE, AXIS_PATTERN, AXIS_METRIC,
                            AXIS_WAVES,  AXIS_LANES,  AXIS_COUNT};

uint32_t axes_get(const Axes *axes, Axis axis)
{
    uint32_t value = 0;
    memcpy(&value, (const char *)axes + axis_table[axis].member, sizeof value);
    return value;
}

void axes_set(Axes *axes, Axis axis, uint32_t value)
{
    memcpy((char *)axes + axis_table[axis].member, &value, sizeof value);
}

int axes_compare(const Axes *left, const Axes *right)
{
    for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
        const int order = axis == AXIS_PATTERN ? strcmp(left->pattern, right->pattern)
                                               : ORDER(axes_get(left, axis), axes_get(right, axis));
        if (order != 0) {
            return axis_table[axis].descending ? -order : order;
        }
    }
    return 0;
}

const char *axes_key(Arena *arena, const Axes *axes, AxisSet left_out)
{
    enum { DIGITS = 8 };
    const char *pattern = (left_out & AXIS_BIT(AXIS_PATTERN)) != 0 ? "" : axes->pattern;
    char *key = NEW(arena, char, (size_t)AXIS_COUNT *(DIGITS + 1) + strlen(pattern) + 1);
    char *end = key;
    /* Hexadecimal, lowest digit first: printf would take most of the time on a large file. */
    for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
        if (axis != AXIS_PATTERN && (left_out & AXIS_BIT(axis)) == 0) {
            for (uint32_t value = axes_get(axes, axis); value != 0; value /= 16) {
                *end++ = (TEXT_DIGITS "abcdef")[value % 16];
            }
        }
        *end++ = ',';
    }
    memcpy(end, pattern, strlen(pattern) + 1);
    return key;
}
