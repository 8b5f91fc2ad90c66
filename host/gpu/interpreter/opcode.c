/* Turns each row of opcodes.def into a loop over lanes and an Opcode. The functions at the top are
 * the vocabulary of the rows' expressions. */
#include "gpu/interpreter/opcode.h"

#include <math.h>

const FormShape form_shapes[FORM_COUNT] = {
    [FORM_U8] = {.bits = 8},
    [FORM_I8] = {.bits = 8, .is_signed = true},
    [FORM_B16] = {.bits = 16, .may_be_partly_known = true},
    [FORM_U16] = {.bits = 16},
    [FORM_I16] = {.bits = 16, .is_signed = true},
    [FORM_U24] = {.bits = 24},
    [FORM_I24] = {.bits = 24, .is_signed = true},
    [FORM_B32] = {.bits = 32, .may_be_partly_known = true},
    [FORM_U32] = {.bits = 32},
    [FORM_I32] = {.bits = 32, .is_signed = true},
    [FORM_F32] = {.bits = 32},
    [FORM_B64] = {.bits = 64, .may_be_partly_known = true},
    [FORM_U64] = {.bits = 64},
    [FORM_I64] = {.bits = 64, .is_signed = true},
    [FORM_MASK] = {.bits = 1, .may_be_partly_known = true},
    [FORM_GFX9_MASK] = {.bits = 1},
    [FORM_SCC] = {.bits = 1, .may_be_partly_known = true},
    [FORM_NONZERO] = {.bits = 1},
    [FORM_LANE] = {.bits = 32},
    [FORM_PC] = {.bits = 64},
    [FORM_TABLE] = {.bits = 8},
};

typedef union {
    uint32_t bits;
    float value;
} FloatBits;

static inline float real(uint64_t bits)
{
    return (FloatBits){(uint32_t)bits}.value;
}

static inline uint64_t bits_of(float value)
{
    return (FloatBits){.value = value}.bits;
}

/* The product is rounded first. It is volatile so that no compiler fuses the two steps. */
static inline uint64_t multiply_then_add(uint64_t one, uint64_t other, uint64_t addend)
{
    const volatile float product = real(one) * real(other);
    return bits_of(product + real(addend));
}

/* Toward zero, within the range, and 0 for a NaN. */
static inline uint64_t to_integer(float value, double least, double most)
{
    return isnan(value) ? 0 : (uint64_t)(int64_t)fmin(fmax(value, least), most);
}

/* Sources of under 64 bits are extended as their form says, so this order suits both signs. */
static inline bool less(uint64_t one, uint64_t other)
{
    return (int64_t)one < (int64_t)other;
}

static inline uint64_t least(uint64_t one, uint64_t other)
{
    return less(one, other) ? one : other;
}

static inline uint64_t most(uint64_t one, uint64_t other)
{
    return less(one, other) ? other : one;
}

static inline uint64_t median(uint64_t one, uint64_t other, uint64_t third)
{
    return most(least(one, other), least(most(one, other), third));
}

static inline uint64_t distance(uint64_t one, uint64_t other)
{
    return most(one, other) - least(one, other);
}

static inline uint64_t shift_signed(uint64_t value, uint64_t amount)
{
    return (uint64_t)((int64_t)value >> amount);
}

/* The low `width` bits, with their sign. */
static inline uint64_t extend(uint64_t value, uint64_t width)
{
    if (width == 0 || width >= 64) {
        return width == 0 ? 0 : value;
    }
    return shift_signed(value << (64 - width), 64 - width);
}

static inline bool overflows(uint64_t value)
{
    return extend(value, 32) != value;
}

static inline uint64_t count_ones(uint64_t value)
{
    return (uint64_t)__builtin_popcountll(value);
}

/* Both give -1 if no bit is set. */
static inline uint64_t trailing_zeros(uint64_t value)
{
    return value != 0 ? (uint64_t)__builtin_ctzll(value) : UINT64_MAX;
}

static inline uint64_t leading_zeros(uint64_t value, uint64_t width)
{
    return value != 0 ? (uint64_t)__builtin_clzll(value) - (64 - width) : UINT64_MAX;
}

