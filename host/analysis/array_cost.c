#include "analysis/array_cost.h"

BankFile array_layouts(Arena *arena)
{
    BankFile layouts = {0};
    Error error;
    if (!bank_file_load(arena, NULL, &layouts, &error)) {
        note("%s", error.message);
        abort(); /* the file is compiled in, so no user meets this */
    }
    return layouts;
}

ArrayCost array_cost(const BankFile *layouts, const char *target, uint32_t wave_size,
                     const Sequence *sequence, uint32_t offset)
{
    if (sequence == NULL) {
        return (ArrayCost){.evidence = EVIDENCE_NONE};
    }
    Target chip;
    Machine machine;
    Error error;
    if (!target_find(target, &chip) ||
        !machine_make(&chip, wave_size, MODE_UNKNOWN, &machine, &error)) {
        return (ArrayCost){.evidence = EVIDENCE_NONE};
    }
    uint32_t addresses[MAX_WAVE_SIZE];
    for (uint32_t lane = 0; lane < MAX_WAVE_SIZE; lane++) {
        addresses[lane] = offset + lane * sequence->dense_stride;
    }
    SCRATCH_ARENA(scratch);
    const BankCost sum = bank_sequence_cost(bank_layouts(&scratch, layouts, &machine, sequence),
                                            sequence, addresses, lanes_below(machine.wave_size));
    return bank_cost_is_counted(sum)
               ? (ArrayCost){false, sum.ways, bank_cost_cycles(sum), sum.evidence}
               : (ArrayCost){sum.verdict == BANK_MISALIGNED, .evidence = EVIDENCE_NONE};
}

uint32_t widest_unaligned_piece(const Sequence *sequence, uint32_t align)
{
    uint32_t widest = 0;
    EACH (instruction, sequence->instructions, sequence->count) {
        const uint32_t place = instruction->offsets[0] - sequence->start;
        if ((align | place) % bank_alignment(instruction) != 0 && instruction->bytes > widest) {
            widest = instruction->bytes;
        }
    }
    return widest;
}

Evidence array_cost_evidence(const ArrayCost *one, const ArrayCost *other)
{
    if (one->cycles == 0 || other->cycles == 0) {
        return one->cycles != 0 ? one->evidence : other->evidence;
    }
    return MAX(one->evidence, other->evidence);
}
