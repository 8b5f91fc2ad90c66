#include "sim/lds_effect.h"

#include "isa/swizzle.h"
#include "sim/lds_atomic.h"

#include <string.h>

enum { MOST_WORDS = 4 };

static bool is_on(const LdsAccess *access, uint32_t lane)
{
    return (access->exec >> lane & 1) != 0;
}

static uint32_t *result_word(const LdsAccess *access, size_t word, uint32_t lane)
{
    return &sim_wave_lanes(access->registers, access->op->results[0], (uint32_t)word)[lane];
}

static uint32_t source_word(const LdsAccess *access, size_t source, uint32_t word, uint32_t lane)
{
    const Operand *operand = &access->op->sources[source];
    return word < operand->count
               ? vector_lane(&access->registers->vectors[operand->first + word], lane)
               : 0;
}

static uint32_t input_word(const LdsAccess *access, size_t input, uint32_t word, uint32_t lane)
{
    return source_word(access, input == 0 ? SOURCE_DATA : SOURCE_SECOND_DATA, word, lane);
}

static uint64_t input_value(const LdsAccess *access, size_t input, uint32_t lane)
{
    return input_word(access, input, 0, lane) | (uint64_t)input_word(access, input, 1, lane) << 32;
}

void lds_find_addresses(LdsAccess *access)
{
    const bool has_address = access->op->sources[SOURCE_ADDRESS].count > 0;
    const uint32_t m0 = access->registers->scalars[SGPR_M0].bits.value;
    for (size_t slot = 0; slot < instruction_addresses(access->instruction); slot++) {
        for (uint32_t lane = 0; lane < access->machine->wave_size; lane++) {
            access->addresses[slot][lane] =
                access->instruction->offsets[slot] +
                (has_address ? source_word(access, SOURCE_ADDRESS, 0, lane)
                             : (m0 & 0xffff) + 4 * lane);
        }
    }
}

static uint32_t widen(const Operation *operation, uint32_t loaded, uint32_t held)
{
    if (operation->type == TYPE_SIGNED) {
        loaded = (uint32_t)(operation->bytes == 1 ? (int8_t)loaded : (int16_t)loaded);
    }
    switch (operation->half) {
    case HALF_LOW:
        return (held & 0xffff0000) | (loaded & 0xffff);
    case HALF_HIGH:
        return (held & 0xffff) | loaded << 16;
    default:
        return loaded;
    }
}

static void move(const LdsAccess *access, size_t slot, uint32_t lane)
{
    const Operation *operation = access->instruction->operation;
    const uint32_t words = (operation->bytes + 3) / 4;
    const size_t size = operation->bytes < 4 ? operation->bytes : 4;
    uint8_t *memory = access->lds + access->addresses[slot][lane];
    for (uint32_t word = 0; word < words; word++, memory += 4) {
        uint32_t value = 0;
        if (operation->action == ACTION_STORE) {
            value = input_word(access, slot, word, lane) >> (operation->half == HALF_HIGH ? 16 : 0);
            memcpy(memory, &value, size);
        } else {
            uint32_t *result = result_word(access, slot * words + word, lane);
            memcpy(&value, memory, size);
            *result = widen(operation, value, *result);
        }
    }
}

static void modify(const LdsAccess *access, size_t slot, uint32_t lane)
{
    const Operation *operation = access->instruction->operation;
    uint8_t *memory = access->lds + access->addresses[slot][lane];
    uint64_t old = 0;
    memcpy(&old, memory, operation->bytes);
    const uint64_t updated = lds_atomic_update(
        operation, access->machine->target.family->generation, old, input_value(access, slot, lane),
        operation->inputs == 2 ? input_value(access, 1, lane) : 0);
    memcpy(memory, &updated, operation->bytes);
    const uint32_t words = operation->returns ? operation->bytes / 4 : 0;
    for (uint32_t word = 0; word < words; word++) {
        *result_word(access, slot * words + word, lane) = (uint32_t)(old >> 32 * word);
    }
}

