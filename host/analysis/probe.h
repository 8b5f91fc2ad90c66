/* A probe is a tiny IR function with one LDS access, and what llc made of it. */
#ifndef DSBENCH_ANALYSIS_PROBE_H
#define DSBENCH_ANALYSIS_PROBE_H

#include "isa/listing.h"
#include "isa/sequence.h"

#include <stdio.h>

enum { PROBE_VECTOR = 0, WIDEST_PROBE_BITS = 256 };

typedef struct {
    Direction direction;
    uint32_t bits;
    uint32_t align;
    uint32_t scalar_bits; /* a run of adjacent scalars of this width, or PROBE_VECTOR */
} Probe;

typedef LIST(Probe) Probes;

/* The vector probe, and a run of each narrower scalar that divides the width. None for a width that
 * is not 16 bits or whole words. */
Probes probes_for(Arena *arena, Direction direction, uint32_t bits, uint32_t align);

/* "vector", or "i8" and so on. */
const char *probe_kind(Arena *arena, Probe probe);
const char *probe_name(Arena *arena, Probe probe);

/* LLVM 13 and 14 need typed pointers. */
void probe_write(FILE *out, Probe probe, bool typed_pointers);

/* The DS instructions of the compiled function, at offsets from the probe's pointer. NULL, with an
 * error, unless they move exactly the probe's bytes. */
const Sequence *probe_read(Arena *arena, const Function *function, Probe probe, Error *error);

#endif
