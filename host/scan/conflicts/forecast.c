/* Each combination of the varied names is a candidate. Its accesses are worked out lane by lane for
 * every wave and step, and the cost model's cycles are summed; a misaligned plain access counts as
 * the pieces that LLVM would split it into. The candidates are then sorted, best first. */
#include "scan/conflicts/forecast.h"

#include "base/text.h"
#include "gpu/isa/rank_table.h"

/* ---- What LLVM makes of a misaligned access, if it is told the true alignment ---- */

enum { SPLIT_BYTES = 8 };

/* One instruction for the bytes; false if it would be misaligned. Below their natural alignment,
 * LLVM takes a two-address instruction only if they rank as high as their width. */
static bool make_whole(const RankTable *ranks, AccessClass direction, uint32_t bytes,
                       uint32_t offset, uint32_t align, Instruction *piece)
{
    const bool aligned = align >= power_of_two_at_least(bytes);
    const Operation *operation = aligned ? operation_plain(direction, ADDRESSING_ONE, bytes)
                                         : operation_plain(direction, ADDRESSING_TWO, bytes / 2);
    if (operation == NULL || (!aligned && rank_of(ranks, bytes * 8, align) != bytes * 8)) {
        return false;
    }
    *piece = instruction_make(operation);
    instruction_place(piece, &offset);
    return true;
}

/* Aligned instructions that move the same bytes, counted from the first, which is aligned by
 * `align`. NULL if the sequence is not plain, or if LLVM leaves some of it misaligned. LLVM keeps
 * an access whole if its rank at that alignment is above 1, and otherwise splits it. */
static const Sequence *pieces_of(Arena *arena, const RankTable *ranks, const Sequence *sequence,
                                 uint32_t align)
{
    if (!sequence->is_plain) {
        return NULL;
    }
    LIST(Instruction) pieces = {0};
    EACH (whole, sequence->instructions, sequence->count) {
        for (size_t slot = 0; slot < instruction_addresses(whole); slot++) {
            const uint32_t start = whole->offsets[slot] - sequence->start;
            const uint32_t own_align = alignment_of(align | start, LARGEST_NATURAL_ALIGNMENT);
            const uint32_t step =
                rank_of(ranks, whole->bytes * 8, own_align) > 1 ? whole->bytes : SPLIT_BYTES;
            for (uint32_t done = 0; done < whole->bytes; done += step) {
                const uint32_t bytes = MIN(whole->bytes - done, step);
                Instruction piece;
                if (!make_whole(ranks, whole->direction, bytes, start + done, own_align, &piece)) {
                    return NULL;
                }
                LIST_PUSH(arena, &pieces, piece);
            }
        }
    }
    Error too_long;
    return sequence_make(arena, pieces.items, pieces.count, &too_long);
}

/* ---- Scoring ---- */

static size_t visit_count(const Forecast *forecast)
{
    return forecast->sweep.steps * work_group_waves(&forecast->group);
}

/* Of a candidate that has been scored, so that it cannot fail. */
static Visit repeat_visit(const Forecast *forecast, ForecastAccess *item, size_t combination,
                          size_t number)
{
    Visit visit;
    Error never;
    access_visit(&item->access, &forecast->group, combination, number, &visit, &never);
    return visit;
}

/* A wave with no lane on skips the access. */
static void add_visit(BankTotal *total, const Served *served, const Visit *visit)
{
    for (size_t index = 0; index < served->sequence->count; index++) {
        const Instruction *instruction = &served->sequence->instructions[index];
        const Layout *layout = &served->layouts[index];
        const BankCost cost = bank_cost(layout, instruction, visit->addresses, visit->active);
        const Figure busy =
            lds_cost(layout, instruction, cost, visit->addresses, visit->active).busy;
        total->verdict = MAX(total->verdict, cost.verdict);
        total->evidence = MAX(total->evidence, cost.evidence);
        total->lds_cycles.evidence = MAX(total->lds_cycles.evidence, busy.evidence);
        if (visit->active != 0) {
            total->ways = MAX(total->ways, cost.ways);
            total->base_cycles += cost.base_cycles;
            total->extra_cycles += cost.extra_cycles;
            total->lds_cycles.cycles += busy.cycles;
            total->clean_cycles += instruction->direction == ACCESS_CROSSLANE
                                       ? busy.cycles
                                       : lds_cycles_at(layout, cost.base_cycles);
        }
    }
}

/* Whether the addresses seem to count elements instead of bytes: two neighbouring lanes overlap in
 * part, or lie part of a dword apart. */