static inline uint64_t leading_signs(uint64_t value, uint64_t width)
{
    return leading_zeros(less(value, 0) ? ~value : value, width);
}

static inline uint64_t reverse(uint64_t value, uint64_t width)
{
    uint64_t reversed = 0;
    for (uint64_t bit = 0; bit < width; bit++) {
        reversed = reversed << 1 | (value >> bit & 1);
    }
    return reversed;
}

/* Bit 4x + 2y + z of the table is the result for the bits x, y and z of the three sources. */
static inline uint64_t look_up(uint64_t table, uint64_t one, uint64_t other, uint64_t third)
{
    uint64_t result = 0;
    for (uint32_t row = 0; row < 8; row++) {
        if ((table >> row & 1) != 0) {
            result |= ((row & 4) != 0 ? one : ~one) & ((row & 2) != 0 ? other : ~other) &
                      ((row & 1) != 0 ? third : ~third);
        }
    }
    return result;
}

/* Each byte of `selectors` picks one of the 8 bytes, the sign of an odd one, 0 or 0xff. */
static inline uint64_t permute(uint64_t bytes, uint64_t selectors)
{
    uint64_t result = 0;
    for (uint32_t shift = 0; shift < 32; shift += 8) {
        const uint64_t selector = selectors >> shift & 0xff;
        uint64_t byte = selector == 12 ? 0 : 0xff;
        if (selector < 8) {
            byte = bytes >> 8 * selector & 0xff;
        } else if (selector < 12) {
            byte = (bytes >> (16 * (selector - 8) + 15) & 1) * 0xff;
        }
        result |= byte << shift;
    }
    return result;
}

/* A row with one expression gives it as both results. */
#define FIRST_OF(first, ...) first
#define SECOND_OF(first, second, ...) second
#define OP(name, traits, result_forms, source_forms, ...)                                          \
    static void compute_##name(LaneValues *values, uint32_t count)                                 \
    {                                                                                              \
        for (uint32_t lane = 0; lane < count; lane++) {                                            \
            __attribute__((unused)) const uint64_t a = values->sources[0][lane];                   \
            __attribute__((unused)) const uint64_t b = values->sources[1][lane];                   \
            __attribute__((unused)) const uint64_t c = values->sources[2][lane];                   \
            __attribute__((unused)) const uint64_t d = values->sources[3][lane];                   \
            const uint64_t result = (uint64_t)(FIRST_OF(__VA_ARGS__, 0));                          \
            values->results[0][lane] = result;                                                     \
            values->results[1][lane] = (uint64_t)(SECOND_OF(__VA_ARGS__, result, 0));              \
        }                                                                                          \
    }                                                                                              \
    static const Opcode row_##name = {#name,        OP_ALU,       traits,                          \
                                      result_forms, source_forms, compute_##name};
#define CONTROL(name, kind, traits, result_forms, source_forms)                                    \
    static const Opcode row_##name = {#name, OP_##kind, traits, result_forms, source_forms, NULL};
#define PLAIN(name, what) static const Opcode row_##name = {#name, .kind = OP_##what};
#define ALIAS(alias, name)

#define FORMS(first, second, third, ...) FORM_##first, FORM_##second, FORM_##third
#define FOUR_FORMS(first, second, third, fourth, ...) FORMS(first, second, third, 0), FORM_##fourth
/* clang-format off */
#define DST(...) {FORMS(__VA_ARGS__, NONE, NONE, 0)}
#define SRC(...) {FOUR_FORMS(__VA_ARGS__, NONE, NONE, NONE, 0)}
/* clang-format on */

#include "gpu/interpreter/opcodes.def"

#undef OP
#undef CONTROL
#undef PLAIN
#undef ALIAS
#define ALIAS(alias, name) {#alias, &row_##name},
#define OP(name, ...) ALIAS(name, name)
#define CONTROL(name, ...) ALIAS(name, name)
#define PLAIN(name, ...) ALIAS(name, name)

const OpcodeName opcode_names[] = {
#include "gpu/interpreter/opcodes.def" /* NOLINT(readability-duplicate-include) */
};

const size_t opcode_name_count = COUNT_OF(opcode_names);
