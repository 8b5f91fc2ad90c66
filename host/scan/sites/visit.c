/* Adding the same multiple of an access's size to every address only rotates the banks. So lanes
 * at known offsets from an unknown base can be judged, by trying each value that the base's low
 * bits may have. A base that may be misaligned leaves the visit partial. */
#include "scan/sites/visit.h"

/* Addresses that agree in so many bits are the same, if both lie in the LDS. */
enum { LDS_ADDRESS_BITS = 19 };

static uint32_t severity_of(BankCost cost)
{
    return cost.verdict == BANK_MISALIGNED ? MISALIGNED_SEVERITY : cost.ways;
}

static uint32_t sure_severity(const AccessModel *model, const Visit *visit, BankCost cost,
                              LaneSet surely_on)
{
    if (severity_of(cost) > 1 && (visit->active & ~surely_on) != 0) {
        cost = bank_cost(model->layout, model->instruction, visit->addresses,
                         visit->active & surely_on);
    }
    return severity_of(cost);
}

/* In these bits of their addresses, no two lanes come within a dword of each other. */
static bool lie_apart(const Vector *addresses, LaneSet lanes, uint32_t mask)
{
    EACH_LANE (lane, lanes) {
        EACH_LANE (other, lanes & lanes_below(lane)) {
            const uint32_t distance = vector_lane(addresses, lane) - vector_lane(addresses, other);
            if (((distance + BANK_BYTES - 1) & mask) < 2 * BANK_BYTES - 1) {
                return false;
            }
        }
    }
    return true;
}

/* Offsets that wrap round, as in a ring buffer, must still tell the bank and who shares a word. */
static bool offsets_suffice(const AccessModel *model, const Vector *addresses, LaneSet lanes)
{
    const uint32_t bits = vector_offset_bits(addresses);
    if (bits >= LDS_ADDRESS_BITS) {
        return true;
    }
    const uint32_t mask = (1U << bits) - 1;
    const bool knows_the_rest = (vector_known_bits(addresses) | mask) == UINT32_MAX &&
                                model->instruction->offsets[0] % BANK_BYTES == 0;
    return mask >= MAX(model->layout->banks, FEWEST_BANKS) * BANK_BYTES - 1 &&
           (knows_the_rest || lie_apart(addresses, lanes, mask));
}

/* A base that keeps the offsets' low bits, and makes none of them negative. */
static uint32_t tidy_base(const Vector *addresses, LaneSet lanes)
{
    const uint32_t first = vector_lane(addresses, lanes_first(lanes));
    int32_t least = 0;
    EACH_LANE (lane, lanes) {
        least = MIN(least, (int32_t)(vector_lane(addresses, lane) - first));
    }
    return 0 - ((first + (uint32_t)least) & ~(MOST_BANKS_IN_LAYOUT * BANK_BYTES - 1U));
}

static void judge_offsets(const AccessModel *model, ActiveLanes lanes, const Vector *addresses,
                          LaneSet related, JudgedVisit *judged)
{
    const uint32_t bits = vector_offset_bits(addresses);
    const uint32_t mask = bits < 32 ? (1U << bits) - 1 : UINT32_MAX;
    const uint32_t kept = vector_known_bits(addresses) & ~mask;
    const uint32_t period = MAX(bank_alignment(model->instruction), BANK_BYTES);
    const uint32_t step = MIN(vector_base_alignment(addresses), period);
    const uint32_t base = tidy_base(addresses, related);
    bool may_be_misaligned = false;
    bool is_first = true;
    for (uint32_t residue = 0; residue < period; residue += step) {
        Visit visit = {.active = related, .count = 1};
        EACH_LANE (lane, related) {
            const uint32_t offset = vector_lane(addresses, lane);
            visit.addresses[lane] = (offset & kept) | ((offset + base + residue) & mask);
        }
        const BankCost cost =
            bank_cost(model->layout, model->instruction, visit.addresses, related);
        const uint32_t sure = sure_severity(model, &visit, cost, lanes.surely);
        may_be_misaligned |= cost.verdict == BANK_MISALIGNED;
        judged->sure_severity = is_first ? sure : MIN(judged->sure_severity, sure);
        /* The worst of the bases that are aligned, if any is. */
        if (is_first || judged->cost.verdict == BANK_MISALIGNED ||
            (cost.verdict != BANK_MISALIGNED &&
             FIRST_ORDER(ORDER(cost.ways, judged->cost.ways),
                         ORDER(cost.extra_cycles, judged->cost.extra_cycles)) > 0)) {
            judged->visit = visit;
            judged->cost = cost;
        }
        is_first = false;
    }
    judged->is_shifted = true;
    judged->is_partial =
        related != lanes.maybe || (may_be_misaligned && judged->cost.verdict != BANK_MISALIGNED);
}

void visit_judge(const AccessModel *model, ActiveLanes lanes, const Vector *addresses,
                 JudgedVisit *judged)
{
    const LaneSet known = vector_known_lanes(addresses) & lanes.maybe;
    const LaneSet related = vector_offset_lanes(addresses) & lanes.maybe;
    if (known == 0 && related != 0 && offsets_suffice(model, addresses, related)) {
        judge_offsets(model, lanes, addresses, related, judged);
    } else {
        Visit *visit = &judged->visit;
        *visit = (Visit){.active = known, .count = 1};
        EACH_LANE (lane, known) {
            visit->addresses[lane] = vector_lane(addresses, lane);
        }
        judged->is_shifted = false;
        judged->is_partial = known != lanes.maybe;
        judged->cost = bank_cost(model->layout, model->instruction, visit->addresses, known);
        judged->sure_severity = sure_severity(model, visit, judged->cost, lanes.surely);
    }
    if (judged->cost.verdict == BANK_SERIAL) {
        judged->cost.base_cycles = lanes_count(lanes.maybe) * model->layout->cycles *
                                   (uint32_t)instruction_addresses(model->instruction);
    }
    judged->severity = severity_of(judged->cost);
}
