/* What the ISA manuals say that each instruction does, lane by lane. Where they leave a result
 * undefined, its bytes are marked so, and so are all that come of them. */
#include "time/verify/check.h"

#include "gpu/isa/instruction.h"
#include "time/kernel/kernel.h"

#include <string.h>

static uint64_t value_at(const uint8_t *bytes, uint32_t size)
{
    uint64_t value = 0;
    memcpy(&value, bytes, size);
    return value;
}

static void load(Check *check, const Touch *touch)
{
    const Operation *operation = touch->instruction->operation;
    const size_t field =
        operation->half != HALF_NONE ? 2 : 4 * instruction_words_per_address(touch->instruction);
    const size_t at = touch->result + (operation->half == HALF_HIGH ? 2 : 0);
    const size_t last = touch->address + operation->bytes - 1;
    const bool is_signed = operation->type == TYPE_SIGNED;
    /* With ECC on their registers, these chips write the other half too. */
    const Family *family = check->machine->target.family;
    if (operation->half != HALF_NONE && (family->generation == 9 || family->isa == ISA_GFX1250)) {
        memset(check->undefined.registers + touch->result, 1, 4);
    }
    memset(check->expected.registers + at,
           is_signed && check->expected.image[last] >= 0x80 ? 0xff : 0, field);
    memset(check->undefined.registers + at, is_signed && check->undefined.image[last], field);
    memcpy(check->expected.registers + at, check->expected.image + touch->address,
           operation->bytes);
    memcpy(check->undefined.registers + at, check->undefined.image + touch->address,
           operation->bytes);
}

static void store(Check *check, const Touch *touch)
{
    const Operation *operation = touch->instruction->operation;
    const size_t at = touch->inputs[0] + (operation->half == HALF_HIGH ? 2 : 0);
    memcpy(check->expected.image + touch->address, check->before.registers + at, operation->bytes);
    memset(check->undefined.image + touch->address, 0, operation->bytes);
}

/* `held` is the manuals' `tmp`. Signed and float values come as 64-bit signed integers. */
static uint64_t combine(const Operation *operation, const int64_t numbers[3])
{
    const uint64_t held = (uint64_t)numbers[0];
    const uint64_t data = (uint64_t)numbers[1];
    const uint64_t second = (uint64_t)numbers[2];
    const bool data_is_less =
        operation->type == TYPE_UNSIGNED ? data < held : numbers[1] < numbers[0];
    switch (operation->action) {
    case ACTION_ADD:
        return held + data;
    case ACTION_SUB:
        return held - data;
    case ACTION_RSUB:
        return data - held;
    case ACTION_INC:
        return held >= data ? 0 : held + 1;
    case ACTION_DEC:
        return held == 0 || held > data ? data : held - 1;
    case ACTION_COND_SUB:
        return held >= data ? held - data : held;
    case ACTION_SUB_CLAMP:
        return held >= data ? held - data : 0;
    case ACTION_MIN:
        return data_is_less ? data : held;
    case ACTION_MAX:
        return data_is_less ? held : data;
    case ACTION_AND:
        return held & data;
    case ACTION_OR:
        return held | data;
    case ACTION_XOR:
        return held ^ data;
    case ACTION_MSKOR:
        return (held & ~data) | second;
    case ACTION_COMPARE_SWAP:
        return held == data ? second : held;
    default:
        return data; /* exchange */
    }
}

/* `values` is what the LDS holds and then the inputs. False if the result is undefined. */
static bool update(const Operation *operation, const uint64_t values[3], uint64_t *result)
{
    const FloatFormat format = float_format(operation);
    int64_t numbers[3];
    if (format.bits == 0) {
        const bool extends = operation->type == TYPE_SIGNED && operation->bytes == 4;
        for (size_t index = 0; index < 3; index++) {
            numbers[index] = extends ? (int32_t)values[index] : (int64_t)values[index];
        }
        *result = combine(operation, numbers);
        return true;
    }
    const uint64_t one_float = UINT64_MAX >> (64 - format.bits);
    bool exact = true;
    *result = 0;
    for (uint32_t shift = 0; shift < operation->bytes * 8; shift += format.bits) {
        for (size_t index = 0; index < 3; index++) {
            exact &= float_to_whole(format, values[index] >> shift & one_float, &numbers[index]);
        }
        uint64_t bits = 0;
        exact &= float_from_whole(format, (int64_t)combine(operation, numbers), &bits);
        *result |= bits << shift;
    }
    return exact;
}

