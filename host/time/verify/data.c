/* The data of a check. An instruction's inputs depend only on the address that they go to, so lanes
 * that meet there all do the same, and the LDS ends the same in whatever order they take turns. */
#include "time/verify/check.h"

#include <string.h>

/* What a number is drawn for. The inputs are 0 and 1. */
enum { FOR_LDS = MOST_INPUTS, FOR_KIND, FOR_BACKGROUND };

/* Random bits that depend only on the arguments: the last step of SplitMix64. */
static uint64_t draw(size_t index, size_t purpose, size_t place)
{
    uint64_t bits = (index << 8 | purpose) * UINT64_C(0x100000000) + place;
    bits = (bits + 1) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

/* Bits count from the lowest of the first byte. */
static void set_bits(uint8_t *bytes, size_t first, size_t count, uint64_t value)
{
    for (size_t bit = first; bit < first + count; bit++, value >>= 1) {
        bytes[bit / 8] = (uint8_t)((bytes[bit / 8] & ~(1U << bit % 8)) | (value & 1) << bit % 8);
    }
}

static void fill(uint8_t *bytes, size_t first, size_t end, size_t stream)
{
    for (size_t at = first; at < end; at += sizeof(uint32_t)) {
        const uint32_t word = (uint32_t)draw(stream, FOR_BACKGROUND, at);
        memcpy(bytes + at, &word, sizeof word);
    }
}

/* The LDS starts as the complement, so that every bit of a missing write shows. */
static void prepare_store(GroupData state, const Touch *touch)
{
    const Operation *operation = touch->instruction->operation;
    uint8_t *data = state.registers + touch->inputs[0] + (operation->half == HALF_HIGH ? 2 : 0);
    for (uint32_t byte = 0; byte < operation->bytes; byte++) {
        data[byte] = (uint8_t)draw(touch->index, 0, touch->address + byte);
        state.image[touch->address + byte] = (uint8_t)~data[byte];
    }
}

/* From 1 to `most` in size, of either sign, in each float that the operation holds. */
static uint64_t whole_floats(const Operation *operation, uint64_t drawn, uint32_t most)
{
    const FloatFormat format = float_format(operation);
    uint64_t floats = 0;
    for (uint32_t shift = 0; shift < operation->bytes * 8; shift += format.bits, drawn >>= 32) {
        const int64_t size = (int64_t)(drawn / 2 % most) + 1;
        uint64_t bits = 0;
        float_from_whole(format, drawn % 2 == 0 ? size : -size, &bits);
        floats |= bits << shift;
    }
    return floats;
}

static uint64_t atomic_value(const Touch *touch, size_t purpose, uint64_t kind)
{
    const Operation *operation = touch->instruction->operation;
    const uint64_t drawn = draw(touch->index, purpose, touch->address);
    if (float_format(operation).bits != 0) {
        /* 50 + 97 * 2 is still exact in a bf16. */
        return whole_floats(operation, drawn,
                            operation->action == ACTION_ADD && purpose != FOR_LDS ? 2 : 50);
    }
    /* Small values make inc and dec wrap, and keep a clamped sub from ending at 0 every time. */
    return kind == 0 || (kind == 1 && purpose != FOR_LDS) ? drawn % 64 : drawn;
}

static void prepare_atomic(GroupData state, const Touch *touch)
{
    const Operation *operation = touch->instruction->operation;
    const uint64_t kind = draw(touch->index, FOR_KIND, touch->address) % 4;
    const uint64_t held = atomic_value(touch, FOR_LDS, kind);
    const bool matches = operation->action == ACTION_COMPARE_SWAP && kind % 2 == 0;
    const uint64_t inputs[] = {matches ? held : atomic_value(touch, 0, kind),
                               atomic_value(touch, 1, kind)};
    memcpy(state.image + touch->address, &held, operation->bytes);
    for (size_t input = 0; input < operation->inputs / instruction_addresses(touch->instruction);
         input++) {
        memcpy(state.registers + touch->inputs[input], &inputs[input], operation->bytes);
    }
}

/* The low bits of each element say which column it is in. */
static void prepare_transposed(GroupData state, const Touch *touch)
{
    const Operation *operation = touch->instruction->operation;
    for (size_t column = 0; column < operation->bytes * 8 / operation->element_bits; column++) {
        set_bits(state.image + touch->address, column * operation->element_bits, 3, column);
    }
}

static void prepare(const Check *check, const Touch *touch)
{
    const Operation *operation = touch->instruction->operation;
    const GroupData state = check->before;
    if (operation->direction == ACCESS_ATOMIC) {
        prepare_atomic(state, touch);
    } else if (operation->action == ACTION_STORE) {
        prepare_store(state, touch);
    } else if (operation->action == ACTION_LOAD_TRANSPOSED) {
        prepare_transposed(state, touch);
    } else if (operation->action == ACTION_PERMUTE) {
        set_bits(state.registers + touch->inputs[0], 0, 32,
                 draw(touch->index, 0, check_lane_named(check, touch)));
    } else if (operation->action == ACTION_LOAD && operation->bytes < 4) {
        /* Both signs occur, even if all the lanes of a wave share one address. */
        set_bits(state.image + touch->address, operation->bytes * 8 - 1, 1,
                 touch->lane + touch->lane / check->machine->wave_size);
    }
}

void check_choose_data(const Check *check)
{
    fill(check->before.image, 0, check->lds_bytes, 0);
    for (size_t lane = 0; lane < check->group_size; lane++) {
        const size_t first = lane * CHECK_LANE_BYTES;
        fill(check->before.registers, first, first + (size_t)4 * check->sequence->words, 1);
    }
    /* Backwards, so that the LDS suits the first instruction to touch it. */
    for (size_t step = check->steps.count; step-- > 0;) {
        LIST_EACH (touch, &check->steps.items[step]) {
            prepare(check, touch);
        }
    }
}
