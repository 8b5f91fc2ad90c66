/* What the addresses of a buffer tell of the array that its author declared. These are guesses.
 * They choose which fixes are tried and how they are worded, and never whether one is safe. */
#ifndef DSBENCH_SCAN_FIXES_TILE_H
#define DSBENCH_SCAN_FIXES_TILE_H

#include "scan/fixes/buffers.h"
#include "scan/fixes/remap.h"

typedef struct {
    uint32_t row; /* in bytes; 0 if the addresses show none */
    uint32_t element_bytes;
    Swizzle swizzle; /* that it has already */
    bool is_plain;   /* but for that swizzle; if not, it may have some other */
} Tile;

/* `element_bytes` is the workload's. `strides` gets the distances that may be a row or some rows,
 * the likeliest first. */
Tile tile_guess(Arena *arena, const Buffer *buffer, uint32_t element_bytes, Numbers *strides);

#endif
