/* The sorted addresses of a visit are taken apart into nested runs. With rows of 304 bytes,
 *
 *     0, 16, 304, 320, 608, 624
 *
 * has a stride of 16, whose runs start 304 apart. A stride that only goes along a row is set aside,
 * and the row is the one that divides the most of the rest. */
#include "scan/fixes/tile.h"

#include <string.h>

enum {
    SAMPLED_STREAMS = 64,
    SAMPLED_VISITS = 4, /* of each */
    SHORTEST_ROW = 32,
    /* A power of two under this, that takes fewer steps than that, is taken to go along a row. */
    LONGEST_COLUMN_STEP = 128,
    FEWEST_SHORT_ROWS = 16,
    LARGEST_SWIZZLED_BLOCK = 1024
};

/* One visit, as offsets in the buffer. */
typedef struct {
    uint32_t offsets[MAX_WAVE_SIZE];
    LaneSet lanes;
    const AddressStream *stream;
    bool is_first; /* of its stream's */
} Sample;

typedef LIST(Sample) Samples;

static void sample_stream(Arena *arena, const Buffer *buffer, const AddressStream *stream,
                          Samples *samples)
{
    const Visits *visits = &stream->traffic->visits;
    for (size_t index = 0; index < visits->count;
         index += DIVIDE_UP(visits->count, SAMPLED_VISITS)) {
        Sample sample = {.stream = stream, .is_first = index == 0};
        sample.lanes = stream_lanes(stream, &visits->items[index], sample.offsets);
        EACH_LANE (lane, sample.lanes) {
            sample.offsets[lane] -= buffer->start;
        }
        LIST_PUSH(arena, samples, sample);
    }
}

static Samples take_samples(Arena *arena, const Buffer *buffer)
{
    Samples samples = {0};
    /* Odd, so that it does not meet only the first addresses of pairs. */
    const size_t step = buffer->streams.count / SAMPLED_STREAMS | 1;
    for (size_t index = 0; index < buffer->streams.count; index++) {
        const AddressStream *stream = &buffer->streams.items[index];
        const bool turns = index > 0 && stream[-1].traffic->instruction->operation !=
                                            stream->traffic->instruction->operation;
        if (index % step == 0 ||
            (turns && samples.count < 2 * (size_t)SAMPLED_STREAMS * SAMPLED_VISITS)) {
            sample_stream(arena, buffer, stream, &samples);
        }
    }
    return samples;
}

/* ---- The swizzle that it has ---- */

static uint32_t plain_offset(const Sample *sample, Swizzle swizzle, uint32_t lane)
{
    return sample->offsets[lane] ^ swizzle_flips(swizzle, sample->offsets[lane]);
}

static uint32_t past_lane_0(const Sample *sample, Swizzle swizzle, uint32_t lane)
{
    return plain_offset(sample, swizzle, lane) - plain_offset(sample, swizzle, 0);
}

/* In a plain tile, each bit of the lane's number adds its own amount to the address, and the same
 * amount on every visit. */
static bool is_plain_without(const Samples *samples, Swizzle swizzle)
{
    LIST_EACH (sample, samples) {
        const bool repeats = !sample->is_first && sample[-1].lanes == sample->lanes;
        EACH_LANE (lane, (sample->lanes & 1) != 0 ? sample->lanes : 0) {
            const uint32_t low = lane & -lane;
            const LaneSet parts = UINT64_C(1) << low | UINT64_C(1) << (lane - low);
            const uint32_t distance = past_lane_0(sample, swizzle, lane);
            if ((repeats && distance != past_lane_0(sample - 1, swizzle, lane)) ||
                ((sample->lanes & parts) == parts &&
                 distance != past_lane_0(sample, swizzle, low) +
                                 past_lane_0(sample, swizzle, lane - low))) {
                return false;
            }
        }
    }
    return true;
}

/* The one with the fewest bits. */
static bool find_swizzle(const Samples *samples, uint32_t bytes, Swizzle *swizzle)
{
    *swizzle = (Swizzle){0};
    if (is_plain_without(samples, *swizzle)) {
        return true;
    }
    for (uint32_t bits = 1; BANK_BYTES << bits <= LARGEST_SWIZZLED_BLOCK; bits++) {
        for (uint32_t base = 2; 1U << (base + bits) <= LARGEST_SWIZZLED_BLOCK; base++) {
            for (uint32_t shift = bits; (bytes - 1) >> (base + shift + bits - 1) != 0; shift++) {
                if (is_plain_without(samples, (Swizzle){bits, base, shift})) {
                    *swizzle = (Swizzle){bits, base, shift};
                    return true;
                }
            }
        }
    }
    return false;
}

