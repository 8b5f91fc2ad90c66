/* Each address of each instruction spans some bytes, and needs them for some *phases*, which are
 * the times between barriers (liveness.c). Two that overlap in both bytes and phases are of one
 * buffer, as live ranges that interfere are in a register allocator. So are two that overlap in
 * bytes while one access at unknown addresses may use both. These two rules make it safe to lay
 * each buffer out anew. Neighbours that are written alike and read alike are then joined too, since
 * an unrolled loop makes such pieces of one array, and an author can only change them together. */
#include "scan/fixes/buffers.h"

#include "base/text.h"
#include "scan/fixes/liveness.h"

#include <string.h>

typedef struct {
    Arena *arena;
    const Workload *workload;
    Phases phases;
    LIST(UnknownAccess) unknowns;
    /* The largest of theirs. Spans are rounded to it, so that no such access straddles two. */
    uint32_t grain;
    Buffers buffers;
} BufferSearch;

LaneSet stream_lanes(const AddressStream *stream, const Visit *visit, uint32_t *addresses)
{
    const uint32_t offset = stream->traffic->instruction->offsets[stream->slot];
    const uint32_t reach = stream->end - stream->bytes - stream->start;
    LaneSet inside = 0;
    EACH_LANE (lane, visit->active) {
        addresses[lane] = visit->addresses[lane] + offset;
        inside |= (LaneSet)(addresses[lane] - stream->start <= reach) << lane;
    }
    return inside;
}

/* Shrinks the span to the lanes that lie before `end`. False if none does. */
static bool clip_stream(AddressStream *stream, uint32_t end)
{
    if (end < stream->bytes) {
        return false;
    }
    const AddressStream whole = {stream->traffic, stream->slot, stream->bytes, .end = end};
    stream->start = UINT32_MAX;
    stream->end = 0;
    LIST_EACH (visit, &stream->traffic->visits) {
        uint32_t addresses[MAX_WAVE_SIZE];
        const LaneSet inside = stream_lanes(&whole, visit, addresses);
        stream->overruns |= inside != visit->active;
        EACH_LANE (lane, inside) {
            stream->start = MIN(stream->start, addresses[lane]);
            stream->end = MAX(stream->end, addresses[lane] + stream->bytes);
        }
    }
    return stream->end > 0;
}

static bool have_same_phases(const BufferSearch *search, const Traffic *one, const Traffic *other)
{
    const Phases *phases = &search->phases;
    return memcmp(phases->of_segment[one->segment], phases->of_segment[other->segment],
                  phases->words * sizeof(uint64_t)) == 0;
}

static bool reads(const Traffic *traffic)
{
    return traffic->instruction == NULL || traffic->instruction->direction != ACCESS_WRITE;
}

/* ---- Accesses at unknown addresses ---- */

static bool has_own_addresses(const Traffic *traffic)
{
    return traffic->instruction != NULL && operation_takes_address(traffic->instruction->operation);
}

static void add_unknown(BufferSearch *search, const Traffic *traffic, uint32_t align)
{
    UnknownAccess unknown = {.traffic = traffic};
    if (has_own_addresses(traffic) && traffic->placement == LANES_ADDRESSED) {
        const uint32_t bytes = MAX(traffic->instruction->bytes, traffic->access_bytes);
        const uint32_t size = power_of_two_at_least(bytes);
        /* The hardware does no misaligned atomic. */
        unknown.grain =
            align >= size || traffic->instruction->direction == ACCESS_ATOMIC ? size : 0;
    }
    LIST_EACH (earlier, &search->unknowns) {
        if (have_same_phases(search, earlier->traffic, traffic) &&
            reads(earlier->traffic) == reads(traffic)) {
            unknown.phases = earlier->phases;
            break;
        }
    }
    if (unknown.phases == NULL) {
        SCRATCH_ARENA(scratch);
        const size_t words = bitmap_words(workload_lds_end(search->workload));
        Bitmap all = memset(NEW(&scratch, uint64_t, words), UINT8_MAX, words * sizeof *all);
        unknown.phases = phases_live(search->arena, &search->phases, traffic->segment,
                                     reads(traffic) ? all : NULL);
    }
    search->grain = MAX(search->grain, unknown.grain);
    LIST_PUSH(search->arena, &search->unknowns, unknown);
}

static uint32_t known_alignment(const Traffic *traffic)
{
    uint32_t bits = traffic->unknown_align | UINT32_C(1) << 31;
    LIST_EACH (visit, &traffic->visits) {
        EACH_LANE (lane, visit->active) {
            bits |= bank_address(traffic->instruction, 0, visit->addresses, lane);
        }
    }
    return bits & -bits;
}

/* ---- Joining ---- */

static void add_buffer(BufferSearch *search, AddressStream stream)
{
    Buffer buffer = {.start = stream.start, .end = stream.end};
    LIST_PUSH(search->arena, &buffer.streams, stream);
    LIST_PUSH(search->arena, &search->buffers, buffer);
}

