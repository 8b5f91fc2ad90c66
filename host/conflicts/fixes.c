/* For a region with a conflict or a misalignment, the candidates are every CuTe swizzle that
 * changes a bank, and every padding of the row lengths that its lanes' strides hint at. A sample of
 * the visits puts them in order. Then each is scored on all visits by the bank model, and dropped
 * as soon as it breaks an access or falls behind the best so far. */
#include "conflicts/fixes.h"

enum {
    SAMPLED_STREAMS = 24,
    SAMPLED_VISITS = 3, /* of each */
    MOST_OWN_ROWS = 4,
    /* Past so many for one kind, the candidates left are those that did worst on the sample. */
    MOST_SCORED_VISITS = 250000
};

typedef struct {
    const Region *region;
    uint32_t spare_bytes; /* of the LDS, for the region to grow into */
    Numbers own_rows;     /* what the lengths of the tile's rows seem to be */
} FixSearch;

typedef LIST(Fix) Fixes;

/* ---- What a fix does ---- */

static uint32_t moved_offset(const Fix *fix, uint32_t offset)
{
    if (fix->kind == FIX_PAD) {
        return offset + offset / fix->row * fix->pad;
    }
    return offset ^ (offset >> fix->shift & ((1U << fix->bits) - 1) << fix->base);
}

const char *fix_expression(Arena *arena, const Fix *fix)
{
    if (fix->kind == FIX_PAD) {
        return arena_printf(arena, "offset + offset / %u * %u", fix->row, fix->pad);
    }
    return arena_printf(arena, "offset ^ ((offset >> %u) & 0x%x)", fix->shift,
                        ((1U << fix->bits) - 1) << fix->base);
}

/* A swizzle moves a byte only within its block, so the last block holds the highest. */
static uint32_t moved_size(const Fix *fix, uint32_t bytes)
{
    const uint32_t block = fix->kind == FIX_PAD ? 1 : 1U << (fix->base + fix->bits);
    uint32_t highest = 0;
    for (uint32_t offset = (bytes - 1) / block * block; offset < bytes; offset++) {
        const uint32_t moved = moved_offset(fix, offset);
        highest = MAX(highest, moved);
    }
    return highest + 1;
}

static uint32_t moved_address(const Region *region, const Fix *fix, uint32_t address)
{
    return region_holds(region, address)
               ? region->first_byte + moved_offset(fix, address - region->first_byte)
               : address;
}

/* False if the fix would separate the bytes of some lane's access. */
static bool move_visit(const Region *region, const Fix *fix, const AddressStream *stream,
                       const Visit *visit, uint32_t *addresses)
{
    const uint32_t unbroken = fix->kind == FIX_PAD ? fix->row : 1U << fix->base;
    const uint32_t own_offset = stream->traffic->instruction->offsets[stream->slot];
    EACH_LANE (lane, visit->active) {
        const uint32_t offset = visit->addresses[lane] + own_offset - region->first_byte;
        if (offset % unbroken + stream->bytes > unbroken) {
            return false;
        }
        addresses[lane] = region->first_byte + moved_offset(fix, offset);
    }
    return true;
}

/* A two-address instruction has one register, so its addresses must lie the same distance apart in
 * every lane and visit, and its offsets must be able to say how far. */
static bool must_split(const Region *region, const Fix *fix, const Traffic *traffic)
{
    const Instruction *instruction = traffic->instruction;
    int64_t distance = -1;
    bool first = true;
    LIST_EACH (visit, &traffic->visits) {
        EACH_LANE (lane, visit->active) {
            const uint32_t address = visit->addresses[lane];
            const int64_t here =
                (int64_t)moved_address(region, fix, address + instruction->offsets[1]) -
                moved_address(region, fix, address + instruction->offsets[0]);
            if (!first && here != distance) {
                return true;
            }
            distance = here;
            first = false;
        }
    }
    const int64_t elements = llabs(distance) / instruction->bytes;
    const int64_t unit = elements % STRIDE64_ELEMENTS == 0 ? STRIDE64_ELEMENTS : 1;
    return elements / unit > LARGEST_PAIRED_OFFSET;
}