static bool looks_like_elements(const Sequence *sequence, const Visit *visit)
{
    const uint32_t size = sequence->instructions->bytes;
    const uint32_t grain = MIN(size, BANK_BYTES);
    EACH_LANE (lane, visit->active & visit->active >> 1) {
        const uint32_t *pair = &visit->addresses[lane];
        const uint32_t apart = pair[0] < pair[1] ? pair[1] - pair[0] : pair[0] - pair[1];
        if (apart % grain != 0 || (apart > 0 && apart < size)) {
            return true;
        }
    }
    return false;
}

/* Notes the LDS that a visit needs, and any sign of a mistake. Returns the OR of the addresses of
 * the lanes' first bytes, which tells their alignment. */
static uint32_t survey(ForecastAccess *item, const Visit *visit, AccessScore *score)
{
    const Sequence *sequence = item->access.sequence;
    uint32_t bits = 0;
    EACH_LANE (lane, visit->active) {
        const uint32_t address = visit->addresses[lane];
        score->lds_bytes = MAX(score->lds_bytes, address + sequence->extent);
        item->lanes_differ |= address != visit->addresses[lanes_first(visit->active)];
        bits |= address + sequence->start;
    }
    const uint32_t lanes = lanes_count(visit->active);
    item->most_lanes = MAX(item->most_lanes, lanes);
    if (score->total.verdict == BANK_MISALIGNED) {
        item->looks_like_elements |= looks_like_elements(sequence, visit);
    }
    return bits;
}

static void score_pieces(const Forecast *forecast, ForecastAccess *item, size_t combination,
                         const Served *pieces, AccessScore *score)
{
    for (size_t number = 0; number < visit_count(forecast); number++) {
        Visit visit = repeat_visit(forecast, item, combination, number);
        for (uint32_t lane = 0; lane < MAX_WAVE_SIZE; lane++) {
            visit.addresses[lane] += item->access.sequence->start;
        }
        add_visit(&score->pieces_total, pieces, &visit);
    }
    score->pieces = score->pieces_total.verdict <= BANK_CONFLICT ? pieces : NULL;
}

static bool score_access(const Forecast *forecast, ForecastAccess *item, size_t combination,
                         AccessScore *score, Error *error)
{
    uint32_t address_bits = 0;
    for (size_t number = 0; number < visit_count(forecast); number++) {
        Visit visit;
        if (!access_visit(&item->access, &forecast->group, combination, number, &visit, error)) {
            return false;
        }
        add_visit(&score->total, &item->whole, &visit);
        address_bits |= survey(item, &visit, score);
    }
    /* The source declares one alignment, which has to hold for every visit. */
    ARRAY_EACH (pieces, item->pieces) {
        if (score->total.verdict == BANK_MISALIGNED && pieces->sequence != NULL &&
            pieces->align == alignment_of(address_bits, LARGEST_NATURAL_ALIGNMENT)) {
            score_pieces(forecast, item, combination, pieces, score);
        }
    }
    return true;
}

static void add_score(LayoutCandidate *candidate, const AccessScore *score)
{
    const BankTotal *counted = score->pieces != NULL ? &score->pieces_total : &score->total;
    const uint64_t bank_cycles = counted->base_cycles + counted->extra_cycles;
    const bool is_priced = figure_is_known(counted->lds_cycles);
    candidate->lds_cycles += is_priced ? counted->lds_cycles.cycles : (double)bank_cycles;
    candidate->bank_cycles += bank_cycles;
    candidate->misaligned += counted->verdict == BANK_MISALIGNED;
    candidate->unpriced += counted->verdict == BANK_MISALIGNED && !is_priced;
    candidate->faulty += score->total.extra_cycles > 0 || score->total.verdict == BANK_MISALIGNED;
    candidate->has_unknown |= score->total.verdict == BANK_UNKNOWN;
    candidate->lds_bytes = MAX(candidate->lds_bytes, score->lds_bytes);
}

static bool check_size(const Forecast *forecast, Error *error)
{
    const size_t accesses = forecast->accesses.count;
    const size_t count = forecast->sweep.count;
    if (accesses * count > LIMIT_CANDIDATES) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "%zu accesses with %zu combinations are more candidates than the limit of %d",
                    accesses, count, LIMIT_CANDIDATES);
    }
    const size_t visits = accesses * visit_count(forecast);
    if (visits > LIMIT_GROUP_VISITS) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "accesses times waves times steps make %zu, more than the limit of %d", visits,
                    LIMIT_GROUP_VISITS);
    }
    return visits * count <= LIMIT_SCORED_VISITS ||
           FAIL(error, EXIT_BAD_INPUT,
                "accesses times waves times steps times combinations make %zu, more than the "
                "limit of %d",
                visits * count, LIMIT_SCORED_VISITS);
}

