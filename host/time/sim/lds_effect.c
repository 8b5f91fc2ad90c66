/* Carries out a DS instruction, one address and one lane at a time: loads, stores, atomics with
 * their arithmetic, transposed reads, and the instructions that move data between lanes. The caller
 * has checked the addresses, so nothing here can fail. */
#include "time/sim/wave.h"

#include "gpu/isa/instruction.h"

#include <math.h>
#include <string.h>

enum { WIDEST_ACCESS_BYTES = 16 };

/* The registers that go with one of an instruction's addresses. */
typedef struct {
    const Operation *operation;
    uint32_t words; /* registers in each of the three below */
    Vector *result;
    const Vector *data;
    const Vector *second_data;
} Transfer;

static bool is_on(const LdsAccess *access, uint32_t lane)
{
    return (access->exec >> lane & 1) != 0;
}

void lds_find_addresses(LdsAccess *access)
{
    const Instruction *instruction = &access->op->ds;
    const Operand operand = access->op->sources[SOURCE_ADDRESS];
    const uint32_t *bases = sim_wave_spread(access->registers, operand)->lanes;
    const uint32_t m0 = access->registers->scalars[SGPR_M0].bits.value;
    const uint32_t lanes = access->machine->wave_size;
    for (size_t slot = 0; slot < instruction_addresses(instruction); slot++) {
        for (uint32_t lane = 0; lane < lanes; lane++) {
            const uint32_t base = operand.count > 0 ? bases[lane] : (m0 & 0xffff) + 4 * lane;
            access->addresses[slot][lane] = base + instruction->offsets[slot];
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

static void load(Transfer transfer, const uint8_t *memory, uint32_t lane)
{
    const Operation *operation = transfer.operation;
    if (operation->bytes < 4) {
        const uint32_t loaded = operation->bytes == 1 ? memory[0] : memory[0] | memory[1] * 256U;
        transfer.result->lanes[lane] = widen(operation, loaded, transfer.result->lanes[lane]);
        return;
    }
    for (size_t word = 0; word < transfer.words; word++) {
        memcpy(&transfer.result[word].lanes[lane], memory + 4 * word, 4);
    }
}

static void store(Transfer transfer, uint8_t *memory, uint32_t lane)
{
    const Operation *operation = transfer.operation;
    if (operation->bytes < 4) {
        const uint32_t value =
            transfer.data->lanes[lane] >> (operation->half == HALF_HIGH ? 16 : 0);
        memcpy(memory, &value, operation->bytes);
        return;
    }
    for (size_t word = 0; word < transfer.words; word++) {
        memcpy(memory + 4 * word, &transfer.data[word].lanes[lane], 4);
    }
}

typedef union {
    uint32_t bits;
    float value;
} Single;

typedef union {
    uint64_t bits;
    double value;
} Double;

static double as_real(const Operation *operation, uint64_t bits)
{
    return operation->bytes == 4 ? (Single){(uint32_t)bits}.value : (Double){bits}.value;
}

/* Both 16-bit formats have a sign, an exponent and `fraction_bits`. Infinities and NaNs count as
 * large numbers, which no check looks at. */
static double short_value(uint32_t bits, int fraction_bits)
{
    const int bias = (1 << (14 - fraction_bits)) - 1;
    const int exponent = (int)(bits & 0x7fff) >> fraction_bits;
    const uint32_t leading_one = exponent > 0 ? 1U << fraction_bits : 0;
    const uint32_t fraction = leading_one | (bits & ((1U << fraction_bits) - 1));
    const double size = ldexp(fraction, (exponent > 0 ? exponent : 1) - bias - fraction_bits);
    return (bits & 0x8000) != 0 ? -size : size;
}

static uint32_t short_bits(double value, int fraction_bits)
{
    const int bias = (1 << (14 - fraction_bits)) - 1;
    const int exponent = value != 0 && ilogb(value) > 1 - bias ? ilogb(value) : 1 - bias;
    /* The leading one, and a fraction that rounds up to the next power, carry into the exponent. */
    const double bits = ldexp(exponent + bias - 1, fraction_bits) +
                        nearbyint(ldexp(fabs(value), fraction_bits - exponent));
    const uint32_t infinity = 0x7fffU >> fraction_bits << fraction_bits;
    return (uint32_t)fmin(bits, infinity) | (signbit(value) ? 0x8000 : 0);
}

static uint64_t add(const Operation *operation, uint64_t old, uint64_t data)
{
    if (operation->type == TYPE_UNSIGNED) {
        return old + data;
    }
    if (operation->type == TYPE_FLOAT) {
        const double sum = as_real(operation, old) + as_real(operation, data);
        return operation->bytes == 4 ? (Single){.value = (float)sum}.bits
                                     : (Double){.value = sum}.bits;
    }
    const int fraction_bits = operation->type == TYPE_F16_PAIR ? 10 : 7;
    uint64_t sums = 0;
    for (int shift = 0; shift < 32; shift += 16) {
        const double sum = short_value(old >> shift & 0xffff, fraction_bits) +
                           short_value(data >> shift & 0xffff, fraction_bits);
        sums |= (uint64_t)short_bits(sum, fraction_bits) << shift;
    }
    return sums;
}

static bool is_less(const Operation *operation, uint64_t left, uint64_t right)
{
    if (operation->type == TYPE_FLOAT) {
        return as_real(operation, left) < as_real(operation, right);
    }
    const uint64_t sign = (uint64_t)(operation->type == TYPE_SIGNED) << (operation->bytes * 8 - 1);
    return (left ^ sign) < (right ^ sign);
}

static uint64_t compare_and_swap(const Operation *operation, uint64_t old, uint64_t compared,
                                 uint64_t stored)
{
    const bool equal = operation->type == TYPE_FLOAT
                           ? as_real(operation, old) == as_real(operation, compared)
                           : old == compared;
    return equal ? stored : old;
}

/* What the LDS holds afterwards, given what it held and the data operands as they are encoded.
 * Only the operation's own bytes of the result count. Floats round to nearest even. */
static uint64_t atomic_result(const Operation *operation, uint32_t generation, uint64_t old,
                              uint64_t data0, uint64_t data1)
{
    switch (operation->action) {
    case ACTION_ADD:
        return add(operation, old, data0);
    case ACTION_SUB:
        return old - data0;
    case ACTION_RSUB:
        return data0 - old;
    case ACTION_INC:
        return old < data0 ? old + 1 : 0;
    case ACTION_DEC:
        return old - 1 < data0 ? old - 1 : data0;
    case ACTION_COND_SUB:
        return old < data0 ? old : old - data0;
    case ACTION_SUB_CLAMP:
        return old < data0 ? 0 : old - data0;
    case ACTION_MIN:
        return is_less(operation, data0, old) ? data0 : old;
    case ACTION_MAX:
        return is_less(operation, old, data0) ? data0 : old;
    case ACTION_AND:
        return old & data0;
    case ACTION_OR:
        return old | data0;
    case ACTION_XOR:
        return old ^ data0;
    case ACTION_MSKOR:
        return (old & ~data0) | data1;
    case ACTION_COMPARE_SWAP:
        return generation <= 10 ? compare_and_swap(operation, old, data0, data1)
                                : compare_and_swap(operation, old, data1, data0);
    default:
        return data0;
    }
}

static uint64_t lane_value(const Vector *registers, uint32_t words, uint32_t lane)
{
    const uint64_t high = words == 2 ? registers[1].lanes[lane] : 0;
    return high << 32 | registers[0].lanes[lane];
}

static void modify(Transfer transfer, uint32_t generation, uint8_t *memory, uint32_t lane)
{
    const Operation *operation = transfer.operation;
    const uint64_t data0 = lane_value(transfer.data, transfer.words, lane);
    const uint64_t data1 =
        operation->inputs == 2 ? lane_value(transfer.second_data, transfer.words, lane) : 0;
    if (operation->returns) {
        load(transfer, memory, lane);
    }
    uint64_t old = 0;
    memcpy(&old, memory, operation->bytes);
    const uint64_t updated = atomic_result(operation, generation, old, data0, data1);
    memcpy(memory, &updated, operation->bytes);
}

/* The manuals do not say which lane gets which column, so this takes the simplest way: square
 * blocks of neighbouring lanes. */
static void transpose(const LdsAccess *access, Transfer transfer, uint32_t lane)
{
    const uint32_t width = transfer.operation->element_bits;
    const uint32_t side = transfer.operation->bytes * 8 / width;
    const uint32_t column = lane % side;
    uint8_t gathered[WIDEST_ACCESS_BYTES] = {0};
    for (uint32_t row = 0, to = 0; row < side; row++) {
        const uint8_t *bytes = access->lds + access->addresses[0][lane - column + row];
        for (uint32_t from = column * width; from < (column + 1) * width; from++, to++) {
            gathered[to / 8] |= (uint8_t)((bytes[from / 8] >> from % 8 & 1) << to % 8);
        }
    }
    load(transfer, gathered, lane);
}

/* The lane that this one takes from. Only the low five bits of the result count. */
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

static void cross_lanes(const LdsAccess *access, Transfer transfer)
{
    const Action action = transfer.operation->action;
    const uint32_t lanes = access->machine->wave_size;
    const uint32_t generation = access->machine->target.family->generation;
    const bool by_halves = action == ACTION_SWIZZLE || generation == 10 || generation == 11;
    const uint32_t reach = (by_halves ? 32 : lanes) - 1;
    uint32_t crossed[MAX_WAVE_SIZE] = {0};
    for (uint32_t lane = 0; lane < lanes; lane++) {
        const uint32_t named = action == ACTION_SWIZZLE ? swizzled(access->op->ds.pattern, lane)
                                                        : access->addresses[0][lane] / 4;
        const uint32_t other = (lane & ~reach) | (named & reach);
        const uint32_t from = action == ACTION_PERMUTE ? lane : other;
        if (is_on(access, from) || action == ACTION_BPERMUTE_FI) {
            crossed[action == ACTION_PERMUTE ? other : lane] = transfer.data->lanes[from];
        }
    }
    for (uint32_t lane = 0; lane < lanes; lane++) {
        if (is_on(access, lane)) {
            transfer.result->lanes[lane] = crossed[lane];
        }
    }
}

/* Any order of lanes is legal. The last goes first here, and the first in the reference. */
static void access_lanes(const LdsAccess *access, Transfer transfer, const uint32_t *addresses)
{
    const Action action = transfer.operation->action;
    for (uint32_t lane = access->machine->wave_size; lane-- > 0;) {
        if (!is_on(access, lane)) {
            continue;
        }
        uint8_t *memory = access->lds + addresses[lane];
        if (action == ACTION_LOAD) {
            load(transfer, memory, lane);
        } else if (action == ACTION_STORE) {
            store(transfer, memory, lane);
        } else if (action == ACTION_LOAD_TRANSPOSED) {
            transpose(access, transfer, lane);
        } else {
            modify(transfer, access->machine->target.family->generation, memory, lane);
        }
    }
}

void lds_apply(const LdsAccess *access)
{
    const Op *op = access->op;
    Transfer transfer = {.operation = op->ds.operation,
                         .words = DIVIDE_UP(op->ds.operation->bytes, 4),
                         .result = sim_wave_spread(access->registers, op->results[0]),
                         .data = sim_wave_spread(access->registers, op->sources[SOURCE_DATA]),
                         .second_data =
                             sim_wave_spread(access->registers, op->sources[SOURCE_SECOND_DATA])};
    if (transfer.operation->direction == ACCESS_CROSSLANE) {
        cross_lanes(access, transfer);
        return;
    }
    access_lanes(access, transfer, access->addresses[0]);
    if (instruction_addresses(&op->ds) == 2) {
        transfer.result += transfer.operation->returns ? transfer.words : 0;
        transfer.data = transfer.second_data;
        access_lanes(access, transfer, access->addresses[1]);
    }
}
