/* A remap keeps aligned blocks of its grain whole. An access no wider than that just moves. A wider
 * one is split into pieces of that size, which the compiler pairs again where they stay a fixed
 * distance apart. A direct load cannot move its lanes, so they must keep their places as a whole.
 */
#include "scan/fixes/trial.h"

#include "gpu/banks/cost.h"

int region_compare(const void *left_item, const void *right_item)
{
    const Region *left = left_item;
    const Region *right = right_item;
    return FIRST_ORDER(
        ORDER(right->misaligned > 0 && !right->is_priced, left->misaligned > 0 && !left->is_priced),
        ORDER(right->cost.lds_cycles - right->clean_cycles,
              left->cost.lds_cycles - left->clean_cycles),
        ORDER(right->cost.extra_cycles, left->cost.extra_cycles),
        ORDER(left->first_byte, right->first_byte),
        ORDER(left->users.items->id, right->users.items->id));
}

/* ---- Prices ---- */

static Form own_form(const Traffic *traffic)
{
    return (Form){instruction_make(traffic->instruction->operation), traffic->layout};
}

static const Form *plain_form(FormCache *forms, AccessClass direction, uint32_t bytes,
                              bool is_paired)
{
    Form *form = &forms->known[direction == ACCESS_READ][bytes > BANK_BYTES][is_paired];
    if (form->layout == NULL) {
        const Workload *workload = forms->workload;
        form->instruction = instruction_make(
            operation_plain(direction, is_paired ? ADDRESSING_TWO : ADDRESSING_ONE, bytes));
        form->layout =
            NEW_COPY(forms->arena, Layout,
                     bank_file_find(workload->banks, &workload->machine, &form->instruction));
    }
    return form;
}

typedef struct {
    BankCost banks;
    Figure busy;
} AddressCost;

/* One address's share of the instruction's cost. Those of a pair lie a fixed distance apart, so
 * they conflict alike. */
static AddressCost price_address(const Form *form, const uint32_t *addresses, LaneSet lanes)
{
    const Instruction *instruction = &form->instruction;
    const uint32_t count = (uint32_t)instruction_addresses(instruction);
    AddressCost cost = {.banks = bank_slot_cost(form->layout, instruction, 0, addresses, lanes)};
    BankCost whole = cost.banks;
    whole.base_cycles *= count;
    whole.extra_cycles *= count;
    cost.busy = lds_cost(form->layout, instruction, whole, addresses, lanes).busy;
    cost.busy.cycles =
        (figure_is_known(cost.busy) ? cost.busy.cycles : bank_cost_cycles(whole)) / count;
    return cost;
}

static void add_cost(RegionCost *sum, AddressCost cost, uint64_t times)
{
    sum->lds_cycles += cost.busy.cycles * (double)times;
    sum->extra_cycles += cost.banks.extra_cycles * times;
}

/* ---- The buffer as it stands ---- */

static bool may_split(const AddressStream *stream)
{
    const Traffic *traffic = stream->traffic;
    return traffic->is_exact && traffic->placement == LANES_ADDRESSED &&
           traffic->access_bytes == 0 && operation_is_plain(traffic->instruction->operation) &&
           traffic->layout->evidence != EVIDENCE_NONE;
}

static uint32_t alignment_needed(const AddressStream *stream)
{
    return bank_alignment(stream->traffic->instruction);
}

static void price_as_it_stands(FixTrial *trial, TriedStream *tried, Region *region)
{
    const Traffic *traffic = tried->stream->traffic;
    const Form form = own_form(traffic);
    const double addresses_each = (double)instruction_addresses(traffic->instruction);
    LIST_EACH (visit, &traffic->visits) {
        uint32_t addresses[MAX_WAVE_SIZE];
        const LaneSet lanes = stream_lanes(tried->stream, visit, addresses);
        if (lanes == 0) {
            continue;
        }
        const AddressCost cost = price_address(&form, addresses, lanes);
        const double clean = lds_cycles_at(form.layout, cost.banks.base_cycles * addresses_each);
        add_cost(&region->cost, cost, visit->count);
        region->base_cycles += cost.banks.base_cycles * visit->count;
        region->clean_cycles +=
            MIN(clean / addresses_each, cost.busy.cycles) * (double)visit->count;
        region->is_priced &= figure_is_known(cost.busy);
        tried->is_misaligned |= cost.banks.verdict == BANK_MISALIGNED;
        trial->is_slowed |= !traffic->is_clean && visit->count > 0 &&
                            (cost.banks.verdict == BANK_MISALIGNED || cost.banks.extra_cycles > 0);
    }
}

