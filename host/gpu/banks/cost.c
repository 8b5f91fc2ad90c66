#include "gpu/banks/cost.h"

/* An access that sends data as well as an address waits this much longer. */
enum { DATA_LATENCY = 2 };

/* Two waves share a port: an RX 9070 XT puts them on one CU of a WGP. */
enum { WAVES_ON_ONE_PORT = 2 };

static Figure scaled(Figure figure, double factor)
{
    return (Figure){figure.cycles * factor, figure.evidence};
}

static Figure longer(Figure left, Figure right)
{
    if (!figure_is_known(left) || !figure_is_known(right)) {
        return NO_FIGURE;
    }
    return left.cycles >= right.cycles ? left : right;
}

static Figure total(Figure left, Figure right)
{
    const Figure sum = {left.cycles + right.cycles, MAX(left.evidence, right.evidence)};
    return figure_is_known(sum) ? sum : NO_FIGURE;
}

/* The lanes are served one by one. */
static Figure misaligned_cycles(const CostConstants *costs, const Instruction *instruction,
                                const uint32_t *addresses, LaneSet active)
{
    uint32_t address_bits = 0;
    EACH_LANE (lane, active) {
        address_bits |= bank_address(instruction, 0, addresses, lane);
    }
    const bool splits = address_bits % BANK_BYTES != 0 && figure_is_known(costs->split_dword);
    return scaled(splits ? costs->split_dword : costs->misaligned,
                  (double)instruction_addresses(instruction) * lanes_count(active));
}

/* Over all lane groups: the most lanes that share an address, where any do. */
static uint32_t same_word_turns(const Layout *layout, const uint32_t *addresses, LaneSet active)
{
    uint32_t turns = 0;
    EACH (group, layout->groups, layout->group_count) {
        uint32_t most = 0;
        EACH_LANE (lane, *group & active) {
            uint32_t sharing = 0;
            EACH_LANE (other, *group & active) {
                sharing += addresses[other] == addresses[lane];
            }
            most = MAX(most, sharing);
        }
        turns += most > 1 ? most : 0;
    }
    return turns;
}

static Figure bank_cycles(const Layout *layout, const Instruction *instruction, BankCost banks,
                          const uint32_t *addresses, LaneSet active)
{
    const CostConstants *costs = &layout->costs;
    const Figure counted = {bank_cost_cycles(banks), banks.evidence};
    if (instruction->direction == ACCESS_CROSSLANE) {
        return costs->cross_lane;
    }
    if (banks.verdict == BANK_MISALIGNED) {
        return longer(misaligned_cycles(costs, instruction, addresses, active), counted);
    }
    if (banks.verdict == BANK_CONFLICT && figure_is_known(costs->same_word)) {
        const size_t turns =
            instruction_addresses(instruction) * same_word_turns(layout, addresses, active);
        return longer(counted, scaled(costs->same_word, (double)turns));
    }
    return counted;
}

LdsCost lds_cost(const Layout *layout, const Instruction *instruction, BankCost banks,
                 const uint32_t *addresses, LaneSet active)
{
    const CostConstants *costs = &layout->costs;
    const Figure bank = bank_cycles(layout, instruction, banks, addresses, active);
    Figure wait = costs->latency;
    wait.cycles += instruction_words_per_address(instruction) - 1 +
                   (dwords_sent(instruction) > 1 ? DATA_LATENCY : 0);
    return (LdsCost){.busy = longer(bank, scaled(costs->port, 1.0 / costs->ports)),
                     .one_port = longer(bank, costs->port),
                     .latency = total(wait, bank)};
}

void lds_cost_add(LdsCost *sum, LdsCost next)
{
    sum->latency = total(sum->one_port, next.latency);
    sum->one_port = total(sum->one_port, next.one_port);
    sum->busy = total(sum->busy, next.busy);
}

Figure lds_cost_for_waves(LdsCost cost, uint32_t waves)
{
    return waves != 0 && waves <= WAVES_ON_ONE_PORT ? cost.one_port : cost.busy;
}

LdsCost lds_sequence_cost(const Layout *layouts, const Sequence *sequence,
                          const uint32_t *addresses, LaneSet active)
{
    LdsCost sum = {0};
    for (size_t index = 0; index < sequence->count; index++) {
        const Instruction *instruction = &sequence->instructions[index];
        const BankCost banks = bank_cost(&layouts[index], instruction, addresses, active);
        lds_cost_add(&sum, lds_cost(&layouts[index], instruction, banks, addresses, active));
    }
    return sum;
}