/* The manuals do not say which lane gets which column, so this takes the simplest way: square
 * blocks of neighbouring lanes. */
static void transpose(const LdsAccess *access, uint32_t lane)
{
    const Operation *operation = access->instruction->operation;
    const uint32_t width = operation->element_bits;
    const uint32_t side = operation->bytes * 8 / width;
    uint32_t words[MOST_WORDS] = {0};
    for (uint32_t bit = 0; bit < operation->bytes * 8; bit++) {
        const uint8_t *row = access->lds + access->addresses[0][lane - lane % side + bit / width];
        const uint32_t from = lane % side * width + bit % width;
        words[bit / 32] |= (uint32_t)(row[from / 8] >> from % 8 & 1) << bit % 32;
    }
    for (uint32_t word = 0; word < operation->bytes / 4; word++) {
        *result_word(access, word, lane) = words[word];
    }
}

static uint32_t swizzled(uint32_t pattern, uint32_t lane)
{
    const uint32_t low = pattern & 31;
    const uint32_t middle = pattern >> 5 & 31;
    const uint32_t high = pattern >> 10 & 31;
    if (pattern >= SWIZZLE_FFT) {
        const uint32_t reversed =
            (lane & 1) << 4 | (lane & 2) << 2 | (lane & 4) | (lane & 8) >> 2 | (lane & 16) >> 4;
        return reversed >> __builtin_popcount(low) | (lane & low);
    }
    if (pattern >= SWIZZLE_ROTATE) {
        return (high & 1) != 0 ? lane - middle : lane + middle;
    }
    if (pattern >= SWIZZLE_QUAD) {
        return (lane & ~3U) | (pattern >> lane % 4 * 2 & 3);
    }
    return ((lane & low) | middle) ^ high;
}

static void cross_lanes(const LdsAccess *access)
{
    const Action action = access->instruction->operation->action;
    const uint32_t lanes = access->machine->wave_size;
    const uint32_t generation = access->machine->target.family->generation;
    const bool by_halves = action == ACTION_SWIZZLE || generation == 10 || generation == 11;
    const uint32_t reach = (by_halves ? 32 : lanes) - 1;
    uint32_t crossed[MAX_WAVE_SIZE] = {0};
    for (uint32_t lane = 0; lane < lanes; lane++) {
        const uint32_t named = action == ACTION_SWIZZLE
                                   ? swizzled(access->instruction->pattern, lane)
                                   : access->addresses[0][lane] / 4;
        const uint32_t other = (lane & ~reach) | (named & reach);
        const uint32_t from = action == ACTION_PERMUTE ? lane : other;
        if (is_on(access, from) || action == ACTION_BPERMUTE_FI) {
            crossed[action == ACTION_PERMUTE ? other : lane] = input_word(access, 0, 0, from);
        }
    }
    for (uint32_t lane = 0; lane < lanes; lane++) {
        if (is_on(access, lane)) {
            *result_word(access, 0, lane) = crossed[lane];
        }
    }
}

void lds_apply(const LdsAccess *access)
{
    const Operation *operation = access->instruction->operation;
    if (operation->direction == ACCESS_CROSSLANE) {
        cross_lanes(access);
        return;
    }
    /* Any order of lanes is legal. The last goes first here, and the first in the reference. */
    for (size_t slot = 0; slot < instruction_addresses(access->instruction); slot++) {
        for (uint32_t lane = access->machine->wave_size; lane-- > 0;) {
            if (!is_on(access, lane)) {
                continue;
            }
            if (operation->direction == ACCESS_ATOMIC) {
                modify(access, slot, lane);
            } else if (operation->action == ACTION_LOAD_TRANSPOSED) {
                transpose(access, lane);
            } else {
                move(access, slot, lane);
            }
        }
    }
}
