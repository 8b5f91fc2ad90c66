/* The abstract values of registers: what is known of each, and why the rest is not.
 *
 * A scalar has known bits. A vector has them for a set of its lanes, and may also know the lanes'
 * offsets from a uniform base: an unknown that is the same in every lane. */
#ifndef DSBENCH_GPU_INTERPRETER_VALUE_H
#define DSBENCH_GPU_INTERPRETER_VALUE_H

#include "gpu/interpreter/formula.h"
#include "gpu/interpreter/taint.h"
#include "gpu/isa/lanes.h"

/* A name that the interpreter's user gives to an unknown value, or 0. A value keeps it where it is
 * stored, read, or merged with another of that name. No result of an instruction has one. */
typedef uint8_t Origin;

typedef struct {
    Bits bits;
    Taint taint;
    Origin origin;
} Scalar;

static inline Scalar scalar_known(uint32_t value)
{
    return (Scalar){bits_known(value), .taint = 0};
}

static inline Scalar scalar_unknown(Taint taint)
{
    return (Scalar){{0, 0, 0}, .taint = taint};
}

static inline bool scalar_is_known(Scalar scalar)
{
    return scalar.bits.known == UINT32_MAX;
}

/* Whether any bit of the words is set, as 0 or 1. */
Scalar scalars_are_nonzero(const Scalar *words, uint32_t count);

/* Only this folder touches the fields. Each lane in `known` has:
 * - the `known_bits` of its place in `lanes`;
 * - in its low `offset_bits`, that place's value plus the uniform base;
 * - the `origin`. */
typedef struct {
    LaneSet known;
    uint32_t known_bits;
    Taint taint;
    /* In a register, other lanes may have other known bits, as when one half was written while they
     * were on. wave_read() settles that. */
    LaneSet partly_known;
    uint32_t partly_known_bits;
    uint8_t offset_bits; /* 0 if all bits are known */
    Origin origin;
    bool varies; /* if not, lanes[0] stands for every lane */
    /* In a register that was written under an unknown EXEC: for each 32 lanes, the mask of those
     * that hold what `lanes` says. wave_read() settles it. */
    bool is_guarded;
    Bits guard[2];
    uint32_t lanes[MAX_WAVE_SIZE];
} Vector;

/* Offsets in fewer bits tell no bank, and are not worth keeping. */
enum { FEWEST_OFFSET_BITS = 7 };

/* The same in every lane, known or not. */
static inline void vector_set_scalar(Vector *vector, Scalar scalar)
{
    vector->known = UINT64_MAX;
    vector->known_bits = scalar.bits.known;
    vector->taint = scalar.taint;
    vector->partly_known = 0;
    vector->offset_bits = scalar_is_known(scalar) ? 0 : 32;
    vector->origin = scalar.origin;
    vector->is_guarded = false;
    vector->varies = false;
    vector->lanes[0] = scalar.bits.value;
}

static inline void vector_set_uniform(Vector *vector, uint32_t value)
{
    vector_set_scalar(vector, scalar_known(value));
}

/* Each lane may hold anything. */
static inline void vector_set_unknown(Vector *vector, Taint taint)
{
    vector_set_scalar(vector, scalar_unknown(taint));
    vector->known = 0;
    vector->offset_bits = 0;
}

/* Likewise, but for its origin. */
void vector_set_origin(Vector *vector, Origin origin, Taint taint);

/* Returns the lanes' values, for the caller to fill in. `taint` is for those that are not known. */
uint32_t *vector_set_varying(Vector *vector, LaneSet known, Taint taint);

/* Lane L is `base` + L * `stride`. */
void vector_set_ramp(Vector *vector, Scalar base, uint32_t stride);

/* Gives each lane a value of its own, and returns them. */
uint32_t *vector_spread(Vector *vector);

/* Faster than assignment, since it leaves out lanes that mean nothing. */
void vector_copy(Vector *to, const Vector *from);

void vector_add(Vector *vector, uint32_t addend);

/* Keeps `width` bits from bit `shift` up, as a number. */
void vector_extract(Vector *vector, uint32_t shift, uint32_t width, bool is_signed);

/* The value of one of these lanes, with no telling which: known only if they all agree. */
Scalar vector_pick(const Vector *vector, LaneSet lanes, Taint taint_of_choice);

/* Whether the same is known of both. Taints do not count. */
bool vector_equal(const Vector *one, const Vector *other, uint32_t wave_size);

/* The lanes, among these, in which the two hold the same in these bits, known or not. */
LaneSet vector_same_lanes(const Vector *one, const Vector *other, LaneSet lanes, uint32_t bits);

/* How many low bits of `other` - `one` are the same in all these lanes, by their offsets. */
uint32_t vector_parallel_bits(const Vector *one, const Vector *other, LaneSet lanes);

/* The lane's value, or its offset from the uniform base. */
static inline uint32_t vector_lane(const Vector *vector, uint32_t lane)
{
    return vector->lanes[vector->varies ? lane : 0];
}

/* The lanes of which something is known, or may be once the guard is settled. */
LaneSet vector_held_lanes(const Vector *vector);

/* The lanes of which every bit is known. */
static inline LaneSet vector_known_lanes(const Vector *vector)
{
    return vector->known_bits == UINT32_MAX ? vector->known : 0;
}

/* The lanes whose offsets from the uniform base are known, and in how many low bits. */
static inline LaneSet vector_offset_lanes(const Vector *vector)
{
    return vector->offset_bits != 0 ? vector->known : 0;
}

static inline uint32_t vector_offset_bits(const Vector *vector)
{
    return vector->known_bits == UINT32_MAX ? 32 : vector->offset_bits;
}

static inline uint32_t vector_known_bits(const Vector *vector)
{
    return vector->known_bits;
}

/* The power of two that the uniform base is a multiple of; 0 if every bit is known. */
static inline uint32_t vector_base_alignment(const Vector *vector)
{
    return ~vector->known_bits & (vector->known_bits + 1);
}

/* The largest power of two, up to 2^31, that each of these lanes is proven to be a multiple of. */
uint32_t vector_alignment(const Vector *vector, LaneSet lanes);

/* 0 unless all these lanes have it. */
static inline Origin vector_origin(const Vector *vector, LaneSet lanes)
{
    return (lanes & ~vector->known) == 0 ? vector->origin : 0;
}

static inline Taint vector_taint(const Vector *vector)
{
    return vector->taint;
}

/* 32 for 0. */
static inline uint32_t low_zeros(uint32_t word)
{
    return (uint32_t)__builtin_ctzll(word | UINT64_C(1) << 32);
}

/* A word with so many of its low bits set. */
static inline uint32_t low_mask(uint32_t count)
{
    return count < 32 ? (1U << count) - 1 : UINT32_MAX;
}

#endif