/* ---- Scoring ---- */

static int best_first(const void *left_item, const void *right_item)
{
    const Fix *left = left_item;
    const Fix *right = right_item;
    return FIRST_ORDER(ORDER(left->extra_cycles, right->extra_cycles),
                       ORDER(left->bytes, right->bytes), ORDER(left->splits, right->splits),
                       ORDER(left->kind, right->kind), ORDER(left->bits, right->bits),
                       ORDER(right->base, left->base), ORDER(left->shift, right->shift),
                       ORDER(left->pad, right->pad), ORDER(left->row, right->row));
}

/* Adds the cycles of every `step`th visit. False if the fix separates or misaligns an access. */
static bool add_cycles(const Region *region, const AddressStream *stream, const Layout *layout,
                       size_t step, Fix *fix)
{
    /* The moved addresses include the offset. */
    Instruction instruction = *stream->traffic->instruction;
    instruction.offsets[0] = 0;
    const Visits *visits = &stream->traffic->visits;
    for (size_t index = 0; index < visits->count; index += step) {
        const Visit *visit = &visits->items[index];
        uint32_t addresses[MAX_WAVE_SIZE];
        if (!move_visit(region, fix, stream, visit, addresses)) {
            return false;
        }
        const BankCost cost = bank_slot_cost(layout, &instruction, 0, addresses, visit->active);
        if (cost.verdict == BANK_MISALIGNED) {
            return false;
        }
        fix->extra_cycles += cost.extra_cycles * visit->count;
    }
    return true;
}

/* Odd, so that a sample does not meet only the first addresses of pairs, or only wave 0. */
static size_t sampling_step(size_t count, size_t wanted)
{
    return count / wanted | 1;
}

static bool score_sample(const Region *region, Fix *fix)
{
    const AddressStreams *streams = &region->streams;
    for (size_t index = 0; index < streams->count;
         index += sampling_step(streams->count, SAMPLED_STREAMS)) {
        const AddressStream *stream = &streams->items[index];
        const size_t step = sampling_step(stream->traffic->visits.count, SAMPLED_VISITS);
        if (!add_cycles(region, stream, stream->traffic->layout, step, fix)) {
            return false;
        }
    }
    return true;
}

/* Whether the fix is as easy to take as one of its kind can be: a padding of the tile's own rows,
 * or a swizzle that splits no instruction. */
static bool is_handy(const FixSearch *search, const Fix *fix)
{
    return fix->kind == FIX_PAD ? numbers_hold(&search->own_rows, fix->row) : fix->splits == 0;
}

/* The best so far of one kind of fix. One whose `bytes` is 0 stands for the region as it is. */
typedef struct {
    Fix best;
    Fix best_handy;
    size_t scored_visits;
} Leaders;

static bool can_lead(const FixSearch *search, const Fix *fix, const Leaders *leaders)
{
    return best_first(fix, is_handy(search, fix) ? &leaders->best_handy : &leaders->best) < 0;
}

/* False once the fix breaks an access or can no longer lead. */
static bool score_in_full(const FixSearch *search, Leaders *leaders, Fix *fix)
{
    fix->extra_cycles = 0;
    LIST_EACH (stream, &search->region->streams) {
        const Traffic *traffic = stream->traffic;
        if (!can_lead(search, fix, leaders)) {
            return false;
        }
        const bool splits = instruction_addresses(traffic->instruction) == 2 &&
                            must_split(search->region, fix, traffic);
        leaders->scored_visits += traffic->visits.count;
        fix->splits += splits && region_counts_at(search->region, stream);
        if (!add_cycles(search->region, stream, splits ? stream->split_layout : traffic->layout, 1,
                        fix)) {
            return false;
        }
    }
    return can_lead(search, fix, leaders);
}

/* ---- Candidates ---- */