/* ---- Its rows ---- */

/* Of sorted numbers, the smaller if two are as common; 0 if there is none. */
static uint32_t commonest_gap(const uint32_t *sorted, size_t count)
{
    uint32_t commonest = 0;
    size_t most = 0;
    for (size_t index = 1; index < count; index++) {
        const uint32_t gap = sorted[index] - sorted[index - 1];
        size_t times = 0;
        for (size_t other = 1; other < count; other++) {
            times += sorted[other] - sorted[other - 1] == gap;
        }
        if (times > most || (times == most && gap < commonest)) {
            most = times;
            commonest = gap;
        }
    }
    return commonest;
}

/* Keeps the first of each run of numbers that are `stride` apart, and returns how many are left. */
static size_t keep_run_starts(uint32_t *sorted, size_t count, uint32_t stride)
{
    size_t kept = 0;
    for (uint32_t index = 0, previous = 0; index < count; index++) {
        const bool starts = index == 0 || sorted[index] - previous != stride;
        previous = sorted[index];
        sorted[kept] = previous;
        kept += starts;
    }
    return kept;
}

static void add_strides(Arena *arena, const Sample *sample, Swizzle swizzle, Numbers *strides)
{
    uint32_t sorted[MAX_WAVE_SIZE];
    size_t count = 0;
    EACH_LANE (lane, sample->lanes) {
        sorted[count++] = plain_offset(sample, swizzle, lane);
    }
    list_sort(sorted, count, sizeof *sorted, numbers_ascending);
    count = keep_run_starts(sorted, count, 0);
    while (count > 1) {
        const uint32_t stride = commonest_gap(sorted, count);
        const size_t runs = keep_run_starts(sorted, count, stride);
        const bool is_short = stride < LONGEST_COLUMN_STEP && (stride & (stride - 1)) == 0;
        if (stride > sample->stream->bytes &&
            (!is_short || (stride >= SHORTEST_ROW && count / runs >= FEWEST_SHORT_ROWS))) {
            LIST_PUSH(arena, strides, stride);
        }
        count = runs;
    }
}

/* The stride that divides the most, or the shortest of several. It is taken out of the list. */
static uint32_t take_likeliest(Numbers *strides)
{
    uint32_t likeliest = 0;
    size_t most = 0;
    LIST_EACH (row, strides) {
        size_t multiples = 0;
        LIST_EACH (stride, strides) {
            multiples += *stride % *row == 0;
        }
        if (multiples > most || (multiples == most && *row < likeliest)) {
            most = multiples;
            likeliest = *row;
        }
    }
    const Numbers all = *strides;
    strides->count = 0;
    LIST_EACH (stride, &all) {
        strides->items[strides->count] = *stride;
        strides->count += *stride != likeliest;
    }
    return likeliest;
}

/* Wide accesses say nothing of it, and most tiles that have only those hold 16-bit floats. */
static uint32_t guess_element_bytes(const Buffer *buffer, uint32_t of_matrices)
{
    uint32_t narrowest = of_matrices > 0 ? of_matrices : UINT32_MAX;
    LIST_EACH (stream, &buffer->streams) {
        const uint32_t bits = stream->traffic->instruction->operation->element_bits;
        narrowest = MIN(narrowest, bits > 0 ? DIVIDE_UP(bits, 8) : stream->bytes);
    }
    return narrowest <= BANK_BYTES ? narrowest : 2;
}

Tile tile_guess(Arena *arena, const Buffer *buffer, uint32_t element_bytes, Numbers *strides)
{
    SCRATCH_ARENA(scratch);
    const Samples samples = take_samples(&scratch, buffer);
    Tile tile = {.element_bytes = guess_element_bytes(buffer, element_bytes)};
    tile.is_plain = find_swizzle(&samples, buffer->end - buffer->start, &tile.swizzle);
    Numbers seen = {0};
    LIST_EACH (sample, &samples) {
        if (sample->is_first) {
            add_strides(&scratch, sample, tile.swizzle, &seen);
        }
    }
    while (seen.count > 0) {
        LIST_PUSH(arena, strides, take_likeliest(&seen));
    }
    tile.row = strides->count > 0 ? strides->items[0] : 0;
    return tile;
}
