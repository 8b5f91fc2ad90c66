/* Checks a DS instruction's addresses, and works out what it costs by the clock rule of
 * docs/simulator.md. Conflicts come from the bank model. The rest is made up, so that tests have
 * known answers: it is not a model of any GPU, and must never be tuned to resemble one. Data move
 * only in a verifying launch, through lds_effect.c. */
#include "sim/wave.h"

#include "banks/model.h"
#include "base/limits.h"
#include "isa/sequence.h"

#include <math.h>
#include <string.h>

#define LATENCY_CYCLES 64.0
#define LONE_WAVE_FACTOR 2.0
#define MISALIGNMENT_FACTOR 2.0

static bool check_m0(const SimWave *wave, const Operation *operation, Error *error)
{
    return operation->addressing != ADDRESSING_LANE_ID ||
           (wave->scalar_states[SGPR_M0].written &&
            wave->registers.scalars[SGPR_M0].bits.value % 4 == 0) ||
           FAIL(error, EXIT_UNUSABLE, "addtid adds M0, which is not set to a multiple of 4");
}

static bool check_addresses(const Dispatch *dispatch, LdsAccess *access, Error *error)
{
    const Operation *operation = access->op->ds.operation;
    const uint32_t lanes = access->machine->wave_size;
    if (operation->direction == ACCESS_CROSSLANE) {
        return true;
    }
    if (operation->action == ACTION_LOAD_TRANSPOSED && access->exec != lanes_below(lanes)) {
        return FAIL(error, EXIT_UNUSABLE, "a transposed read needs every lane on");
    }
    const uint32_t low_bits = power_of_two_at_least(operation->bytes) - 1;
    const uint32_t forbidden = operation_is_plain(operation) ? 0 : low_bits;
    const uint32_t kept_bits = dispatch->settings->drop_low_bits != 0 ? ~low_bits : UINT32_MAX;
    const int64_t last_address = (int64_t)dispatch->lds_bytes - operation->bytes;
    for (size_t slot = 0; slot < instruction_addresses(&access->op->ds); slot++) {
        EACH_LANE (lane, access->exec) {
            uint32_t *address = &access->addresses[slot][lane];
            if ((*address & forbidden) != 0) {
                return FAIL(error, EXIT_UNUSABLE,
                            "lane %u's address %u is misaligned, which can hang a GPU", lane,
                            *address);
            }
            *address &= kept_bits;
            if (*address > last_address) {
                return FAIL(error, EXIT_UNUSABLE,
                            "lane %u's address %u is out of range of the %u bytes of LDS", lane,
                            *address, dispatch->lds_bytes);
            }
        }
    }
    return true;
}

/* Neighbouring lanes go together, as many as fill the banks once and at most 32. */
static Layout invented_layout(const Machine *machine, const Instruction *instruction)
{
    Layout layout = {
        .banks = machine->target.family->banks, .cycles = 1, .evidence = EVIDENCE_SIMULATED};
    const uint32_t filling = layout.banks * BANK_BYTES / bank_alignment(instruction);
    const uint32_t size = MIN(filling, 32);
    for (uint32_t first = 0; first < machine->wave_size; first += size) {
        layout.groups[layout.group_count++] = lanes_below(size) << first;
    }
    return layout;
}

static double bank_cycles(const LdsAccess *access, const BankFile *layouts)
{
    Instruction instruction = access->op->ds;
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
    /* Those addresses include the first offset. */
    instruction.offsets[1] -= instruction.offsets[0];
    instruction.offsets[0] = 0;
    const BankCost cost = bank_cost(&layout, &instruction, aligned, access->exec);
    return (cost.base_cycles + cost.extra_cycles) * (misaligned ? MISALIGNMENT_FACTOR : 1);
}

/* The cycles for which one wave's access keeps its unit's LDS busy. */
static double access_cost(const LdsAccess *access, const Settings *settings)
{
    const uint32_t sets_of_banks = machine_sets_of_banks(access->machine);
    return fmax(bank_cycles(access, &settings->layouts) / sets_of_banks * settings->cost_factor,
                settings->floor_cycles);
}

/* The same access a little earlier, with nothing between that could change its addresses or lanes;
 * NULL if there is none. This finds the last repeat of a timed loop's sequence. */
static const Op *earlier_repeat(const LoadedKernel *kernel, const Op *op)
{
    for (const Op *earlier = op; earlier > kernel->program.ops.items &&
                                 earlier != kernel->loop_start &&
                                 op - earlier <= LIMIT_SEQUENCE_INSTRUCTIONS;) {
        earlier--;
        if (earlier->kind == OP_WAIT) {
            continue;
        }
        if (earlier->kind != OP_DS ||
            operands_overlap(earlier->results[0], op->sources[SOURCE_ADDRESS])) {
            return NULL;
        }
        if (strcmp(earlier->text, op->text) == 0) {
            return earlier;
        }
    }
    return NULL;
}

bool lds_execute(SimWave *wave, const Op *op, Error *error)
{
    const Dispatch *dispatch = wave->dispatch;
    const LoadedKernel *kernel = dispatch->kernel;
    if (!sim_wave_claim_loading(wave, op, COUNTER_DS, error) ||
        !check_m0(wave, op->ds.operation, error) || !sim_wave_use_path(wave, PATH_LDS, error)) {
        return false;
    }
    const Op *repeated = earlier_repeat(kernel, op);
    double *cost = &dispatch->costs[op - kernel->program.ops.items];
    if (repeated != NULL) {
        *cost = dispatch->costs[repeated - kernel->program.ops.items];
    }
    if (repeated == NULL || dispatch->verifies) {
        LdsAccess access = {.machine = &kernel->machine,
                            .op = op,
                            .exec = wave_active(&wave->registers).surely,
                            .registers = &wave->registers,
                            .lds = wave->lds};
        lds_find_addresses(&access);
        if (!check_addresses(dispatch, &access, error)) {
            return false;
        }
        if (dispatch->verifies) {
            lds_apply(&access);
        }
        /* The waves of a timed launch, and the passes of its loops, all have one pattern. */
        *cost = *cost != 0 ? *cost : access_cost(&access, dispatch->settings);
    }
    wave->unwaited_cost += *cost;
    return true;
}

void lds_wait(SimWave *wave)
{
    const double cost = wave->unwaited_cost;
    if (cost > 0) {
        wave->cycles +=
            fmax(cost * wave->dispatch->resident_waves, cost * LONE_WAVE_FACTOR + LATENCY_CYCLES);
    }
    wave->unwaited_cost = 0;
}
