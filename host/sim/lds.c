/* The clock rule is made up, so that tests have known answers. It is not a model of any GPU, and
 * must never be tuned to resemble one. docs/simulator.md states it. */
#include "sim/lds.h"

#include <math.h>
#include <string.h>

#define LATENCY_CYCLES 64.0
#define MISALIGNMENT_FACTOR 2.0
#define LONE_WAVE_FACTOR 2.0

enum { MOST_BANKS = 64, MOST_LDS_WORDS = (160 << 10) / BANK_BYTES };

typedef struct {
    uint64_t seen[MOST_LDS_WORDS / 64];
    uint32_t words_in_bank[MOST_BANKS];
    uint32_t busiest;
    bool misaligned;
} Traffic;

/* Lanes that touch the same word share it. */
static void count_words(Traffic *traffic, uint32_t address, uint32_t bytes, uint32_t banks)
{
    for (uint32_t word = address / BANK_BYTES; word <= (address + bytes - 1) / BANK_BYTES; word++) {
        const uint64_t bit = UINT64_C(1) << word % 64;
        if ((traffic->seen[word / 64] & bit) == 0) {
            traffic->seen[word / 64] |= bit;
            const uint32_t depth = ++traffic->words_in_bank[word & (banks - 1)];
            traffic->busiest = depth > traffic->busiest ? depth : traffic->busiest;
        }
    }
}

static void transfer(Wave *wave, const Instruction *ds, uint32_t first, uint32_t lane,
                     uint8_t *memory)
{
    for (uint32_t done = 0; done < ds->bytes; done += 4, first++) {
        uint32_t *word = &wave->vectors[first][lane];
        const size_t size = ds->bytes < 4 ? ds->bytes : 4;
        if (ds->direction == DIRECTION_WRITE) {
            memcpy(memory + done, word, size);
        } else {
            *word = 0;
            memcpy(word, memory + done, size);
        }
    }
}

static bool check_registers(Wave *wave, const Op *op, Error *error)
{
    const Machine *machine = &wave->dispatch->program->machine;
    if (!target_is_rdna(&machine->target) &&
        (!wave->states[SGPR_M0].written || wave->scalars[SGPR_M0] != UINT32_MAX)) {
        return FAIL(error, EXIT_UNUSABLE, "gfx9 clamps LDS addresses to M0, which is not -1");
    }
    /* A read's destination comes first, and is claimed last: it may be the address too. */
    for (size_t index = op->ds_spelling.operand_count; index-- > 0;) {
        const VgprRange range = op->ds_spelling.operands[index];
        const Operand operand = {FIRST_VGPR + range.first, range.count};
        if (index == 0 && op->ds.direction == DIRECTION_READ
                ? !wave_claim_loading(wave, operand, COUNTER_DS, error)
                : !wave_check_read(wave, operand, error)) {
            return false;
        }
    }
    return wave_use_path(wave, PATH_LDS, error);
}

bool lds_execute(Wave *wave, const Op *op, Error *error)
{
    const Dispatch *dispatch = wave->dispatch;
    const Instruction *ds = &op->ds;
    wave->issued[COUNTER_DS]++;
    if (!check_registers(wave, op, error)) {
        return false;
    }
    double *cost = &dispatch->costs[op - dispatch->program->ops.items];
    if (wave->stands_in) {
        wave->unwaited_cost += *cost;
        return true;
    }
    const uint32_t peak = machine_peak_bytes_per_clock(&dispatch->program->machine);
    const uint32_t low_bits = (ds->bytes == 12 ? 16 : ds->bytes) - 1;
    const uint32_t dropped = dispatch->settings->drop_low_bits != 0 ? low_bits : 0;
    const size_t addresses = instruction_addresses(ds);
    uint32_t bases[MAX_WAVE_SIZE];
    memcpy(bases, wave->vectors[instruction_address_operand(ds, &op->ds_spelling).first],
           sizeof bases);
    Traffic traffic = {0};
    for (size_t slot = 0; slot < addresses; slot++) {
        const uint32_t first = instruction_data_register(ds, &op->ds_spelling, slot);
        for (uint32_t lane = 0; lane < wave->lanes; lane++) {
            const uint32_t address = (bases[lane] + ds->offsets[slot]) & ~dropped;
            if ((uint64_t)address + ds->bytes > dispatch->lds_bytes) {
                return FAIL(error, EXIT_UNUSABLE,
                            "lane %u's address %u is out of range of the %u bytes of LDS", lane,
                            address, dispatch->lds_bytes);
            }
            traffic.misaligned |= (address & low_bits) != 0;
            count_words(&traffic, address, ds->bytes, peak / BANK_BYTES);
            transfer(wave, ds, first, lane, wave->lds + address);
        }
    }
    const double width_cycles = ceil((double)(wave->lanes * addresses * ds->bytes) / peak);
    *cost = fmax(width_cycles, traffic.busiest) * (traffic.misaligned ? MISALIGNMENT_FACTOR : 1) *
            dispatch->settings->cost_factor;
    wave->unwaited_cost += *cost;
    return true;
}

void lds_wait(Wave *wave)
{
    const double cost = wave->unwaited_cost;
    if (cost > 0) {
        wave->cycles +=
            fmax(cost * wave->dispatch->resident_waves, cost * LONE_WAVE_FACTOR + LATENCY_CYCLES);
    }
    wave->unwaited_cost = 0;
}
