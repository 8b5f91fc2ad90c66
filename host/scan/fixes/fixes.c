/* A branch-and-bound search, for each buffer with a conflict or a misalignment. The candidates are
 * every swizzle that changes a bank, and every padding of the buffer's rows. A sample of the visits
 * puts them in order. Then each is tried on all visits, and dropped as soon as it falls behind the
 * best of its kind, or *tears* an access: parts bytes that one instruction has to move together. To
 * *split* an access is to do that on purpose, with an instruction for each piece.
 *
 * Take a tile of 32 by 32 floats that is written by rows and read by columns. CuTe's Swizzle<5,2,5>
 * on bytes (remap.h) and 4 bytes after each row both leave no conflict on the sample, and so are
 * tried first. After them, Swizzle<4,2,5> is dropped part way through the reads, where it leaves 2
 * ways. */
#include "scan/fixes/fixes.h"

#include "scan/fixes/trial.h"

#include <float.h>

enum {
    SAMPLED_STREAMS = 24,
    SAMPLED_VISITS = 3, /* of each */
    MOST_STRIDES = 4,
    /* Past so many for one kind, the candidates left are those that did worst on the sample. */
    MOST_TRIED_VISITS = 120000
};

/* The kinds of fix that compete only among themselves. */
typedef enum { KIND_SWIZZLE, KIND_PAD, KIND_SPLITTING_SWIZZLE, KIND_SPLITTING_PAD, KINDS } FixKind;

typedef LIST(Fix) Fixes;

typedef struct {
    Arena *arena;
    const FixTrial *trial;
    const Region *region;
    uint32_t spare_bytes; /* of the LDS, for the region to grow into */
    Fixes candidates;
} FixSearch;

/* The best so far of one kind. One whose `bytes` is 0 stands for the region as it is. */
typedef struct {
    Fix best;
    Fix best_easy;
    size_t tried_visits;
} Leaders;

/* ---- Ranking ---- */

static FixKind kind_of(const FixSearch *search, const Fix *fix)
{
    const bool splits = fix->piece_bytes < search->trial->widest;
    if (fix->remap.pad > 0) {
        return splits ? KIND_SPLITTING_PAD : KIND_PAD;
    }
    return splits ? KIND_SPLITTING_SWIZZLE : KIND_SWIZZLE;
}

/* Whether it is as easy to take as one of its kind can be: a padding of the tile's own rows, or a
 * swizzle that keeps each ds_read2 and ds_write2; and in place of any swizzle that the tile has,
 * not on top of it. */
static bool is_easy(const Region *region, const Fix *fix)
{
    return fix->remap.undone.bits == region->tile.swizzle.bits &&
           (fix->remap.pad > 0 ? fix->remap.row == region->tile.row : fix->split_pairs == 0);
}

static int best_first(const void *left_item, const void *right_item)
{
    const Fix *left = left_item;
    const Fix *right = right_item;
    const Remap *one = &left->remap;
    const Remap *other = &right->remap;
    return FIRST_ORDER(
        ORDER(left->cost.lds_cycles, right->cost.lds_cycles), ORDER(left->bytes, right->bytes),
        ORDER(right->piece_bytes, left->piece_bytes),
        ORDER(left->cost.extra_cycles, right->cost.extra_cycles),
        ORDER(left->split_pairs, right->split_pairs), ORDER(one->pad > 0, other->pad > 0),
        ORDER(other->undone.bits, one->undone.bits), ORDER(one->swizzle.bits, other->swizzle.bits),
        ORDER(other->swizzle.base, one->swizzle.base),
        ORDER(one->swizzle.shift, other->swizzle.shift), ORDER(one->pad, other->pad),
        ORDER(one->row, other->row));
}

static bool can_lead(const Region *region, const Fix *fix, const Leaders *leaders)
{
    return best_first(fix, is_easy(region, fix) ? &leaders->best_easy : &leaders->best) < 0;
}

