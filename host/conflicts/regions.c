/* Each address of each instruction spans some bytes over all of its visits. The spans are sorted,
 * and those that overlap, directly or through others, make a region. The bank model then scores
 * each region as it stands, and only the faulty ones are kept. */
#include "conflicts/fixes.h"

/* False if it has no known address inside the LDS. */
static bool find_span(AddressStream *stream, uint32_t lds_bytes)
{
    const uint32_t offset = stream->traffic->instruction->offsets[stream->slot];
    uint32_t lowest = UINT32_MAX;
    uint32_t highest = 0;
    LIST_EACH (visit, &stream->traffic->visits) {
        EACH_LANE (lane, visit->active) {
            const uint32_t address = visit->addresses[lane] + offset;
            lowest = MIN(lowest, address);
            highest = MAX(highest, address);
        }
    }
    stream->start = lowest;
    stream->end = highest + stream->bytes;
    return lowest <= highest && highest <= lds_bytes - stream->bytes;
}

static int by_start(const void *left_item, const void *right_item)
{
    const AddressStream *left = left_item;
    const AddressStream *right = right_item;
    return FIRST_ORDER(ORDER(left->start, right->start), ORDER(left->traffic, right->traffic),
                       ORDER(left->slot, right->slot));
}

static const Layout *split_layout(Arena *arena, const Workload *workload, const Traffic *traffic)
{
    const Instruction *pair = traffic->instruction;
    if (instruction_addresses(pair) == 1 || !operation_is_plain(pair->operation)) {
        return traffic->layout;
    }
    const Instruction single =
        instruction_make(operation_plain(pair->direction, ADDRESSING_ONE, pair->bytes));
    Layout *layout =
        NEW_COPY(arena, Layout, bank_file_find(workload->banks, &workload->machine, &single));
    return layout->evidence != EVIDENCE_NONE ? layout : traffic->layout;
}

/* In the order of their first bytes. Counts the instructions whose addresses are not all here. */
static AddressStreams find_streams(Arena *arena, const Workload *workload, size_t *unjudged)
{
    AddressStreams streams = {0};
    LIST_EACH (traffic, &workload->traffics) {
        const Instruction *instruction = traffic->instruction;
        if (instruction->direction == ACCESS_CROSSLANE) {
            continue;
        }
        bool is_whole = !traffic->is_partial && operation_takes_address(instruction->operation);
        const Layout *once_split = split_layout(arena, workload, traffic);
        for (size_t slot = 0; slot < instruction_addresses(instruction); slot++) {
            AddressStream stream = {traffic, slot, once_split, .bytes = instruction->bytes};
            if (slot == 0 && traffic->access_bytes > 0) {
                stream.bytes = traffic->access_bytes;
            }
            if (operation_takes_address(instruction->operation) &&
                find_span(&stream, workload->machine.target.family->lds_bytes)) {
                LIST_PUSH(arena, &streams, stream);
            } else if (stream.start != UINT32_MAX) {
                is_whole = false; /* it has addresses, but some are outside the LDS */
            }
        }
        *unjudged += !is_whole;
    }
    LIST_SORT(&streams, by_start);
    return streams;
}

/* The first stream that is left, and all that overlap it. `taken` is where the region before ends.
 */
static Region take_region(AddressStreams *left, uint32_t taken)
{
    Region region = {.streams = {left->items, 0}, .align = BANK_BYTES};
    const uint32_t start = left->items->start;
    uint32_t end = left->items->end;
    for (; left->count > 0 && left->items->start < end; left->items++, left->count--) {
        const uint32_t align = bank_alignment(left->items->traffic->instruction);
        region.align = MAX(region.align, align);
        end = MAX(end, left->items->end);
        region.streams.count++;
    }
    /* Offsets count from a byte that is as aligned as the accesses are, unless it is taken. */
    const uint32_t aligned_start = start - start % region.align;
    region.first_byte = aligned_start >= taken ? aligned_start : start;
    region.bytes = end - region.first_byte;
    return region;
}

bool region_counts_at(const Region *region, const AddressStream *stream)
{
    const Traffic *traffic = stream->traffic;
    const Visit *visit = traffic->visits.items;
    while (visit->active == 0) {
        visit++;
    }
    return stream->slot == 0 ||
           !region_holds(region, bank_address(traffic->instruction, 0, visit->addresses,
                                              lanes_first(visit->active)));
}

static void add_stream(Region *region, AddressStream *stream)
{
    const Layout *layout = stream->traffic->layout;
    const Instruction *instruction = stream->traffic->instruction;
    bool misaligned = false;
    LIST_EACH (visit, &stream->traffic->visits) {
        const BankCost cost =
            bank_slot_cost(layout, instruction, stream->slot, visit->addresses, visit->active);
        if (stream->first_fault == NULL &&
            (cost.verdict == BANK_CONFLICT || cost.verdict == BANK_MISALIGNED)) {
            stream->first_fault = visit;
        }
        region->base_cycles += cost.base_cycles * visit->count;
        region->extra_cycles += cost.extra_cycles * visit->count;
        misaligned |= cost.verdict == BANK_MISALIGNED;
    }
    if (region_counts_at(region, stream)) {
        region->reads += instruction->direction == ACCESS_READ;
        region->writes += instruction->direction == ACCESS_WRITE;
        region->atomics += instruction->direction == ACCESS_ATOMIC;
        region->misaligned += misaligned;
        region->unjudged += layout->evidence == EVIDENCE_NONE && !stream->traffic->is_partial;
    }
    if (layout->evidence != EVIDENCE_NONE && layout->evidence > region->evidence) {
        region->evidence = layout->evidence;
    }
    region->bank_row_bytes = MAX(region->bank_row_bytes, layout->banks * BANK_BYTES);
}

/* The rest of a region's last row of banks, where that is the kernel's and no access touches it. A
 * swizzle may move bytes there at no cost. */
static uint32_t untouched_bytes(const Region *region, uint32_t next_start, uint32_t lds_bytes)
{
    const uint32_t row = region->bank_row_bytes;
    const uint32_t rest = row > 0 ? (row - region->bytes % row) % row : 0;
    const uint32_t end = region->first_byte + region->bytes + rest;
    return end <= next_start && end <= lds_bytes ? rest : 0;
}

int region_compare(const void *left_item, const void *right_item)
{
    const Region *left = left_item;
    const Region *right = right_item;
    return FIRST_ORDER(ORDER(right->misaligned > 0, left->misaligned > 0),
                       ORDER(right->extra_cycles, left->extra_cycles),
                       ORDER(left->first_byte, right->first_byte));
}

LdsUse regions_find(Arena *arena, const Workload *workload)
{
    size_t unplaced = workload->unjudged;
    AddressStreams left = find_streams(arena, workload, &unplaced);
    const uint32_t allocated = workload->lds_bytes;
    LdsUse use = {.lds_bytes = allocated, .unjudged = unplaced};
    for (uint32_t taken = 0; left.count > 0;) {
        Region region = take_region(&left, taken);
        LIST_EACH (stream, &region.streams) {
            add_stream(&region, stream);
        }
        region.bytes +=
            untouched_bytes(&region, left.count > 0 ? left.items->start : allocated, allocated);
        taken = region.first_byte + region.bytes;
        use.lds_bytes = MAX(use.lds_bytes, taken);
        use.unjudged += region.unjudged;
        region.unjudged += unplaced; /* they may touch any region */
        if (region.extra_cycles > 0 || region.misaligned > 0) {
            LIST_PUSH(arena, &use.regions, region);
        }
    }
    LIST_SORT(&use.regions, region_compare);
    return use;
}
