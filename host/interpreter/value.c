#include "interpreter/value.h"

#include <string.h>

const char *const cause_names[] = {"none",  "uninitialised", "paths",  "argument",
                                   "block", "launch",        "opcode", "loaded"};

Scalar scalars_are_nonzero(const Scalar *words, uint32_t count)
{
    Scalar flag = scalar_known(0);
    for (uint32_t word = 0; word < count; word++) {
        if (words[word].bits.value != 0) {
            return scalar_known(1);
        }
        if (!scalar_is_known(words[word])) {
            flag = (Scalar){{0, ~1U, 0}, cause_worse(flag.cause, words[word].cause)};
        }
    }
    return flag;
}

void vector_set_varying(Vector *vector, LaneSet known, Cause cause)
{
    vector->known = known;
    vector->known_bits = UINT32_MAX;
    vector->cause = cause;
    vector->partly_known = 0;
    vector->is_guarded = false;
    vector->varies = true;
}

void vector_spread(Vector *vector)
{
    for (uint32_t lane = 1; !vector->varies && lane < MAX_WAVE_SIZE; lane++) {
        vector->lanes[lane] = vector->lanes[0];
    }
    vector->varies = true;
}

void vector_copy(Vector *to, const Vector *from)
{
    if (from->varies) {
        *to = *from;
    } else {
        memmove(to, from, offsetof(Vector, lanes[1]));
    }
}

LaneSet vector_same_lanes(const Vector *one, const Vector *other, LaneSet lanes, uint32_t bits)
{
    if (!one->varies && !other->varies) {
        return ((one->lanes[0] ^ other->lanes[0]) & bits) == 0 ? lanes : 0;
    }
    /* Most often one is a copy of the other. */
    const size_t span = lanes >> 32 != 0 ? sizeof one->lanes : sizeof one->lanes / 2;
    if (lanes == 0 ||
        (one->varies && other->varies && memcmp(one->lanes, other->lanes, span) == 0)) {
        return lanes;
    }
    LaneSet same = 0;
    EACH_LANE (lane, lanes) {
        same |= (LaneSet)(((vector_lane(one, lane) ^ vector_lane(other, lane)) & bits) == 0)
                << lane;
    }
    return same;
}

LaneSet vector_held_lanes(const Vector *vector)
{
    return vector->is_guarded
               ? bits_maybe(vector->guard[0]) | (LaneSet)bits_maybe(vector->guard[1]) << 32
               : vector->known;
}

bool vector_equal(const Vector *one, const Vector *other, uint32_t wave_size)
{
    const LaneSet all = UINT64_MAX >> (64 - wave_size);
    const LaneSet held = vector_held_lanes(one) & all;
    if (held != (vector_held_lanes(other) & all) || ((one->known ^ other->known) & all) != 0) {
        return false;
    }
    return held == 0 || (one->known_bits == other->known_bits &&
                         vector_same_lanes(one, other, held, one->known_bits) == held);
}
