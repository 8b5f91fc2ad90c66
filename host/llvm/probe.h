/* A probe is a tiny IR function that reads or writes the LDS, and what llc made of it. */
#ifndef DSBENCH_LLVM_PROBE_H
#define DSBENCH_LLVM_PROBE_H

#include "isa/listing.h"
#include "isa/sequence.h"

#include <stdio.h>

enum { PROBE_VECTOR = 0, WIDEST_PROBE_BITS = 256 };

typedef struct {
    AccessClass direction;
    uint32_t bits;
    uint32_t align;
    uint32_t scalar_bits; /* separate scalars of this width, or PROBE_VECTOR for one access */
    uint32_t distance;    /* a pair: two scalars, so many elements apart; 0 for adjacent ones */
} Probe;

typedef LIST(Probe) Probes;

/* The vector probe, and a run of each narrower scalar that divides the width. None for a width that
 * is not 16 bits or whole words. */
Probes probes_for(Arena *arena, AccessClass direction, uint32_t bits, uint32_t align);

/* Two aligned scalars from one base, which LLVM may merge: a pair near enough for a two-address
 * instruction, and one that needs the st64 form. None unless the scalars have 32 or 64 bits. */
Probes probes_for_pairs(Arena *arena, AccessClass direction, uint32_t bits, uint32_t align);

/* "vector", "i8" and so on, "i32-pair" or "i64-pair-st64". */
const char *probe_kind(Arena *arena, Probe probe);
const char *probe_name(Arena *arena, Probe probe);

/* LLVM 13 and 14 need typed pointers. */
void probe_write(FILE *out, Probe probe, bool typed_pointers);

/* Whether plain reads or writes move exactly the probe's bytes, once each. */
bool probe_is_moved_by(Probe probe, const Sequence *sequence);

/* Adds the sequences that follow from the probe's shape: one instruction for each scalar, and for a
 * pair also the merged form. */
void probe_add_sequences(Arena *arena, Probe probe, Sequences *sequences);

/* The footprint of the compiled function's DS instructions, at offsets from the probe's pointer.
 * NULL, with an error, unless they move exactly the probe's bytes. */
const Sequence *probe_read(Arena *arena, const Function *function, Probe probe, Error *error);

#endif