/* False once the fix tears an access or can no longer lead. */
static bool try_in_full(const FixSearch *search, Leaders *leaders, Fix *fix)
{
    const Region *region = search->region;
    fix->cost = (RegionCost){0};
    fix->split_pairs = fix->split_wide = 0;
    LIST_EACH (tried, &search->trial->streams) {
        leaders->tried_visits += tried->stream->traffic->visits.count;
        if (!can_lead(region, fix, leaders) || !trial_add_stream(search->trial, tried, 1, fix)) {
            return false;
        }
    }
    return can_lead(region, fix, leaders);
}

/* ---- Candidates ---- */

/* Odd, so that a sample does not meet only the first addresses of pairs, or only wave 0. */
static size_t sampling_step(size_t count, size_t wanted)
{
    return count / wanted | 1;
}

static void propose(FixSearch *search, Remap remap)
{
    const FixTrial *trial = search->trial;
    const uint32_t grain = remap_grain(&remap);
    Fix fix = {remap, .bytes = remap_size(&remap, search->region->bytes),
               .piece_bytes =
                   search->region->misaligned > 0 ? trial->widest : MIN(grain, trial->widest)};
    if (grain < trial->least_grain || fix.bytes - search->region->bytes > search->spare_bytes) {
        return;
    }
    for (size_t index = 0; index < trial->streams.count;
         index += sampling_step(trial->streams.count, SAMPLED_STREAMS)) {
        const TriedStream *tried = &trial->streams.items[index];
        const size_t step = sampling_step(tried->stream->traffic->visits.count, SAMPLED_VISITS);
        if (!trial_add_stream(trial, tried, step, &fix)) {
            return;
        }
    }
    LIST_PUSH(search->arena, &search->candidates, fix);
}

/* The bits that a swizzle reads lie above those that it flips. Where that holds between two
 * swizzles too, both can read the same offset, and together they still undo themselves. */
static bool are_independent(Swizzle one, Swizzle other)
{
    return one.bits == 0 || (one.base + one.shift >= other.base + other.bits &&
                             other.base + other.shift >= one.base + one.bits);
}

static void propose_swizzles(FixSearch *search, Swizzle undone)
{
    const uint32_t bank_row = search->trial->bank_row_bytes;
    const uint32_t last_offset = search->region->bytes - 1;
    for (uint32_t base = 2; 1U << base < bank_row; base++) {
        for (uint32_t bits = 1; 1U << (base + bits) <= bank_row; bits++) {
            for (uint32_t shift = bits; last_offset >> (base + shift + bits - 1) != 0; shift++) {
                const Swizzle swizzle = {bits, base, shift};
                if (are_independent(undone, swizzle)) {
                    propose(search, (Remap){undone, .swizzle = swizzle});
                }
            }
        }
    }
}

static void add_row(FixSearch *search, Numbers *rows, uint64_t row)
{
    if (row < search->region->bytes) {
        numbers_add(search->arena, rows, (uint32_t)row);
    }
}

/* A padding may follow each row, each run of 2, 4 or more rows, or each power of two of bytes. */
static void propose_pads(FixSearch *search, const Numbers *strides, Swizzle undone)
{
    Numbers rows = {0};
    for (uint64_t times = 1; times < search->region->bytes; times *= 2) {
        add_row(search, &rows, times * 4 * BANK_BYTES);
        EACH (stride, strides->items, MIN(strides->count, MOST_STRIDES)) {
            add_row(search, &rows, *stride * times);
        }
    }
    /* A chip with no bank layout can still have a misalignment mended. */
    const uint32_t longest = MAX(search->trial->bank_row_bytes, search->trial->widest);
    LIST_EACH (row, &rows) {
        if (*row % (1U << (undone.base + undone.bits)) != 0) {
            continue;
        }
        /* The first is the smallest that leaves the next row on a dword. */
        for (uint32_t pad = BANK_BYTES - *row % BANK_BYTES; pad < longest && pad <= *row;
             pad += BANK_BYTES) {
            propose(search, (Remap){undone, .row = *row, .pad = pad});
        }
    }
}