static void propose(Arena *scratch, const FixSearch *search, Fix fix, Fixes *candidates)
{
    fix.bytes = moved_size(&fix, search->region->bytes);
    if (fix.bytes - search->region->bytes <= search->spare_bytes &&
        score_sample(search->region, &fix)) {
        LIST_PUSH(scratch, candidates, fix);
    }
}

/* CuTe wants the bits that are read to lie above those that change. */
static void propose_swizzles(Arena *scratch, const FixSearch *search, Fixes *candidates)
{
    const uint32_t bank_row = search->region->bank_row_bytes;
    const uint32_t last_offset = search->region->bytes - 1;
    for (uint32_t base = 2; 1U << base < bank_row; base++) {
        for (uint32_t bits = 1; 1U << (base + bits) <= bank_row; bits++) {
            for (uint32_t shift = bits; last_offset >> (base + shift + bits - 1) != 0; shift++) {
                propose(scratch, search,
                        (Fix){FIX_SWIZZLE, .bits = bits, .base = base, .shift = shift}, candidates);
            }
        }
    }
}

/* The active lanes, with only the first of those that share an address. */
static LaneSet distinct_lanes(const Visit *visit)
{
    LaneSet distinct = visit->active;
    EACH_LANE (first, distinct) {
        for (uint32_t lane = first + 1; lane < MAX_WAVE_SIZE; lane++) {
            distinct &= ~((LaneSet)(visit->addresses[lane] == visit->addresses[first]) << lane);
        }
    }
    return distinct;
}

/* The commonest distance between two lanes that are more than `step` bytes a lane apart; 0 if few
 * pairs share one. Where lanes go along a tile's row by `step`, this is the length of the row. */
static uint32_t commonest_stride(const AddressStream *stream, uint32_t step)
{
    const Visit *visit = stream->first_fault;
    const uint32_t offset = stream->traffic->instruction->offsets[stream->slot];
    uint32_t strides[MAX_WAVE_SIZE * MAX_WAVE_SIZE / 2];
    size_t count = 0;
    const LaneSet lanes = distinct_lanes(visit);
    for (uint32_t apart = 1; apart < MAX_WAVE_SIZE; apart++) {
        EACH_LANE (lane, lanes & lanes >> apart) {
            const uint32_t one = visit->addresses[lane] + offset;
            const uint32_t other = visit->addresses[lane + apart] + offset;
            const uint32_t stride = one < other ? other - one : one - other;
            if (stride > step * apart) {
                strides[count++] = stride;
            }
        }
    }
    list_sort(strides, count, sizeof *strides, numbers_ascending);
    uint32_t commonest = 0;
    size_t most = (lanes_count(lanes) - 1) / 2;
    for (size_t index = 0, run_start = 0; index < count; index++) {
        run_start = strides[index] == strides[run_start] ? run_start : index;
        if (index - run_start + 1 > most) {
            most = index - run_start + 1;
            commonest = strides[index];
        }
    }
    return commonest;
}

static void add_row(Arena *scratch, Numbers *rows, uint32_t row)
{
    if (row > 0 && !numbers_hold(rows, row)) {
        LIST_PUSH(scratch, rows, row);
    }
}

/* Lanes may skip along a row, so a second stride is looked for beyond the first. */
static Numbers guess_rows(Arena *scratch, const Region *region)
{
    Numbers rows = {0};
    LIST_EACH (stream, &region->streams) {
        if (stream->first_fault != NULL && rows.count < MOST_OWN_ROWS) {
            const uint32_t stride = commonest_stride(stream, stream->bytes);
            add_row(scratch, &rows, stride);
            add_row(scratch, &rows, stride > 0 ? commonest_stride(stream, stride) : 0);
        }
    }
    return rows;
}