static void add_traffic(BufferSearch *search, const Traffic *traffic)
{
    if (!has_own_addresses(traffic)) {
        add_unknown(search, traffic, 0);
        return;
    }
    bool overruns = false;
    for (size_t slot = 0; slot < instruction_addresses(traffic->instruction); slot++) {
        AddressStream stream = {traffic, slot, .bytes = traffic->instruction->bytes};
        stream.bytes =
            slot == 0 && traffic->access_bytes > 0 ? traffic->access_bytes : stream.bytes;
        if (clip_stream(&stream, workload_lds_end(search->workload))) {
            add_buffer(search, stream);
        }
        overruns |= stream.overruns;
    }
    if (overruns || traffic->unknown_align > 0) {
        add_unknown(search, traffic, known_alignment(traffic));
    }
}

static int by_start(const void *left_item, const void *right_item)
{
    const Buffer *left = left_item;
    const Buffer *right = right_item;
    return FIRST_ORDER(ORDER(left->start, right->start), ORDER(left->end, right->end),
                       ORDER(left->streams.items->traffic, right->streams.items->traffic),
                       ORDER(left->streams.items->slot, right->streams.items->slot));
}

static uint32_t size_of(const Buffer *buffer)
{
    return buffer->end - buffer->start;
}

static bool overlap(const Buffer *left, const Buffer *right)
{
    return left->start < right->end && right->start < left->end;
}

static bool meet_in_time(const BufferSearch *search, const uint64_t *left, const uint64_t *right)
{
    return bitmaps_meet(left, right, search->phases.words);
}

typedef bool JoinRule(const BufferSearch *search, const Buffer *first, const Buffer *later);

static void join(BufferSearch *search, Buffer *into, Buffer *other)
{
    into->end = MAX(into->end, other->end);
    LIST_EACH (shape, &other->shapes) {
        numbers_add(search->arena, &into->shapes, *shape);
    }
    LIST_EACH (stream, &other->streams) {
        LIST_PUSH(search->arena, &into->streams, *stream);
    }
    if (into->phases != NULL) {
        bitmap_unite(into->phases, other->phases, search->phases.words);
    }
    other->streams.count = 0;
}

/* Until the rule holds for no pair. It is only asked of those that are near: the gap between them
 * is less than the first one's size. */
static void join_all(BufferSearch *search, JoinRule *rule)
{
    Buffers *buffers = &search->buffers;
    for (size_t before = 0; before != buffers->count;) {
        before = buffers->count;
        LIST_SORT(buffers, by_start);
        const Buffer *end = buffers->items + before;
        LIST_EACH (first, buffers) {
            for (Buffer *later = first + 1; later != end && first->streams.count > 0 &&
                                            later->start - first->start < 2 * size_of(first);
                 later++) {
                if (later->streams.count > 0 && rule(search, first, later)) {
                    join(search, first, later);
                }
            }
        }
        buffers->count = 0;
        EACH (buffer, buffers->items, before) {
            buffers->items[buffers->count] = *buffer;
            buffers->count += buffer->streams.count > 0;
        }
    }
}

static bool overlap_in_same_phases(const BufferSearch *search, const Buffer *first,
                                   const Buffer *later)
{
    return overlap(first, later) &&
           have_same_phases(search, first->streams.items->traffic, later->streams.items->traffic);
}

/* An unknown access that may use both could not tell which layout the bytes have. */
static bool interfere(const BufferSearch *search, const Buffer *first, const Buffer *later)
{
    if (!overlap(first, later)) {
        return false;
    }
    LIST_EACH (unknown, &search->unknowns) {
        if (meet_in_time(search, unknown->phases, first->phases) &&
            meet_in_time(search, unknown->phases, later->phases)) {
            return true;
        }
    }
    return meet_in_time(search, first->phases, later->phases);
}

static bool is_written_and_read(const Buffer *buffer)
{
    bool is_read = false;
    bool is_written = false;
    LIST_EACH (stream, &buffer->streams) {
        is_read |= !stream->overruns && reads(stream->traffic);
        is_written |= !stream->overruns && stream->traffic->instruction->direction != ACCESS_READ;
    }
    return is_read && is_written;
}

/* The other may have more kinds of access, as when only a part of a tile is read again. */
static bool is_used_like(const Buffer *buffer, const Buffer *other)
{
    LIST_EACH (shape, &buffer->shapes) {
        if (!numbers_hold(&other->shapes, *shape)) {
            return false;
        }
    }
    return buffer->shapes.count == other->shapes.count || is_written_and_read(buffer);
}

static bool are_like_neighbours(const BufferSearch *search, const Buffer *first,
                                const Buffer *later)
{
    if (later->start >= first->end + size_of(later) ||
        !(is_used_like(first, later) || is_used_like(later, first))) {
        return false;
    }
    LIST_EACH (between, &search->buffers) {
        if (between->start >= first->end && between->end <= later->start) {
            return false;
        }
    }
    return true;
}

/* These two rules include interference, since a buffer that grows may meet others. */
static bool are_pieces_of_a_tile(const BufferSearch *search, const Buffer *first,
                                 const Buffer *later)
{
    return interfere(search, first, later) || (meet_in_time(search, first->phases, later->phases) &&
                                               are_like_neighbours(search, first, later));
}

