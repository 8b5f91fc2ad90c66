/* Compares what a launch left with the reference's outcome, allowing what the manuals allow. */
#include "time/verify/check.h"

#include <string.h>

typedef struct {
    const Check *check;
    const uint8_t *found; /* registers */
    uint8_t *expected;    /* a copy, which moves towards `found` as far as is legal */
} Judge;

static bool is_undefined(const Judge *judge, const Touch *touch)
{
    return memchr(judge->check->undefined.registers + touch->result, 1,
                  touch->instruction->bytes) != NULL;
}

static void accept(Judge *judge, const Touch *touch)
{
    memcpy(judge->expected + touch->result, judge->found + touch->result,
           touch->instruction->bytes);
}

/* Lanes on one address take turns in any order, so any of them may get any of the turns' values. */
static void allow_any_order(Judge *judge, const Touches *touches)
{
    const Touch *end = touches->items + touches->count;
    const size_t size = touches->items->instruction->bytes;
    LIST_EACH (touch, touches) {
        uint8_t *own = judge->expected + touch->result;
        for (const Touch *other = touches->items; other < end; other++) {
            uint8_t *theirs = judge->expected + other->result;
            if (other->address != touch->address) {
                continue;
            }
            if (is_undefined(judge, other)) {
                accept(judge, touch);
            } else if (other > touch && memcmp(theirs, judge->found + touch->result, size) == 0 &&
                       memcmp(own, theirs, size) != 0) {
                memcpy(theirs, own, size);
                accept(judge, touch);
            }
        }
    }
}

/* Bits count from the lowest of the first byte. */
static uint64_t get_bits(const uint8_t *bytes, size_t first, size_t count)
{
    uint64_t value = 0;
    for (size_t bit = 0; bit < count; bit++) {
        value |= (uint64_t)(bytes[(first + bit) / 8] >> (first + bit) % 8 & 1) << bit;
    }
    return value;
}

/* The manuals do not fix which lane gets which column. In any transposition, though, every element
 * arrives once, and all of a lane's elements had the same place in their rows. Returns the first
 * lane for which that fails, or NULL. */
static const Touch *allow_any_transposition(Arena *arena, Judge *judge, const Touches *touches)
{
    const Operation *operation = touches->items->instruction->operation;
    const size_t width = operation->element_bits;
    const size_t elements = operation->bytes * 8 / operation->element_bits;
    uint16_t *unclaimed = NEW(arena, uint16_t, (size_t)1 << width);
    uint16_t *columns = NEW(arena, uint16_t, (size_t)1 << width); /* a bit for each that holds it */
    bool any_undefined = false;
    LIST_EACH (touch, touches) {
        any_undefined |= is_undefined(judge, touch);
        for (size_t column = 0; column < elements; column++) {
            const uint64_t value = get_bits(judge->expected + touch->result, column * width, width);
            unclaimed[value]++;
            columns[value] |= (uint16_t)(1U << column);
        }
    }
    LIST_EACH (touch, touches) {
        unsigned possible = UINT16_MAX;
        for (size_t element = 0; element < elements; element++) {
            const uint64_t value = get_bits(judge->found + touch->result, element * width, width);
            possible &= unclaimed[value]-- > 0 ? columns[value] : 0;
        }
        if (possible == 0 && !any_undefined) {
            return touch;
        }
        accept(judge, touch);
    }
    return NULL;
}

static const Touch *allow_freedoms(Arena *arena, Judge *judge)
{
    LIST_EACH (touches, &judge->check->steps) {
        const Operation *operation = touches->items->instruction->operation;
        if (operation->action == ACTION_LOAD_TRANSPOSED) {
            const Touch *wrong = allow_any_transposition(arena, judge, touches);
            if (wrong != NULL) {
                return wrong;
            }
        } else if (operation->direction == ACCESS_ATOMIC && operation->returns) {
            allow_any_order(judge, touches);
        }
    }
    return NULL;
}

/* `size` if there is none. */
static size_t first_difference(const uint8_t *found, const uint8_t *expected,
                               const uint8_t *undefined, size_t size)
{
    size_t index = memcmp(found, expected, size) == 0 ? size : 0;
    while (index < size && (found[index] == expected[index] || undefined[index] != 0)) {
        index++;
    }
    return index;
}

const char *check_find_fault(Arena *arena, const Check *check, GroupData found)
{
    const size_t register_bytes = (size_t)check->group_size * CHECK_LANE_BYTES;
    Judge judge = {check, found.registers,
                   arena_clone(arena, check->expected.registers, register_bytes)};
    const Touch *wrong = allow_freedoms(arena, &judge);
    if (wrong != NULL) {
        return arena_printf(arena, "lane %u has no column of what %s read", wrong->lane,
                            operation_name(wrong->instruction->operation));
    }
    size_t at = first_difference(found.registers, judge.expected, check->undefined.registers,
                                 register_bytes);
    if (at < register_bytes) {
        return arena_printf(arena, "lane %zu has 0x%02x in byte %zu of its data, not 0x%02x",
                            at / CHECK_LANE_BYTES, found.registers[at], at % CHECK_LANE_BYTES,
                            judge.expected[at]);
    }
    at = first_difference(found.image, check->expected.image, check->undefined.image,
                          check->lds_bytes);
    if (at < check->lds_bytes) {
        return arena_printf(arena, "LDS byte %zu%s is 0x%02x, not 0x%02x", at,
                            check->expected.image[at] == check->before.image[at] ? ", a guard,"
                                                                                 : "",
                            found.image[at], check->expected.image[at]);
    }
    return NULL;
}
