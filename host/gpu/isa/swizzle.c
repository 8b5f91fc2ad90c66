/*     swizzle = number | "swizzle(" mode { "," argument } ")"
 *
 * Each mode packs its arguments into the 16-bit offset in a way of its own. BROADCAST, SWAP and
 * REVERSE are only names for certain values of BITMASK_PERM's and, or and xor masks. */
#include "gpu/isa/instruction.h"

#include "base/text.h"

#include <string.h>

/* A lane's number among 32 has five bits, and so has each of the three masks. */
enum { LANE_BITS = 5, LANE_MASK = 31, OR_SHIFT = 5, XOR_SHIFT = 10 };
enum { ROTATE_BY_SHIFT = 5, ROTATE_RIGHT_SHIFT = 10, MOST_ARGUMENTS = 4 };

typedef enum { QUAD_PERM, BITMASK_PERM, BROADCAST, SWAP, REVERSE, ROTATE, FFT } SwizzleMode;

static const struct {
    const char *name;
    size_t arguments;
    const char *usage;
} modes[] = {[QUAD_PERM] = {"QUAD_PERM", 4, "four lanes, each from 0 to 3"},
             [BITMASK_PERM] = {"BITMASK_PERM", 1, "five of 0, 1, p and i, such as \"01pip\""},
             [BROADCAST] = {"BROADCAST", 2, "a group size of 2, 4, 8, 16 or 32, and a lane in it"},
             [SWAP] = {"SWAP", 1, "a group size of 1, 2, 4, 8 or 16"},
             [REVERSE] = {"REVERSE", 1, "a group size of 2, 4, 8, 16 or 32"},
             [ROTATE] = {"ROTATE", 2, "0 for left or 1 for right, and a count from 0 to 31"},
             [FFT] = {"FFT", 1, "a mask from 0 to 31"}};

static uint32_t masks(uint32_t and_mask, uint32_t or_mask, uint32_t xor_mask)
{
    return and_mask | or_mask << OR_SHIFT | xor_mask << XOR_SHIFT;
}

static bool is_power_of_two_in(uint32_t number, uint32_t least, uint32_t most)
{
    return number >= least && number <= most && (number & (number - 1)) == 0;
}

static bool skip_word(const char **cursor, const char *word)
{
    *cursor += strspn(*cursor, TEXT_BLANKS);
    return text_skip_any_case(cursor, word);
}

/* The quotes may be gone, since a shell takes them. */
static bool skip_letters(const char **cursor, uint32_t *pattern)
{
    const bool quoted = skip_word(cursor, "\"");
    if (strspn(*cursor, "01pi") != LANE_BITS) {
        return false;
    }
    *pattern = 0;
    for (int bit = 0; bit < LANE_BITS; bit++) {
        const char letter = *(*cursor)++;
        *pattern =
            *pattern << 1 | masks(letter == 'p' || letter == 'i', letter == '1', letter == 'i');
    }
    return !quoted || text_skip_any_case(cursor, "\"");
}

static bool encode(SwizzleMode mode, const uint32_t *arguments, uint32_t *pattern)
{
    const uint32_t first = arguments[0];
    const uint32_t second = arguments[1];
    switch (mode) {
    case QUAD_PERM:
        *pattern = SWIZZLE_QUAD | first | second << 2 | arguments[2] << 4 | arguments[3] << 6;
        return (first | second | arguments[2] | arguments[3]) < 4;
    case BITMASK_PERM:
        *pattern = first;
        return true;
    case BROADCAST:
        *pattern = masks(32 - first, second, 0);
        return is_power_of_two_in(first, 2, 32) && second < first;
    case SWAP:
        *pattern = masks(LANE_MASK, 0, first);
        return is_power_of_two_in(first, 1, 16);
    case REVERSE:
        *pattern = masks(LANE_MASK, 0, first - 1);
        return is_power_of_two_in(first, 2, 32);
    case ROTATE:
        *pattern = SWIZZLE_ROTATE | first << ROTATE_RIGHT_SHIFT | second << ROTATE_BY_SHIFT;
        return first <= 1 && second <= LANE_MASK;
    default:
        *pattern = SWIZZLE_FFT | first;
        return first <= LANE_MASK;
    }
}

