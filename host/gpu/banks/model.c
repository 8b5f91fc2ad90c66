/* For each address of an instruction and each group of lanes, the busiest bank sets the cycles.
 * Everything else here adds those up. docs/banks.md gives the rules and their evidence. */
#include "gpu/banks/model.h"

#include <string.h>

const char *const bank_verdict_names[] = {"clean",   "conflict",   "serial",
                                          "unknown", "misaligned", NULL};

uint32_t bank_address(const Instruction *instruction, size_t slot, const uint32_t *addresses,
                      uint32_t lane)
{
    const bool by_lane = instruction->operation->addressing == ADDRESSING_LANE_ID;
    return (by_lane ? lane * BANK_BYTES : addresses[lane]) + instruction->offsets[slot];
}

uint32_t bank_alignment(const Instruction *instruction)
{
    /* A permute's address only names a lane. */
    return instruction->direction == ACCESS_CROSSLANE ? 1
                                                      : power_of_two_at_least(instruction->bytes);
}

LaneSet bank_misaligned_lanes(const Instruction *instruction, const uint32_t *addresses,
                              LaneSet active)
{
    const uint32_t low_bits = bank_alignment(instruction) - 1;
    LaneSet misaligned = 0;
    /* A second offset counts whole elements, so it is aligned as the first is. */
    EACH_LANE (lane, active) {
        if ((bank_address(instruction, 0, addresses, lane) & low_bits) != 0) {
            misaligned |= UINT64_C(1) << lane;
        }
    }
    return misaligned;
}

/* Aligned accesses of one size share all of their banks or none, so only each one's first dword is
 * looked at. Lanes that read or write the same dword take one turn, but atomics take one each. */
Collision bank_busiest(const Layout *layout, const Instruction *instruction, size_t slot,
                       const uint32_t *addresses, LaneSet lanes)
{
    const bool shares_dwords =
        instruction->direction == ACCESS_READ || instruction->direction == ACCESS_WRITE;
    uint32_t dwords[MAX_WAVE_SIZE];
    uint8_t ways[MOST_BANKS_IN_LAYOUT];
    LaneSet in_bank[MOST_BANKS_IN_LAYOUT]; /* valid where `ways` is not 0 */
    memset(ways, 0, layout->banks);
    Collision busiest = {0};
    EACH_LANE (lane, lanes) {
        const uint32_t dword = bank_address(instruction, slot, addresses, lane) / BANK_BYTES;
        dwords[lane] = dword;
        const uint32_t bank = dword & (layout->banks - 1);
        const LaneSet earlier = ways[bank] != 0 ? in_bank[bank] : 0;
        LaneSet others = shares_dwords ? earlier : 0;
        while (others != 0 && dwords[lanes_first(others)] != dword) {
            others &= others - 1;
        }
        if (others == 0) {
            ways[bank]++;
        }
        in_bank[bank] = earlier | UINT64_C(1) << lane;
        if (ways[bank] > busiest.ways || bank == busiest.bank) {
            busiest = (Collision){ways[bank], bank, in_bank[bank]};
        }
    }
    return busiest;
}

BankCost bank_slot_cost(const Layout *layout, const Instruction *instruction, size_t slot,
                        const uint32_t *addresses, LaneSet active)
{
    const uint32_t turns = layout->group_count > 0 ? layout->group_count : lanes_count(active);
    BankCost cost = {.base_cycles = turns * layout->cycles, .evidence = layout->evidence};
    if (bank_misaligned_lanes(instruction, addresses, active) != 0) {
        cost.verdict = BANK_MISALIGNED;
        return cost;
    }
    if (layout->group_count == 0) {
        cost.verdict = layout->evidence == EVIDENCE_NONE ? BANK_UNKNOWN : BANK_SERIAL;
        return cost;
    }
    for (uint32_t group = 0; group < layout->group_count; group++) {
        const LaneSet lanes = layout->groups[group] & active;
        const uint32_t ways = bank_busiest(layout, instruction, slot, addresses, lanes).ways;
        cost.extra_cycles += ways > 1 ? ways - 1 : 0;
        cost.ways = MAX(cost.ways, ways);
    }
    cost.verdict = cost.ways > 1 ? BANK_CONFLICT : BANK_CLEAN;
    return cost;
}

BankCost bank_cost(const Layout *layout, const Instruction *instruction, const uint32_t *addresses,
                   LaneSet active)
{
    BankCost sum = {0};
    for (size_t slot = 0; slot < instruction_addresses(instruction); slot++) {
        bank_cost_add(&sum, bank_slot_cost(layout, instruction, slot, addresses, active));
    }
    return sum;
}

void bank_cost_add(BankCost *sum, BankCost part)
{
    sum->verdict = MAX(sum->verdict, part.verdict);
    sum->ways = MAX(sum->ways, part.ways);
    sum->base_cycles += part.base_cycles;
    sum->extra_cycles += part.extra_cycles;
    sum->evidence = MAX(sum->evidence, part.evidence);
}

uint32_t bank_cost_cycles(BankCost cost)
{
    return cost.base_cycles + cost.extra_cycles;
}

bool bank_cost_is_counted(BankCost cost)
{
    return cost.verdict == BANK_CLEAN || cost.verdict == BANK_CONFLICT;
}

const Layout *bank_layouts(Arena *arena, const BankFile *file, const Machine *machine,
                           const Sequence *sequence)
{
    Layout *layouts = NEW(arena, Layout, sequence->count);
    for (size_t index = 0; index < sequence->count; index++) {
        layouts[index] = bank_file_find(file, machine, &sequence->instructions[index]);
    }
    return layouts;
}

BankCost bank_sequence_cost(const Layout *layouts, const Sequence *sequence,
                            const uint32_t *addresses, LaneSet active)
{
    BankCost sum = {0};
    for (size_t index = 0; index < sequence->count; index++) {
        bank_cost_add(
            &sum, bank_cost(&layouts[index], &sequence->instructions[index], addresses, active));
    }
    return sum;
}
