#include "time/verify/check.h"

FloatFormat float_format(const Operation *operation)
{
    switch (operation->type) {
    case TYPE_FLOAT:
        return operation->bytes == 4 ? (FloatFormat){32, 23} : (FloatFormat){64, 52};
    case TYPE_F16_PAIR:
        return (FloatFormat){16, 10};
    case TYPE_BF16_PAIR:
        return (FloatFormat){16, 7};
    default:
        return (FloatFormat){0};
    }
}

static uint64_t ones(uint64_t count)
{
    return (UINT64_C(1) << count) - 1;
}

static uint64_t bias(FloatFormat format)
{
    return ones(format.bits - format.fraction_bits - 2);
}

bool float_from_whole(FloatFormat format, int64_t whole, uint64_t *bits)
{
    const uint64_t size = (uint64_t)llabs(whole);
    *bits = 0;
    if (size == 0 || size > ones(format.fraction_bits + 1)) {
        return size == 0;
    }
    const uint32_t power = 63 - (uint32_t)__builtin_clzll(size);
    *bits = (uint64_t)(whole < 0) << (format.bits - 1) |
            (bias(format) + power) << format.fraction_bits |
            (size << (format.fraction_bits - power) & ones(format.fraction_bits));
    return true;
}

bool float_to_whole(FloatFormat format, uint64_t bits, int64_t *whole)
{
    const uint64_t power = ((bits & ones(format.bits - 1)) >> format.fraction_bits) - bias(format);
    *whole = 0;
    if (power > format.fraction_bits) {
        return bits == 0;
    }
    const uint64_t leading_one = UINT64_C(1) << format.fraction_bits;
    const uint64_t digits = leading_one | (bits & ones(format.fraction_bits));
    const int64_t size = (int64_t)(digits >> (format.fraction_bits - power));
    *whole = bits >> (format.bits - 1) != 0 ? -size : size;
    return (digits & ones(format.fraction_bits - power)) == 0;
}
