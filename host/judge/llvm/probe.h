/* A probe is a tiny IR function that reads or writes the LDS, and what llc made of it. */
#ifndef DSBENCH_JUDGE_LLVM_PROBE_H
#define DSBENCH_JUDGE_LLVM_PROBE_H

#include "gpu/isa/listing.h"
#include "gpu/isa/sequence.h"

#include <stdio.h>

/* In place of a width of scalars: one access of the whole width, or the loop that copies a length
 * which is not known, between the LDS and global memory. */
enum { PROBE_VECTOR = 0, PROBE_MEMCPY = INT32_MAX };

enum { WIDEST_PROBE_BITS = 256 };

typedef struct {
    AccessClass direction;
    uint32_t bits;
    uint32_t align;
    uint32_t scalar_bits; /* separate scalars of this width, or PROBE_VECTOR or PROBE_MEMCPY */
    uint32_t distance;    /* a pair: two scalars, so many elements apart; 0 for adjacent ones */
} Probe;

typedef LIST(Probe) Probes;

bool probe_has_scalars(Probe probe);

/* The vector probe, a run of each narrower scalar that divides the width, and for 128 bits a
 * memcpy. None for a width that is not 16 bits or whole words. */
Probes probes_for(Arena *arena, AccessClass direction, uint32_t bits, uint32_t align);

/* Two aligned scalars from one base, which LLVM may merge: a pair near enough for a two-address
 * instruction, and one that needs the st64 form. None unless the scalars have 32 or 64 bits. */
Probes probes_for_pairs(Arena *arena, AccessClass direction, uint32_t bits, uint32_t align);

/* "vector", "memcpy", "i8" and so on, "i32-pair" or "i64-pair-st64". */
const char *probe_kind(Arena *arena, Probe probe);
const char *probe_name(Arena *arena, Probe probe);

/* A module with a function for each. LLVM 13 and 14 need typed pointers. */
void probes_write(FILE *out, const Probes *probes, bool typed_pointers);

/* Whether plain reads or writes move exactly the probe's bytes, once each. */
bool probe_is_moved_by(Probe probe, const Sequence *sequence);

/* A read may fetch more than it needs if its alignment keeps that within one block, as 96 bits
 * aligned by 16 may take 128. The width of that one instruction, or 0 if there is none. */
uint32_t probe_widened_bits(Probe probe);

/* Whether a compiler may emit the sequence: it moves the probe's bytes, or is that wider read. */
bool probe_allows(Probe probe, const Sequence *sequence);

/* Adds the sequences that follow from the probe's shape: one instruction for each scalar, and for a
 * pair also the merged form. */
void probe_add_sequences(Arena *arena, Probe probe, Sequences *sequences);

/* The footprint of the compiled function's DS instructions, at offsets from the probe's pointer.
 * For a memcpy, those that copy its first 16 bytes. NULL, with an error, unless the probe allows
 * them. */
const Sequence *probe_read(Arena *arena, const Function *function, Probe probe, Error *error);

#endif
