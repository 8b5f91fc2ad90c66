/* Checks a DS instruction's addresses, and charges its wave what the cost model says. Data move
 * only in a verifying launch, through lds_effect.c. */
#include "time/sim/wave.h"

#include "base/limits.h"
#include "gpu/isa/sequence.h"

#include <math.h>
#include <string.h>

/* Its constants stand in on a chip for which the model has none, so that time passes there too. */
#define STAND_IN_TARGET "gfx1201"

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

static Layout layout_of(const Machine *machine, const Instruction *instruction,
                        const BankFile *file)
{
    Layout layout = bank_file_find(file, machine, instruction);
    if (!figure_is_known(layout.costs.port)) {
        Machine stand_in = *machine;
        target_find(STAND_IN_TARGET, &stand_in.target);
        stand_in.mode = MODE_WGP;
        const Layout borrowed = bank_file_find(file, &stand_in, instruction);
        layout = layout.evidence == EVIDENCE_NONE ? borrowed : layout;
        layout.costs = borrowed.costs;
    }
    return layout;
}

static LdsCost access_cost(const LdsAccess *access, const Settings *settings)
{
    Instruction instruction = access->op->ds;
    const Layout layout = layout_of(access->machine, &instruction, &settings->layouts);
    /* These addresses include the first offset. */
    const uint32_t *addresses = access->addresses[0];
    instruction.offsets[1] -= instruction.offsets[0];
    instruction.offsets[0] = 0;
    const BankCost banks = bank_cost(&layout, &instruction, addresses, access->exec);
    LdsCost cost = lds_cost(&layout, &instruction, banks, addresses, access->exec);
    if (!figure_is_known(cost.busy)) {
        /* Nothing is known of its banks, so it takes its port's time. */
        const Figure port = layout.costs.port;
        cost = (LdsCost){
            {port.cycles / layout.costs.ports, port.evidence}, port, layout.costs.latency};
    }
    Figure *figures[] = {&cost.busy, &cost.one_port, &cost.latency};
    ARRAY_EACH (figure, figures) {
        (*figure)->cycles = fmax((*figure)->cycles * settings->cost_factor, settings->floor_cycles);
    }
    return cost;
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
    LdsCost *cost = &dispatch->costs[op - kernel->program.ops.items];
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
        *cost = cost->busy.cycles != 0 ? *cost : access_cost(&access, dispatch->settings);
    }
    lds_cost_add(&wave->unwaited, *cost);
    return true;
}

void lds_wait(SimWave *wave)
{
    const uint32_t waves = wave->dispatch->resident_waves;
    wave->cycles += fmax(waves * lds_cost_for_waves(wave->unwaited, waves).cycles,
                         wave->unwaited.latency.cycles);
    wave->unwaited = (LdsCost){0};
}