static void add_unknowns(Arena *arena, FixTrial *trial, const Buffer *buffer, Region *region)
{
    uint32_t widest = BANK_BYTES;
    region->widest_unjudged = NO_INSTRUCTION;
    LIST_EACH (unknown, &buffer->unknowns) {
        const uint32_t id = unknown->traffic->id;
        numbers_add(arena, &region->unjudged, id);
        if (unknown->grain == 0) {
            LIST_PUSH(arena, &region->obstacles, id);
        } else if (unknown->grain > widest) {
            widest = unknown->grain;
            region->widest_unjudged = id;
        }
        trial->least_grain = MAX(trial->least_grain, unknown->grain);
        trial->widest = MAX(trial->widest, unknown->grain);
    }
}

static int by_instruction(const void *left_item, const void *right_item)
{
    const AddressStream *left = ((const TriedStream *)left_item)->stream;
    const AddressStream *right = ((const TriedStream *)right_item)->stream;
    return FIRST_ORDER(ORDER(left->traffic, right->traffic), ORDER(left->slot, right->slot));
}

FixTrial trial_start(Arena *arena, FormCache *forms, const Buffer *buffer, Region *region)
{
    FixTrial trial = {forms, region, .widest = BANK_BYTES, .least_grain = 1};
    LIST_EACH (stream, &buffer->streams) {
        LIST_PUSH(arena, &trial.streams, (TriedStream){.stream = stream});
    }
    LIST_SORT(&trial.streams, by_instruction);
    region->is_priced = true;
    LIST_EACH (tried, &trial.streams) {
        const Traffic *traffic = tried->stream->traffic;
        const Layout *layout = traffic->layout;
        price_as_it_stands(&trial, tried, region);
        trial.widest = MAX(trial.widest, alignment_needed(tried->stream));
        trial.bank_row_bytes = MAX(trial.bank_row_bytes, layout->banks * BANK_BYTES);
        tried->is_first = tried == trial.streams.items || tried[-1].stream->traffic != traffic;
        if (tried->is_first) {
            region->misaligned += tried->is_misaligned;
            LIST_PUSH(arena, &region->users,
                      (RegionUser){traffic->id, traffic->instruction->direction,
                                   traffic->instruction->bytes, traffic->placement});
        }
        if (layout->evidence == EVIDENCE_NONE) {
            numbers_add(arena, &region->unjudged, traffic->id);
        } else {
            region->evidence = MAX(region->evidence, layout->evidence);
        }
    }
    add_unknowns(arena, &trial, buffer, region);
    return trial;
}

/* ---- The buffer after a remap ---- */

/* `bytes` from `offset` past the stream's address, which a lane moves in one piece. */
typedef struct {
    const Form *form;
    uint32_t offset, bytes;
} Piece;

/* A two-address instruction has one register, so its addresses must lie the same distance apart in
 * every lane and visit, and its offsets must be able to say how far. `first` and `second` are bytes
 * past that register. */
static bool can_pair(const FixTrial *trial, const Remap *remap, const Visits *visits, size_t step,
                     Piece first, uint32_t second)
{
    int64_t distance = INT64_MAX;
    for (size_t index = 0; index < visits->count; index += step) {
        const Visit *visit = &visits->items[index];
        EACH_LANE (lane, visit->active) {
            const uint32_t address = visit->addresses[lane];
            const int64_t here = (int64_t)region_moved(trial->region, remap, address + second) -
                                 region_moved(trial->region, remap, address + first.offset);
            if (distance != INT64_MAX && here != distance) {
                return false;
            }
            distance = here;
        }
    }
    const int64_t elements = llabs(distance) / first.bytes;
    const int64_t unit = elements % STRIDE64_ELEMENTS == 0 ? STRIDE64_ELEMENTS : 1;
    return elements / unit <= LARGEST_PAIRED_OFFSET;
}

/* The lanes of a direct load lie side by side. A swizzle may only permute them, which the author
 * does to their global addresses; a padding may only move them all alike. */
static bool suits_direct_load(const Remap *remap, const uint32_t *before, const uint32_t *after,
                              LaneSet lanes, uint32_t stride)
{
    const uint32_t first = lanes_first(lanes);
    EACH_LANE (lane, lanes) {
        const uint32_t place =
            first + (uint32_t)((int32_t)(after[lane] - before[first]) / (int32_t)stride);
        const bool suits = remap->pad > 0
                               ? after[lane] - before[lane] == after[first] - before[first]
                               : place < MAX_WAVE_SIZE && (lanes >> place & 1) != 0;
        if (!suits) {
            return false;
        }
    }
    return remap->pad == 0 || remap->undone.bits == 0;
}

