#include "time/plan/case.h"

uint32_t case_lane_address(const Case *item, uint32_t lane)
{
    return item->axes.offset + (item->pattern != NULL ? item->pattern->addresses.items[lane]
                                                      : lane * item->axes.stride);
}

LaneSet case_active_lanes(const Case *item, uint32_t wave_size)
{
    LaneSet active = item->pattern != NULL ? item->pattern->active : lanes_below(wave_size);
    while (item->axes.lanes != 0 && lanes_count(active) > item->axes.lanes) {
        active ^= UINT64_C(1) << (MAX_WAVE_SIZE - 1 - __builtin_clzll(active));
    }
    return active;
}

uint32_t case_span(const Case *item, uint32_t wave_size)
{
    uint32_t highest = 0;
    EACH_LANE (lane, case_active_lanes(item, wave_size)) {
        const uint32_t address = case_lane_address(item, lane);
        highest = MAX(highest, address);
    }
    return highest + item->sequence->extent;
}

Row case_row(const Case *item)
{
    Row row = row_blank();
    row.label = item->sequence->label;
    row.sequence = item->sequence;
    row.axes = item->axes;
    row.addresses = item->pattern != NULL ? item->pattern->text : "";
    return row;
}

/* These bounds are several times the worst that anyone has published: stores take 2 to 3 times
 * their bank cycles, a misaligned access a cycle for each lane, a float add three, and a load
 * returns in 32 to 52. docs/method.md states them. */
enum {
    MOST_PER_BANK_CYCLE = 8,
    MOST_PER_INSTRUCTION = 16,
    MOST_PER_LANE = 4,
    MOST_PER_LANE_OF_ATOMIC = 16,
    MOST_TO_ISSUE = 64, /* for a wave that no other overlaps */
    MOST_LATENCY = 512
};

static double most_for_instruction(const Instruction *instruction, BankCost cost,
                                   uint32_t wave_size)
{
    /* The counters show an atomic's bank cycles, but nobody has timed most of them. */
    if (instruction->direction == ACCESS_ATOMIC) {
        return (double)MOST_PER_LANE_OF_ATOMIC * wave_size *
               (double)instruction_addresses(instruction);
    }
    return bank_cost_is_counted(cost)
               ? MOST_PER_BANK_CYCLE * bank_cost_cycles(cost) + MOST_PER_INSTRUCTION
               : (double)MOST_PER_LANE * wave_size * (double)instruction_addresses(instruction);
}

double case_most_cycles(const Layout *layouts, const Case *item, uint32_t wave_size)
{
    const LaneSet active = case_active_lanes(item, wave_size);
    uint32_t addresses[MAX_WAVE_SIZE] = {0};
    EACH_LANE (lane, active) {
        addresses[lane] = case_lane_address(item, lane);
    }
    double most = item->axes.metric == METRIC_LATENCY ? MOST_LATENCY : 0;
    for (size_t index = 0; index < item->sequence->count; index++) {
        const Instruction *instruction = &item->sequence->instructions[index];
        const BankCost cost = bank_cost(&layouts[index], instruction, addresses, active);
        most += most_for_instruction(instruction, cost, wave_size) +
                (double)MOST_TO_ISSUE / item->axes.waves;
    }
    return most;
}