static bool are_pipeline_stages(const BufferSearch *search, const Buffer *first,
                                const Buffer *later)
{
    return interfere(search, first, later) ||
           (size_of(first) == size_of(later) && first->shapes.count == later->shapes.count &&
            are_like_neighbours(search, first, later));
}

static void find_phases(BufferSearch *search, Buffer *buffer)
{
    SCRATCH_ARENA(scratch);
    Bitmap read = NULL;
    LIST_EACH (stream, &buffer->streams) {
        if (!reads(stream->traffic) || search->workload->segments.count == 0) {
            continue;
        }
        const size_t words = bitmap_words(workload_lds_end(search->workload));
        read = read != NULL ? read : NEW(&scratch, uint64_t, words);
        LIST_EACH (visit, &stream->traffic->visits) {
            uint32_t addresses[MAX_WAVE_SIZE];
            EACH_LANE (lane, stream_lanes(stream, visit, addresses)) {
                bitmap_add(read, addresses[lane], stream->bytes);
            }
        }
    }
    buffer->phases =
        phases_live(search->arena, &search->phases, buffer->streams.items->traffic->segment, read);
}

/* A hash of the kind of access and of how its first addresses lie, wherever they start. */
static uint32_t shape_of(const AddressStream *stream)
{
    uint32_t addresses[MAX_WAVE_SIZE];
    uint32_t facts[MAX_WAVE_SIZE + 1] = {stream->traffic->instruction->direction << 8 |
                                         stream->bytes};
    size_t count = 1;
    EACH_LANE (lane, stream_lanes(stream, stream->traffic->visits.items, addresses)) {
        facts[count++] = addresses[lane];
    }
    list_sort(facts + 1, count - 1, sizeof *facts, numbers_ascending);
    for (size_t index = count - 1; index > 0; index--) {
        facts[index] -= facts[1];
    }
    return (uint32_t)text_hash(facts, count * sizeof *facts);
}

/* ---- Clipping streams that run out of bounds ---- */

/* In `if (tid < rows) sum += s[tid * 32]`, lanes that may be on run through the arrays after `s`
 * and off the end of the LDS. Such a stream is ended at the next array that is complete without it.
 * It still counts as an unknown access there, so this is a guess that costs no safety. */
static void clip_overruns(BufferSearch *search)
{
    const Buffers all = search->buffers;
    search->buffers = (Buffers){0};
    LIST_EACH (buffer, &all) {
        if (!buffer->streams.items->overruns) {
            add_buffer(search, *buffer->streams.items);
        }
    }
    if (search->buffers.count == all.count) {
        return;
    }
    LIST_EACH (buffer, &search->buffers) {
        buffer->phases = NEW(search->arena, uint64_t, search->phases.words);
        bitmap_add(buffer->phases, 0, 1);
    }
    join_all(search, interfere);
    LIST_EACH (buffer, &all) {
        AddressStream *stream = buffer->streams.items;
        LIST_EACH (next, &search->buffers) {
            if (stream->overruns && next->start >= stream->start + stream->bytes &&
                next->start < stream->end && is_written_and_read(next)) {
                clip_stream(stream, next->start);
            }
        }
        buffer->end = stream->end;
    }
    search->buffers = all;
}

/* ---- The result ---- */

static void note_neighbours(BufferSearch *search, Buffer *buffer)
{
    buffer->is_last = true;
    LIST_EACH (other, &search->buffers) {
        buffer->shares_bytes |= other != buffer && overlap(buffer, other);
        buffer->is_last &= other->start < buffer->end;
    }
    LIST_EACH (unknown, &search->unknowns) {
        if (meet_in_time(search, unknown->phases, buffer->phases)) {
            LIST_PUSH(search->arena, &buffer->unknowns, *unknown);
        }
    }
}

Buffers buffers_find(Arena *arena, const Workload *workload)
{
    BufferSearch search = {arena, workload, phases_find(arena, workload), .grain = 1};
    LIST_EACH (traffic, &workload->traffics) {
        if (traffic->instruction == NULL || traffic->instruction->direction != ACCESS_CROSSLANE) {
            add_traffic(&search, traffic);
        }
    }
    clip_overruns(&search);
    LIST_EACH (buffer, &search.buffers) {
        buffer->start -= buffer->start % search.grain;
        buffer->end = MIN(ROUND_UP(buffer->end, search.grain), workload_lds_end(workload));
    }
    join_all(&search, overlap_in_same_phases);
    LIST_EACH (buffer, &search.buffers) {
        find_phases(&search, buffer);
    }
    join_all(&search, interfere);
    if (workload->is_compiled) {
        LIST_EACH (buffer, &search.buffers) {
            LIST_EACH (stream, &buffer->streams) {
                numbers_add(arena, &buffer->shapes, shape_of(stream));
            }
        }
        join_all(&search, are_pieces_of_a_tile);
        join_all(&search, are_pipeline_stages);
    }
    LIST_EACH (buffer, &search.buffers) {
        note_neighbours(&search, buffer);
    }
    return search.buffers;
}
