#include "gpu/isa/lanes.h"

#include "base/text.h"

LaneSet lanes_below(uint32_t count)
{
    return count >= MAX_WAVE_SIZE ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

uint32_t lanes_count(LaneSet lanes)
{
    return (uint32_t)__builtin_popcountll(lanes);
}

const char *lanes_text(Arena *arena, LaneSet lanes)
{
    const char *text = "";
    while (lanes != 0) {
        const uint32_t first = lanes_first(lanes);
        uint32_t last = first;
        while (last + 1 < MAX_WAVE_SIZE && (lanes >> (last + 1) & 1) != 0) {
            last++;
        }
        text = text_join(arena, text, " ",
                         first == last ? arena_printf(arena, "%u", first)
                                       : arena_printf(arena, "%u-%u", first, last));
        lanes &= ~lanes_below(last + 1);
    }
    return text;
}
