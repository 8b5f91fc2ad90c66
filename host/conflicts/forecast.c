#include "conflicts/forecast.h"

#include <string.h>

static int best_first(const void *left_item, const void *right_item)
{
    const LayoutCandidate *left = left_item;
    const LayoutCandidate *right = right_item;
    const int orders[] = {
        ORDER(left->misaligned, right->misaligned), ORDER(left->cycles, right->cycles),
        ORDER(left->lds_bytes, right->lds_bytes), ORDER(left->combination, right->combination)};
    return first_order(orders, COUNT_OF(orders));
}

static bool score(const Forecast *forecast, LayoutCandidate *candidate, AccessScore *scores,
                  Error *error)
{
    const Combination combination = sweep_combination(&forecast->sweep, candidate->combination);
    for (size_t index = 0; index < forecast->accesses.count; index++) {
        Access *access = &forecast->accesses.items[index];
        Addresses addresses;
        if (!access_addresses(access, &combination, &forecast->machine.target, forecast->lanes,
                              &addresses, error)) {
            return false;
        }
        const BankCost cost = bank_sequence_cost(forecast->layouts.items[index], access->sequence,
                                                 addresses.lanes, lanes_below(forecast->lanes));
        scores[index] = (AccessScore){cost, addresses.lds_bytes};
        candidate->cycles += cost.base_cycles + cost.extra_cycles;
        candidate->misaligned += cost.verdict == BANK_MISALIGNED;
        candidate->conflicts |= cost.extra_cycles > 0;
        if (addresses.lds_bytes > candidate->lds_bytes) {
            candidate->lds_bytes = addresses.lds_bytes;
        }
    }
    return true;
}

bool forecast_rank(Arena *arena, const BankFile *file, Forecast *forecast, Error *error)
{
    const size_t accesses = forecast->accesses.count;
    if (accesses * forecast->sweep.count > LIMIT_CANDIDATES) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "%zu accesses with %zu combinations are more candidates than the limit of %d",
                    accesses, forecast->sweep.count, LIMIT_CANDIDATES);
    }
    LIST_EACH (access, &forecast->accesses) {
        LIST_PUSH(arena, &forecast->layouts,
                  bank_layouts(arena, file, &forecast->machine, access->sequence));
    }
    AccessScore *scores = NEW(arena, AccessScore, accesses * forecast->sweep.count);
    for (size_t index = 0; index < forecast->sweep.count; index++, scores += accesses) {
        LayoutCandidate candidate = {.combination = index, .scores = scores};
        if (!score(forecast, &candidate, scores, error)) {
            return false;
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
        if ((candidate->conflicts || candidate->misaligned > 0) &&
            (first == NULL || candidate->combination < first->combination)) {
            first = candidate;
        }
    }
    return first != forecast->candidates.items ? first : NULL;
}

WorstPart forecast_worst_part(const Forecast *forecast, const LayoutCandidate *candidate,
                              size_t access)
{
    const Sequence *sequence = forecast->accesses.items[access].sequence;
    const Combination combination = sweep_combination(&forecast->sweep, candidate->combination);
    Addresses addresses;
    Error never; /* these addresses were worked out once before */
    access_addresses(&forecast->accesses.items[access], &combination, &forecast->machine.target,
                     forecast->lanes, &addresses, &never);
    Visit visit = {.active = lanes_below(forecast->lanes)};
    memcpy(visit.addresses, addresses.lanes, sizeof visit.addresses);
    WorstPart worst = {0};
    for (size_t index = 0; index < sequence->count; index++) {
        worst_part_update(&worst, &sequence->instructions[index],
                          &forecast->layouts.items[access][index], &visit);
    }
    return worst;
}
