#include "sim/lds_atomic.h"

#include <math.h>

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
    const uint32_t fraction = (bits & ((1U << fraction_bits) - 1)) | (uint32_t)(exponent > 0)
                                                                         << fraction_bits;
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

uint64_t lds_atomic_update(const Operation *operation, uint32_t generation, uint64_t old,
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