static Served serve(Arena *arena, const BankFile *file, const Machine *machine,
                    const Sequence *sequence, uint32_t align)
{
    return (Served){sequence,
                    sequence != NULL ? bank_layouts(arena, file, machine, sequence) : NULL, align};
}

static int best_first(const void *left_item, const void *right_item)
{
    const LayoutCandidate *left = left_item;
    const LayoutCandidate *right = right_item;
    return FIRST_ORDER(
        ORDER(left->unpriced, right->unpriced), ORDER(left->lds_cycles, right->lds_cycles),
        ORDER(left->misaligned, right->misaligned), ORDER(left->lds_bytes, right->lds_bytes),
        ORDER(left->bank_cycles, right->bank_cycles), ORDER(left->combination, right->combination));
}

bool forecast_rank(Arena *arena, const BankFile *file, Forecast *forecast, Error *error)
{
    RankTable ranks;
    if (!check_size(forecast, error) || !rank_table_load(arena, NULL, &ranks, error)) {
        return false;
    }
    const Machine *machine = &forecast->group.machine;
    LIST_EACH (item, &forecast->accesses) {
        const Sequence *sequence = item->access.sequence;
        item->whole = serve(arena, file, machine, sequence, 0);
        item->pieces[0] = serve(arena, file, machine, pieces_of(arena, &ranks, sequence, 4), 4);
        item->pieces[1] = serve(arena, file, machine, pieces_of(arena, &ranks, sequence, 8), 8);
    }
    AccessScore *score = NEW(arena, AccessScore, forecast->accesses.count * forecast->sweep.count);
    for (size_t index = 0; index < forecast->sweep.count; index++) {
        LayoutCandidate candidate = {.combination = index, .scores = score};
        LIST_EACH (item, &forecast->accesses) {
            if (!score_access(forecast, item, index, score, error)) {
                return false;
            }
            add_score(&candidate, score++);
        }
        LIST_PUSH(arena, &forecast->candidates, candidate);
    }
    LIST_SORT(&forecast->candidates, best_first);
    return true;
}

const LayoutCandidate *forecast_first_faulty(const Forecast *forecast)
{
    const LayoutCandidate *first = NULL;
    LIST_EACH (candidate, &forecast->candidates) {
        if (candidate->faulty > 0 &&
            (first == NULL || candidate->combination < first->combination)) {
            first = candidate;
        }
    }
    return first != forecast->candidates.items ? first : NULL;
}

/* ---- The visits of one candidate ---- */

WorstPart forecast_worst_part(Arena *arena, const Forecast *forecast,
                              const LayoutCandidate *candidate, size_t access, const char **where)
{
    ForecastAccess *item = &forecast->accesses.items[access];
    const Sequence *sequence = item->whole.sequence;
    WorstPart worst = {0};
    size_t found_at = 0;
    for (size_t number = 0; number < visit_count(forecast); number++) {
        const Visit visit = repeat_visit(forecast, item, candidate->combination, number);
        for (size_t index = 0; index < sequence->count; index++) {
            if (worst_part_update(&worst, &sequence->instructions[index],
                                  &item->whole.layouts[index], &visit)) {
                found_at = number;
            }
        }
    }
    const uint32_t waves = work_group_waves(&forecast->group);
    const Sweep *sweep = &forecast->sweep;
    *where = text_join(
        arena, waves > 1 ? arena_printf(arena, "wave=%zu", found_at % waves) : "", " ",
        sweep_text(arena, sweep, candidate->combination, found_at / waves, ~sweep->varied_names));
    return worst;
}

Workload forecast_workload(Arena *arena, const BankFile *file, const Forecast *forecast)
{
    Workload workload = {forecast->group.machine, file,
                         .threads = work_group_threads(&forecast->group)};
    LIST_EACH (item, &forecast->accesses) {
        Visits visits = {0};
        for (size_t number = 0; number < visit_count(forecast); number++) {
            const Visit visit =
                repeat_visit(forecast, item, forecast->candidates.items->combination, number);
            if (visit.active != 0) {
                LIST_PUSH(arena, &visits, visit);
            }
        }
        const Sequence *sequence = item->whole.sequence;
        for (size_t index = 0; index < sequence->count; index++) {
            const bool leads = index == 0 && sequence->count > 1 && sequence->is_packed;
            LIST_PUSH(arena, &workload.traffics,
                      (Traffic){(uint32_t)(item - forecast->accesses.items),
                                &sequence->instructions[index], &item->whole.layouts[index], visits,
                                .is_exact = !sequence->is_packed || sequence->count == 1,
                                .access_bytes = leads ? sequence->bytes : 0});
        }
    }
    return workload;
}
