/* Conflicts come from the bank model. The rest is made up, so that tests have known answers: it is
 * not a model of any GPU, and must never be tuned to resemble one. */
#include "sim/lds_cost.h"

#include "banks/model.h"

#include <math.h>

#define MISALIGNMENT_FACTOR 2.0

/* Neighbouring lanes go together, as many as fill the banks once and at most 32. */
static Layout invented_layout(const Machine *machine, const Instruction *instruction)
{
    Layout layout = {
        .banks = machine->target.family->banks, .cycles = 1, .evidence = EVIDENCE_SIMULATED};
    const uint32_t filling = layout.banks * BANK_BYTES / bank_alignment(instruction);
    const uint32_t size = filling < 32 ? filling : 32;
    for (uint32_t first = 0; first < machine->wave_size; first += size) {
        layout.groups[layout.group_count++] = lanes_below(size) << first;
    }
    return layout;
}

static double bank_cycles(const LdsAccess *access, const BankFile *layouts)
{
    Instruction instruction = *access->instruction;
    Layout layout = bank_file_find(layouts, access->machine, &instruction);
    if (layout.evidence == EVIDENCE_NONE) {
        layout = invented_layout(access->machine, &instruction);
    }
    if (instruction.direction == ACCESS_CROSSLANE) {
        return layout.group_count;
    }
    /* The model counts no conflicts of a misaligned access, so it gets the aligned one below. */
    uint32_t aligned[MAX_WAVE_SIZE];
    bool misaligned = false;
    for (uint32_t lane = 0; lane < access->machine->wave_size; lane++) {
        aligned[lane] = access->addresses[0][lane] & ~(bank_alignment(&instruction) - 1);
        misaligned |=
            aligned[lane] != access->addresses[0][lane] && (access->exec >> lane & 1) != 0;
    }
    instruction.offsets[1] -= instruction.offsets[0];
    instruction.offsets[0] = 0;
    const BankCost cost = bank_cost(&layout, &instruction, aligned, access->exec);
    return (cost.base_cycles + cost.extra_cycles) * (misaligned ? MISALIGNMENT_FACTOR : 1);
}

double lds_cost(const LdsAccess *access, const Settings *settings)
{
    const uint32_t sets_of_banks = machine_sets_of_banks(access->machine);
    return fmax(bank_cycles(access, &settings->layouts) / sets_of_banks * settings->cost_factor,
                settings->floor_cycles);
}