/* A padding may follow each row, each run of 2, 4 or more rows, or each power of two of bytes. */
static void propose_pads(Arena *scratch, const FixSearch *search, Fixes *candidates)
{
    const Region *region = search->region;
    Numbers rows = {0};
    for (uint32_t times = 1; times < region->bytes; times *= 2) {
        add_row(scratch, &rows, times >= 4 * BANK_BYTES ? times : 0);
        LIST_EACH (row, &search->own_rows) {
            add_row(scratch, &rows, times <= (region->bytes - 1) / *row ? *row * times : 0);
        }
    }
    LIST_EACH (row, &rows) {
        /* The smallest padding that leaves the next row aligned, which mends a misaligned one. */
        const uint32_t least = region->align - *row % region->align;
        for (uint32_t pad = least; pad < region->bank_row_bytes; pad += region->align) {
            propose(scratch, search, (Fix){FIX_PAD, .row = *row, .pad = pad}, candidates);
        }
    }
}

/* The best of each kind, and the best handy one where that is another. */
static void find_fixes(Arena *arena, Region *region, uint32_t spare_bytes)
{
    SCRATCH_ARENA(scratch);
    const FixSearch search = {region, spare_bytes, guess_rows(&scratch, region)};
    Fixes candidates = {0};
    propose_swizzles(&scratch, &search, &candidates);
    propose_pads(&scratch, &search, &candidates);
    LIST_SORT(&candidates, best_first);
    const Fix none = {.extra_cycles = region->misaligned > 0 ? UINT64_MAX : region->extra_cycles};
    Leaders leaders[FIX_KINDS] = {{none, none, 0}, {none, none, 0}};
    LIST_EACH (fix, &candidates) {
        Leaders *rivals = &leaders[fix->kind];
        if (rivals->scored_visits < MOST_SCORED_VISITS && score_in_full(&search, rivals, fix)) {
            rivals->best = best_first(fix, &rivals->best) < 0 ? *fix : rivals->best;
            rivals->best_handy = is_handy(&search, fix) ? *fix : rivals->best_handy;
        }
    }
    EACH (kind, leaders, FIX_KINDS) {
        if (kind->best.bytes > 0) {
            LIST_PUSH(arena, &region->fixes, kind->best);
        }
        if (kind->best_handy.bytes > 0 && !is_handy(&search, &kind->best)) {
            LIST_PUSH(arena, &region->fixes, kind->best_handy);
        }
    }
    LIST_SORT(&region->fixes, best_first);
}

/* The LDS is handed out in blocks. Their sizes are from LLVM (gfx950) and Mesa (the others). */
static uint32_t allocation_block(const Family *family)
{
    if (family->isa == ISA_GFX950) {
        return 1280;
    }
    return family->generation == 9 || family->misaligned_bug ? 512 : 1024;
}

static uint32_t groups_per_unit(const Workload *workload, uint32_t lds_bytes)
{
    const Machine *machine = &workload->machine;
    const uint32_t block = allocation_block(machine->target.family);
    const uint32_t by_lds = machine_lds_bytes(machine) / ROUND_UP(lds_bytes, block);
    const uint32_t waves = DIVIDE_UP(workload->threads, machine->wave_size);
    const uint32_t by_waves = machine_most_waves(machine, 1) / MAX(waves, 1);
    return MIN(by_lds, by_waves);
}

Remedies fixes_search(Arena *arena, const Workload *workload)
{
    SCRATCH_ARENA(scratch);
    const LdsUse use = regions_find(&scratch, workload);
    const uint32_t limit = workload->machine.target.family->lds_bytes;
    Remedies remedies = {.machine = workload->machine, .unjudged = use.unjudged};
    LIST_EACH (region, &use.regions) {
        find_fixes(arena, region, use.lds_bytes < limit ? limit - use.lds_bytes : 0);
        region->groups = groups_per_unit(workload, use.lds_bytes);
        LIST_EACH (fix, &region->fixes) {
            fix->groups = groups_per_unit(workload, use.lds_bytes + fix->bytes - region->bytes);
        }
        region->streams = (AddressStreams){0};
        LIST_PUSH(arena, &remedies.regions, *region);
    }
    return remedies;
}
