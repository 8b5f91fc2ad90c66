#include "gpu/interpreter/value.h"

#include <string.h>

const char *const taint_names[] = {"none",  "uninitialised", "paths",  "group", "argument",
                                   "block", "launch",        "opcode", "loaded"};

Scalar scalars_are_nonzero(const Scalar *words, uint32_t count)
{
    Scalar flag = scalar_known(0);
    for (uint32_t word = 0; word < count; word++) {
        if (words[word].bits.value != 0) {
            return scalar_known(1);
        }
        if (!scalar_is_known(words[word])) {
            flag = (Scalar){{0, ~1U, 0}, .taint = taint_join(flag.taint, words[word].taint)};
        }
    }
    return flag;
}

void vector_set_origin(Vector *vector, Origin origin, Taint taint)
{
    vector_set_unknown(vector, taint);
    vector->known = UINT64_MAX;
    vector->origin = origin;
}

uint32_t *vector_set_varying(Vector *vector, LaneSet known, Taint taint)
{
    vector->known = known;
    vector->known_bits = UINT32_MAX;
    vector->taint = taint;
    vector->partly_known = 0;
    vector->offset_bits = 0;
    vector->origin = 0;
    vector->is_guarded = false;
    vector->varies = true;
    return vector->lanes;
}

/* A sum keeps the known bits below the first unknown one, which no unknown carry reaches. */
static void keep_low_bits(Vector *vector)
{
    vector->known_bits &= vector_base_alignment(vector) - 1;
    vector->origin = 0;
}

void vector_set_ramp(Vector *vector, Scalar base, uint32_t stride)
{
    vector_set_scalar(vector, base);
    keep_low_bits(vector);
    vector->varies = true;
    for (uint32_t lane = 0; lane < MAX_WAVE_SIZE; lane++) {
        vector->lanes[lane] = base.bits.value + lane * stride;
    }
}

uint32_t *vector_spread(Vector *vector)
{
    for (uint32_t lane = 1; !vector->varies && lane < MAX_WAVE_SIZE; lane++) {
        vector->lanes[lane] = vector->lanes[0];
    }
    vector->varies = true;
    return vector->lanes;
}

void vector_add(Vector *vector, uint32_t addend)
{
    if (addend != 0) {
        keep_low_bits(vector);
        EACH (lane, vector->lanes, vector->varies ? MAX_WAVE_SIZE : 1) {
            *lane += addend;
        }
    }
}

void vector_extract(Vector *vector, uint32_t shift, uint32_t width, bool is_signed)
{
    const uint32_t field = low_mask(width);
    if ((vector->known_bits >> shift & field) != field) {
        const bool is_uniform = vector->offset_bits == 32 && !vector->varies;
        vector->known = is_uniform ? vector->known : 0;
        vector->known_bits = is_signed ? 0 : ~field;
        vector->offset_bits = is_uniform ? 32 : 0;
        vector->lanes[0] = 0;
    } else {
        const uint32_t sign = is_signed ? field / 2 + 1 : 0;
        vector->known_bits = UINT32_MAX;
        vector->offset_bits = 0;
        EACH (lane, vector->lanes, vector->varies ? MAX_WAVE_SIZE : 1) {
            *lane = ((*lane >> shift & field) ^ sign) - sign;
        }
    }
    vector->origin = 0;
}

Scalar vector_pick(const Vector *vector, LaneSet lanes, Taint taint_of_choice)
{
    if ((lanes & ~vector->known) != 0) {
        return scalar_unknown(taint_join(vector->taint, taint_of_choice));
    }
    const uint32_t first = vector_lane(vector, lanes_first(lanes));
    uint32_t differences = 0;
    EACH_LANE (lane, vector->varies ? lanes : 0) {
        differences |= vector->lanes[lane] ^ first;
    }
    const uint32_t known = vector->known_bits & ~differences;
    const Taint taint = taint_join(vector->known_bits != UINT32_MAX ? vector->taint : 0,
                                   known != vector->known_bits ? taint_of_choice : 0);
    return (Scalar){{first & known, known, 0}, taint, vector->origin};
}

uint32_t vector_alignment(const Vector *vector, LaneSet lanes)
{
    uint32_t maybe_set = (lanes & ~vector->known) != 0 ? 1 : ~vector->known_bits | 1U << 31;
    EACH_LANE (lane, lanes & vector->known) {
        maybe_set |= vector_lane(vector, lane);
    }
    return maybe_set & -maybe_set;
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

uint32_t vector_parallel_bits(const Vector *one, const Vector *other, LaneSet lanes)
{
    const uint32_t most = MIN(vector_offset_bits(one), vector_offset_bits(other));
    if (most == 0 || lanes == 0 || (!one->varies && !other->varies)) {
        return most;
    }
    const uint32_t first = lanes_first(lanes);
    const uint32_t distance = vector_lane(other, first) - vector_lane(one, first);
    uint32_t differences = 0;
    EACH_LANE (lane, lanes) {
        differences |= vector_lane(other, lane) - vector_lane(one, lane) - distance;
    }
    return MIN(most, low_zeros(differences));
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
    const uint32_t bits = one->known_bits | low_mask(one->offset_bits);
    return held == 0 ||
           (one->known_bits == other->known_bits && one->offset_bits == other->offset_bits &&
            one->origin == other->origin && vector_same_lanes(one, other, held, bits) == held);
}
