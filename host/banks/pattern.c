#include "banks/pattern.h"

#include "base/input.h"
#include "base/text.h"
#include "isa/target.h"

#include <stdio.h>
#include <string.h>

#define SEPARATORS " \t\n,;[]{}\""

const Pattern *pattern_make(Arena *arena, const char *name, const uint32_t *addresses, size_t count)
{
    Pattern *pattern = NEW(arena, Pattern, 1);
    char text[MAX_WAVE_SIZE * sizeof " 4294967295"] = " ";
    for (size_t lane = 0, length = 0; lane < count; lane++) {
        length += (size_t)snprintf(text + length, sizeof text - length, " %u", addresses[lane]);
        LIST_PUSH(arena, &pattern->addresses, addresses[lane]);
    }
    pattern->name = name;
    pattern->text = arena_string(arena, text + 1);
    return pattern;
}

static const char *next_address(const char *at)
{
    for (;;) {
        at += strspn(at, SEPARATORS);
        if (*at == '#' || text_starts(at, "//")) {
            at = strchrnul(at, '\n');
        } else if (!text_skip(&at, "\u00a0")) {
            return at;
        }
    }
}

bool pattern_parse(Arena *arena, const char *stem, const char *text, Pattern *pattern, Error *error)
{
    *pattern = (Pattern){.text = ""};
    for (const char *at = next_address(text); *at != '\0'; at = next_address(at)) {
        const char *start = at;
        uint32_t address = 0;
        if (!text_skip_number(&at, &address) || (*at != '\0' && next_address(at) == at) ||
            address > LARGEST_ADDRESS) {
            return FAIL(error, EXIT_BAD_INPUT, "line %zu: '%.*s' is not an LDS address in bytes",
                        input_line_at(text, start), (int)(strcspn(start, SEPARATORS) % 256), start);
        }
        if (pattern->addresses.count == MAX_WAVE_SIZE) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "line %zu: more addresses than the %d lanes of a wave",
                        input_line_at(text, start), MAX_WAVE_SIZE);
        }
        LIST_PUSH(arena, &pattern->addresses, address);
        pattern->text = text_join(arena, pattern->text, " ", arena_printf(arena, "%u", address));
    }
    const size_t count = pattern->addresses.count;
    pattern->name =
        text_join(arena, text_slug(arena, stem), "-",
                  arena_printf(arena, "h%06x",
                               (unsigned)(text_hash(pattern->text, strlen(pattern->text)) >> 40)));
    return count == 32 || count == 64 ||
           FAIL(error, EXIT_BAD_INPUT, "it has %zu addresses; a wave needs one per lane, 32 or 64",
                count);
}
