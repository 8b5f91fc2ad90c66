#include "scan/conflicts/worst_part.h"

bool worst_part_update(WorstPart *worst, const Instruction *instruction, const Layout *layout,
                       const Visit *visit)
{
    if (worst->misaligned != 0) {
        return false;
    }
    const LaneSet misaligned = bank_misaligned_lanes(instruction, visit->addresses, visit->active);
    bool taken = worst->instruction == NULL || misaligned != 0;
    if (taken) {
        *worst = (WorstPart){instruction, layout, .visit = *visit, .misaligned = misaligned};
    }
    for (size_t slot = 0; slot < instruction_addresses(instruction) && misaligned == 0; slot++) {
        for (uint32_t group = 0; group < layout->group_count; group++) {
            const LaneSet lanes = layout->groups[group];
            const Collision collision =
                bank_busiest(layout, instruction, slot, visit->addresses, lanes & visit->active);
            if (collision.ways > worst->collision.ways) {
                *worst = (WorstPart){instruction, layout, slot, *visit, 0, lanes, collision};
                taken = true;
            }
        }
    }
    return taken;
}

uint32_t worst_part_address(const WorstPart *part, uint32_t lane)
{
    return bank_address(part->instruction, part->slot, part->visit.addresses, lane);
}