/* ---- The search ---- */

static bool cures(const Fix *fix)
{
    return fix->bytes > 0 && fix->cost.extra_cycles == 0;
}

/* Of each kind, the easiest, and the best unless the easiest is about as good. Splitting wide
 * accesses is trouble, so those kinds get one fix each, and only if no other removes the conflict.
 */
static void list_leaders(Arena *arena, const Leaders leaders[KINDS], Region *region)
{
    const Fix *swizzle = &leaders[KIND_SWIZZLE].best;
    const Fix *pad = &leaders[KIND_PAD].best;
    const double unsplit = MIN(swizzle->cost.lds_cycles, pad->cost.lds_cycles);
    const FixKind end = cures(swizzle) || cures(pad) ? KIND_SPLITTING_SWIZZLE : KINDS;
    for (FixKind kind = 0; kind < end; kind++) {
        const Fix *easy = &leaders[kind].best_easy;
        const Fix *best = &leaders[kind].best;
        const bool splits = kind >= KIND_SPLITTING_SWIZZLE;
        const double to_beat = splits ? unsplit : region->cost.lds_cycles;
        const bool mends = region->misaligned > 0;
        const bool lists_easy =
            easy->bytes > 0 && (mends || is_worth_a_change(to_beat, easy->cost.lds_cycles));
        const bool is_repeat = lists_easy && easy->groups >= best->groups &&
                               (easy->cost.extra_cycles == 0 || best->cost.extra_cycles > 0) &&
                               !is_worth_a_change(easy->cost.lds_cycles, best->cost.lds_cycles);
        const bool lists_best = best->bytes > 0 && !is_repeat &&
                                (mends || is_worth_a_change(to_beat, best->cost.lds_cycles));
        if (lists_best) {
            LIST_PUSH(arena, &region->fixes, *best);
        }
        if (lists_easy && !(splits && lists_best)) {
            LIST_PUSH(arena, &region->fixes, *easy);
        }
    }
    LIST_SORT(&region->fixes, best_first);
}

/* The LDS as a whole. */
typedef struct {
    const Workload *workload;
    Buffers buffers;
    uint32_t bytes; /* what the group allocates, or up to the last byte touched */
    FormCache forms;
} LdsUse;

static uint32_t groups_per_unit(const Workload *workload, uint32_t lds_bytes)
{
    const Machine *machine = &workload->machine;
    const uint32_t block = machine->target.family->lds_block_bytes;
    const uint32_t by_lds = machine_lds_bytes(machine) / ROUND_UP(lds_bytes, block);
    const uint32_t waves = DIVIDE_UP(workload->threads, machine->wave_size);
    const uint32_t by_waves =
        machine_occupancy(machine, workload->vgprs, workload->sgprs) / MAX(waves, 1);
    return MIN(by_lds, by_waves);
}