static void atomic(Check *check, const Touch *touch)
{
    const Operation *operation = touch->instruction->operation;
    const uint32_t size = operation->bytes;
    uint8_t *held = check->expected.image + touch->address;
    uint8_t *undefined = check->undefined.image + touch->address;
    if (operation->returns) {
        memcpy(check->expected.registers + touch->result, held, size);
        memcpy(check->undefined.registers + touch->result, undefined, size);
    }
    const uint8_t *registers = check->before.registers;
    const uint64_t values[] = {value_at(held, size), value_at(registers + touch->inputs[0], size),
                               operation->inputs == 2 ? value_at(registers + touch->inputs[1], size)
                                                      : 0};
    uint64_t result = 0;
    const bool known = update(operation, values, &result) &&
                       (value_at(undefined, size) == 0 || operation->action == ACTION_EXCHANGE);
    memcpy(held, &result, size);
    memset(undefined, !known, size);
}

uint32_t check_lane_named(const Check *check, const Touch *touch)
{
    /* RDNA 1 to 3 permute each half of a wave64 by itself. */
    const Isa isa = check->machine->target.family->isa;
    const uint32_t among = isa == ISA_GFX10 || isa == ISA_GFX11 ? 32 : check->machine->wave_size;
    return touch->lane / among * among + touch->address / 4 % among;
}

/* `lane` and the result count within 32 lanes. */
static uint32_t swizzle_source(uint32_t offset, uint32_t lane)
{
    const uint32_t bits_4_0 = offset % 32;
    const uint32_t bits_9_5 = offset / 32 % 32;
    const uint32_t bits_14_10 = offset / 1024 % 32;
    if (offset < SWIZZLE_QUAD) {
        return ((lane & bits_4_0) | bits_9_5) ^ bits_14_10;
    }
    if (offset < SWIZZLE_ROTATE) {
        return lane / 4 * 4 + (offset >> 2 * (lane % 4)) % 4;
    }
    if (offset < SWIZZLE_FFT) {
        return (lane + (bits_14_10 % 2 == 0 ? bits_9_5 : 32 - bits_9_5)) % 32;
    }
    uint32_t reversed = 0;
    uint32_t ones = 0;
    for (uint32_t bit = 0; bit < 5; bit++) {
        reversed = reversed * 2 + (lane >> bit) % 2;
        ones += (bits_4_0 >> bit) % 2;
    }
    return reversed >> ones | (lane & bits_4_0);
}

static void cross_lanes(Check *check, const Touches *touches)
{
    LIST_EACH (touch, touches) {
        memset(check->expected.registers + touch->result, 0, 4);
    }
    LIST_EACH (touch, touches) {
        const Action action = touch->instruction->operation->action;
        const uint32_t other =
            action == ACTION_SWIZZLE
                ? touch->lane / 32 * 32 +
                      swizzle_source(touch->instruction->pattern, touch->lane % 32)
                : check_lane_named(check, touch);
        const ptrdiff_t to_other = ((ptrdiff_t)other - touch->lane) * CHECK_LANE_BYTES;
        uint8_t *result = check->expected.registers + touch->result;
        const uint8_t *data = check->before.registers + touch->inputs[0];
        if ((check->lanes_on >> other % check->machine->wave_size & 1) == 0 &&
            action != ACTION_BPERMUTE_FI) {
            continue;
        }
        if (action == ACTION_PERMUTE) {
            memcpy(result + to_other, data, 4);
        } else {
            memcpy(result, data + to_other, 4);
        }
    }
}

/* A transposed read leaves its rows here as a plain one would; check_find_fault turns them. */
static void run_instruction(Check *check, const Touches *touches)
{
    const Instruction *instruction = touches->items->instruction;
    if (instruction->direction == ACCESS_CROSSLANE) {
        cross_lanes(check, touches);
        return;
    }
    LIST_EACH (touch, touches) {
        if (instruction->direction == ACCESS_READ) {
            load(check, touch);
        } else if (instruction->direction == ACCESS_WRITE) {
            store(check, touch);
        } else {
            atomic(check, touch);
        }
        /* Two equal offsets make one access, and the manuals do not say what the other returns. */
        if (touch->slot == 1 && instruction->offsets[0] == instruction->offsets[1] &&
            instruction->operation->returns) {
            memset(check->undefined.registers + touch->result, 1, instruction->bytes);
        }
    }
}

void check_run_reference(Check *check)
{
    const Sequence *sequence = check->sequence;
    memcpy(check->expected.image, check->before.image, check->lds_bytes);
    memcpy(check->expected.registers, check->before.registers,
           (size_t)check->group_size * CHECK_LANE_BYTES);
    /* No instruction reads another's result, so without atomics a third run changes nothing. */
    const uint32_t runs = sequence->has_atomic ? check->iterations * kernel_repeats(sequence) : 2;
    for (uint32_t run = 0; run < runs; run++) {
        LIST_EACH (touches, &check->steps) {
            run_instruction(check, touches);
        }
    }
}
