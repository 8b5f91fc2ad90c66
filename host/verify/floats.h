/* Verification's floats are small whole numbers. Their sums are exact, so no rounding mode,
 * denormal mode or rule for NaNs can change them. */
#ifndef DSBENCH_VERIFY_FLOATS_H
#define DSBENCH_VERIFY_FLOATS_H

#include "isa/operation.h"

typedef struct {
    uint32_t bits; /* 0 for an operation on integers */
    uint32_t fraction_bits;
} FloatFormat;

FloatFormat float_format(const Operation *operation);

/* Both are false unless the number is whole, and so small that its neighbours are floats too.
 * Minus zero does not count. */
bool float_from_whole(FloatFormat format, int64_t whole, uint64_t *bits);
bool float_to_whole(FloatFormat format, uint64_t bits, int64_t *whole);

#endif