static bool parse_call(const char **cursor, uint32_t *pattern, Error *error)
{
    SwizzleMode mode = 0;
    while (mode < COUNT_OF(modes) && !skip_word(cursor, modes[mode].name)) {
        mode++;
    }
    if (mode == COUNT_OF(modes)) {
        return FAIL(
            error, EXIT_BAD_INPUT,
            "a swizzle is QUAD_PERM, BITMASK_PERM, BROADCAST, SWAP, REVERSE, ROTATE or FFT");
    }
    uint32_t arguments[MOST_ARGUMENTS] = {0};
    bool valid = true;
    for (size_t index = 0; valid && index < modes[mode].arguments; index++) {
        valid = skip_word(cursor, ",") &&
                (mode == BITMASK_PERM ? skip_letters(cursor, &arguments[index])
                                      : text_skip_literal(cursor, &arguments[index]));
    }
    return (valid && encode(mode, arguments, pattern) && skip_word(cursor, ")")) ||
           FAIL(error, EXIT_BAD_INPUT, "swizzle(%s,...) takes %s", modes[mode].name,
                modes[mode].usage);
}

/* Each bit of a lane's number is kept, inverted, cleared or set, however the masks put it. */
static uint32_t simplest_masks(uint32_t pattern)
{
    const uint32_t or_mask = pattern >> OR_SHIFT & LANE_MASK;
    const uint32_t xor_mask = pattern >> XOR_SHIFT & LANE_MASK;
    const uint32_t varying = pattern & LANE_MASK & ~or_mask;
    return masks(varying, (or_mask ^ xor_mask) & ~varying, xor_mask & varying);
}

bool swizzle_parse(const char **cursor, uint32_t *pattern, Error *error)
{
    if (skip_word(cursor, "swizzle")) {
        return (skip_word(cursor, "(") || FAIL(error, EXIT_BAD_INPUT, "expected '('")) &&
               parse_call(cursor, pattern, error);
    }
    if (!text_skip_literal(cursor, pattern) || *pattern > UINT16_MAX) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "the offset must be swizzle(MODE,...), or a number from 0 to %d", UINT16_MAX);
    }
    if (*pattern < SWIZZLE_QUAD) {
        *pattern = simplest_masks(*pattern);
        return true;
    }
    const uint32_t spelled = *pattern >= SWIZZLE_FFT      ? SWIZZLE_FFT | LANE_MASK
                             : *pattern >= SWIZZLE_ROTATE ? SWIZZLE_ROTATE | masks(0, LANE_MASK, 1)
                                                          : SWIZZLE_QUAD | UINT8_MAX;
    return (*pattern & ~spelled) == 0 ||
           FAIL(error, EXIT_BAD_INPUT,
                "no swizzle(MODE,...) spells 0x%x, so its kernel could not be inspected", *pattern);
}

static const char *masks_text(Arena *arena, uint32_t pattern)
{
    const uint32_t and_mask = pattern & LANE_MASK;
    const uint32_t or_mask = pattern >> OR_SHIFT & LANE_MASK;
    const uint32_t xor_mask = pattern >> XOR_SHIFT & LANE_MASK;
    if (and_mask == LANE_MASK && is_power_of_two_in(xor_mask, 1, 16)) {
        return arena_printf(arena, "swizzle(SWAP,%u)", xor_mask);
    }
    if (and_mask == LANE_MASK && is_power_of_two_in(xor_mask + 1, 2, 32)) {
        return arena_printf(arena, "swizzle(REVERSE,%u)", xor_mask + 1);
    }
    if (xor_mask == 0 && is_power_of_two_in(32 - and_mask, 2, 32)) {
        return arena_printf(arena, "swizzle(BROADCAST,%u,%u)", 32 - and_mask, or_mask);
    }
    char letters[LANE_BITS + 1] = "";
    for (int bit = 0; bit < LANE_BITS; bit++) {
        letters[LANE_BITS - 1 - bit] =
            "01pi"[(and_mask >> bit & 1) * 2 + ((or_mask | xor_mask) >> bit & 1)];
    }
    return arena_printf(arena, "swizzle(BITMASK_PERM,\"%s\")", letters);
}

const char *swizzle_text(Arena *arena, uint32_t pattern)
{
    if (pattern >= SWIZZLE_FFT) {
        return arena_printf(arena, "swizzle(FFT,%u)", pattern & LANE_MASK);
    }
    if (pattern >= SWIZZLE_ROTATE) {
        return arena_printf(arena, "swizzle(ROTATE,%u,%u)", pattern >> ROTATE_RIGHT_SHIFT & 1,
                            pattern >> ROTATE_BY_SHIFT & LANE_MASK);
    }
    if (pattern >= SWIZZLE_QUAD) {
        return arena_printf(arena, "swizzle(QUAD_PERM,%u,%u,%u,%u)", pattern & 3, pattern >> 2 & 3,
                            pattern >> 4 & 3, pattern >> 6 & 3);
    }
    return masks_text(arena, pattern);
}
