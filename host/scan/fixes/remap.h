/* A new place for each byte of a buffer: a swizzle or a padding, and how to write it down. */
#ifndef DSBENCH_SCAN_FIXES_REMAP_H
#define DSBENCH_SCAN_FIXES_REMAP_H

#include "base/list.h"

/* CuTe's Swizzle<B,M,S>, on bytes: it XORs the B bits from bit M + S into those from bit M. With no
 * bits it moves nothing. */
typedef struct {
    uint32_t bits, base, shift;
} Swizzle;

static inline uint32_t swizzle_mask(Swizzle swizzle)
{
    return ((1U << swizzle.bits) - 1) << swizzle.base;
}

/* The bits that it flips in this offset. */
static inline uint32_t swizzle_flips(Swizzle swizzle, uint32_t offset)
{
    return offset >> swizzle.shift & swizzle_mask(swizzle);
}

/* The parts that it does not use are 0. */
typedef struct {
    Swizzle undone; /* the one that the buffer has now, if this replaces it */
    Swizzle swizzle;
    uint32_t row, pad; /* in bytes */
} Remap;

static inline uint32_t remap_offset(const Remap *remap, uint32_t offset)
{
    const uint32_t flips =
        swizzle_flips(remap->undone, offset) ^ swizzle_flips(remap->swizzle, offset);
    return (offset ^ flips) + (remap->pad > 0 ? offset / remap->row * remap->pad : 0);
}

/* The largest power of two whose aligned blocks stay whole and aligned. */
uint32_t remap_grain(const Remap *remap);

/* What a buffer of this size then takes. */
uint32_t remap_size(const Remap *remap, uint32_t bytes);

/* C that gives the new offset from `offset`, which counts from the buffer's first byte. */
const char *remap_expression(Arena *arena, const Remap *remap);

/* The layout as Triton's IR and as Gluon write it. */
typedef struct {
    const char *attribute, *gluon; /* both empty if Triton has no such layout */
} TritonLayout;

/* For a tile with rows of `row` bytes, and with no layout but what the remap replaces. */
TritonLayout remap_triton(Arena *arena, const Remap *remap, uint32_t row, uint32_t element_bytes);

#endif
