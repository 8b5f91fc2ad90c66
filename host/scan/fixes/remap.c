#include "scan/fixes/remap.h"

#include "gpu/isa/sequence.h"

uint32_t remap_grain(const Remap *remap)
{
    const uint32_t bits = remap->row | remap->pad | swizzle_mask(remap->undone) |
                          swizzle_mask(remap->swizzle) | UINT32_C(1) << 31;
    return bits & -bits;
}

/* A swizzle moves a byte only within its block, so the last block holds the highest. */
uint32_t remap_size(const Remap *remap, uint32_t bytes)
{
    const uint32_t masks = swizzle_mask(remap->undone) | swizzle_mask(remap->swizzle);
    const uint32_t block = power_of_two_at_least(masks + 1);
    uint32_t size = bytes;
    for (uint32_t offset = (bytes - 1) / block * block; offset < bytes; offset++) {
        const uint32_t moved = remap_offset(remap, offset);
        size = MAX(size, moved + 1);
    }
    return size;
}

static const char *flips_text(Arena *arena, Swizzle swizzle)
{
    return swizzle.bits == 0 ? ""
                             : arena_printf(arena, " ^ ((offset >> %u) & 0x%x)", swizzle.shift,
                                            swizzle_mask(swizzle));
}

const char *remap_expression(Arena *arena, const Remap *remap)
{
    const char *swizzled = arena_printf(arena, "offset%s%s", flips_text(arena, remap->undone),
                                        flips_text(arena, remap->swizzle));
    if (remap->pad == 0) {
        return swizzled;
    }
    return arena_printf(arena, "%s + offset / %u * %u",
                        remap->undone.bits > 0 ? arena_printf(arena, "(%s)", swizzled) : swizzled,
                        remap->row, remap->pad);
}

static bool is_power_of_two(uint32_t number)
{
    return number > 0 && (number & (number - 1)) == 0;
}

/* Triton XORs the number of a column of `vec` elements with row / perPhase % maxPhase. It pads by
 * powers of two only. */
TritonLayout remap_triton(Arena *arena, const Remap *remap, uint32_t row, uint32_t element_bytes)
{
    const TritonLayout none = {"", ""};
    if (!is_power_of_two(row) || remap_grain(remap) < element_bytes) {
        return none;
    }
    if (remap->pad > 0) {
        const uint32_t interval = remap->row / element_bytes;
        const uint32_t pad = remap->pad / element_bytes;
        if (!is_power_of_two(interval) || !is_power_of_two(pad)) {
            return none;
        }
        return (TritonLayout){
            arena_printf(arena, "padded_shared<[%u:+%u]>", interval, pad),
            arena_printf(arena, "PaddedSharedLayout.with_identity_for([[%u, %u]], shape, order)",
                         interval, pad)};
    }
    const Swizzle swizzle = remap->swizzle;
    const uint32_t vec = (1U << swizzle.base) / element_bytes;
    const uint32_t per_phase = (1U << (swizzle.base + swizzle.shift)) / row;
    const uint32_t max_phase = 1U << swizzle.bits;
    if (per_phase == 0 || max_phase << swizzle.base > row) {
        return none;
    }
    return (TritonLayout){
        arena_printf(arena, "swizzled_shared<{vec = %u, perPhase = %u, maxPhase = %u}>", vec,
                     per_phase, max_phase),
        arena_printf(arena, "SwizzledSharedLayout(%u, %u, %u, order)", vec, per_phase, max_phase)};
}