static bool add_piece(const FixTrial *trial, const AddressStream *stream, Piece piece, size_t step,
                      Fix *fix)
{
    const Remap *remap = &fix->remap;
    const Visits *visits = &stream->traffic->visits;
    const uint32_t first_byte = trial->region->first_byte;
    const bool may_tear = trial->region->misaligned > 0 || stream->traffic->access_bytes > 0;
    const uint32_t block = remap_grain(&(Remap){remap->undone, .swizzle = remap->swizzle});
    for (size_t index = 0; index < visits->count; index += step) {
        const Visit *visit = &visits->items[index];
        uint32_t before[MAX_WAVE_SIZE];
        uint32_t after[MAX_WAVE_SIZE];
        const LaneSet lanes = stream_lanes(stream, visit, before);
        EACH_LANE (lane, lanes) {
            const uint32_t offset = before[lane] + piece.offset - first_byte;
            after[lane] = first_byte + remap_offset(remap, offset);
            if (may_tear && (offset % block + piece.bytes > block ||
                             (remap->pad > 0 && offset % remap->row + piece.bytes > remap->row))) {
                return false;
            }
        }
        if (lanes == 0) {
            continue;
        }
        const bool is_direct = stream->traffic->placement != LANES_ADDRESSED;
        const AddressCost cost =
            price_address(piece.form, is_direct && remap->pad == 0 ? before : after, lanes);
        if (cost.banks.verdict == BANK_MISALIGNED ||
            (is_direct && !suits_direct_load(remap, before, after, lanes,
                                             MAX(alignment_needed(stream), BANK_BYTES)))) {
            return false;
        }
        add_cost(&fix->cost, cost, visit->count);
    }
    return true;
}

static bool add_split_stream(const FixTrial *trial, const TriedStream *tried, size_t step, Fix *fix)
{
    const AddressStream *stream = tried->stream;
    const Instruction *instruction = stream->traffic->instruction;
    const uint32_t start = instruction->offsets[stream->slot];
    const uint32_t grain = remap_grain(&fix->remap);
    if (!may_split(stream) || grain < BANK_BYTES) {
        return false;
    }
    for (uint32_t done = 0; done < stream->bytes; done += grain) {
        const uint32_t bytes = MIN(grain, stream->bytes - done);
        const uint32_t pair = done - done % (2 * grain);
        const bool is_paired = pair + 2 * grain <= stream->bytes &&
                               can_pair(trial, &fix->remap, &stream->traffic->visits, step,
                                        (Piece){NULL, start + pair, grain}, start + pair + grain);
        const Form *form = plain_form(trial->forms, instruction->direction, bytes, is_paired);
        if (form->layout->evidence == EVIDENCE_NONE ||
            !add_piece(trial, stream, (Piece){form, done, bytes}, step, fix)) {
            return false;
        }
    }
    fix->split_wide += tried->is_first;
    return true;
}

bool trial_add_stream(const FixTrial *trial, const TriedStream *tried, size_t step, Fix *fix)
{
    const AddressStream *stream = tried->stream;
    const Traffic *traffic = stream->traffic;
    const Instruction *instruction = traffic->instruction;
    /* What mends a misalignment has a small grain, so there each lane is checked instead. */
    if (remap_grain(&fix->remap) < alignment_needed(stream) && trial->region->misaligned == 0) {
        return add_split_stream(trial, tried, step, fix);
    }
    if (traffic->placement == LANES_FIXED && fix->remap.pad == 0) {
        return false;
    }
    const Form own = own_form(traffic);
    Piece whole = {&own, 0, stream->bytes};
    if (instruction_addresses(instruction) == 2 &&
        !can_pair(trial, &fix->remap, &traffic->visits, step,
                  (Piece){NULL, instruction->offsets[0], instruction->bytes},
                  instruction->offsets[1])) {
        fix->split_pairs += tried->is_first;
        if (operation_is_plain(instruction->operation)) {
            const Form *single =
                plain_form(trial->forms, instruction->direction, instruction->bytes, false);
            whole.form = single->layout->evidence != EVIDENCE_NONE ? single : &own;
        }
    }
    return add_piece(trial, stream, whole, step, fix);
}