static void find_fixes(Arena *arena, const LdsUse *use, const Buffer *buffer, const FixTrial *trial,
                       Region *region)
{
    SCRATCH_ARENA(scratch);
    /* What follows a region moves up as it grows. The last may grow into bytes that are not live.
     */
    const uint32_t end = region->first_byte + region->bytes;
    const bool has_room = buffer->shares_bytes && buffer->is_last && buffer->unknowns.count == 0;
    const uint32_t free_bytes = has_room ? use->bytes - end : 0;
    const uint32_t limit = use->workload->machine.target.family->lds_bytes;
    FixSearch search = {&scratch, trial, region,
                        .spare_bytes = free_bytes + limit - MIN(use->bytes, limit)};
    Numbers strides = {0};
    region->tile = tile_guess(&scratch, buffer, use->workload->element_bytes, &strides);
    propose_swizzles(&search, (Swizzle){0});
    propose_pads(&search, &strides, (Swizzle){0});
    if (region->tile.swizzle.bits > 0) {
        propose_swizzles(&search, region->tile.swizzle);
        propose_pads(&search, &strides, region->tile.swizzle);
    }
    LIST_SORT(&search.candidates, best_first);
    const Fix none = {.cost.lds_cycles =
                          region->misaligned > 0 ? DBL_MAX : region->cost.lds_cycles};
    Leaders leaders[KINDS] = {{none, none, 0}, {none, none, 0}, {none, none, 0}, {none, none, 0}};
    /* The tile's own rows come first, with half of the visits that may be tried. */
    for (int round = 0; round < 2; round++) {
        LIST_EACH (fix, &search.candidates) {
            Leaders *rivals = &leaders[kind_of(&search, fix)];
            const bool is_own_row = fix->remap.pad > 0 && is_easy(region, fix);
            const size_t most_visits = is_own_row ? MOST_TRIED_VISITS / 2 : MOST_TRIED_VISITS;
            if (is_own_row == (round == 0) && rivals->tried_visits < most_visits &&
                try_in_full(&search, rivals, fix)) {
                fix->added = MAX(fix->bytes - region->bytes, free_bytes) - free_bytes;
                fix->groups = groups_per_unit(use->workload, use->bytes + fix->added);
                rivals->best = best_first(fix, &rivals->best) < 0 ? *fix : rivals->best;
                rivals->best_easy = is_easy(region, fix) ? *fix : rivals->best_easy;
            }
        }
    }
    list_leaders(arena, leaders, region);
}

/* Whether the buffer could have these bytes too, at no cost to any other. */
static bool is_free(const LdsUse *use, const Buffer *buffer, uint32_t start, uint32_t end)
{
    LIST_EACH (other, &use->buffers) {
        const bool takes_turns = other->start < buffer->end && buffer->start < other->end;
        if (!takes_turns && other->start < end && start < other->end) {
            return false;
        }
    }
    return buffer->unknowns.count == 0;
}

/* Offsets count from a byte that is as aligned as the accesses are. A swizzle may also move bytes
 * to the rest of the last row of banks, if that is the kernel's and nothing touches it. */
static void widen(const LdsUse *use, const FixTrial *trial, Buffer *buffer)
{
    const uint32_t start = buffer->start - buffer->start % trial->widest;
    if (is_free(use, buffer, start, buffer->start)) {
        buffer->start = start;
    }
    const uint32_t end =
        buffer->start + ROUND_UP(buffer->end - buffer->start, MAX(trial->bank_row_bytes, 1));
    if (end <= use->workload->lds_bytes && is_free(use, buffer, buffer->end, end)) {
        buffer->end = end;
    }
}

static void add_region(Arena *arena, LdsUse *use, Buffer *buffer, Remedies *remedies)
{
    Region region = {.shares_bytes = buffer->shares_bytes};
    const FixTrial trial = trial_start(arena, &use->forms, buffer, &region);
    if (!trial.is_slowed) {
        return;
    }
    widen(use, &trial, buffer);
    region.first_byte = buffer->start;
    region.bytes = buffer->end - buffer->start;
    region.groups = groups_per_unit(use->workload, use->bytes);
    if (region.obstacles.count == 0 && region_needs_fix(&region)) {
        find_fixes(arena, use, buffer, &trial, &region);
    }
    LIST_PUSH(arena, &remedies->regions, region);
}

Remedies fixes_search(Arena *arena, const Workload *workload)
{
    SCRATCH_ARENA(scratch);
    LdsUse use = {workload, buffers_find(&scratch, workload), workload->lds_bytes,
                  .forms = {&scratch, .workload = workload}};
    LIST_EACH (buffer, &use.buffers) {
        use.bytes = MAX(use.bytes, buffer->end);
    }
    Remedies remedies = {.machine = workload->machine};
    LIST_EACH (buffer, &use.buffers) {
        add_region(&scratch, &use, buffer, &remedies);
    }
    LIST_SORT(&remedies.regions, region_compare);
    return remedies_copy(arena, &remedies);
}
