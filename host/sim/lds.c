#include "sim/lds.h"

#include "banks/layout.h"
#include "base/limits.h"
#include "isa/sequence.h"
#include "sim/lds_cost.h"

#include <math.h>
#include <string.h>

/* Invented, like the costs. */
#define LATENCY_CYCLES 64.0
#define LONE_WAVE_FACTOR 2.0

static bool check_m0(const SimWave *wave, const Operation *operation, Error *error)
{
    return operation->addressing != ADDRESSING_LANE_ID ||
           (wave->scalar_states[SGPR_M0].written &&
            wave->registers.scalars[SGPR_M0].bits.value % 4 == 0) ||
           FAIL(error, EXIT_UNUSABLE, "addtid adds M0, which is not set to a multiple of 4");
}

static bool check_addresses(const Dispatch *dispatch, LdsAccess *access, Error *error)
{
    const Operation *operation = access->instruction->operation;
    const uint32_t lanes = access->machine->wave_size;
    if (operation->direction == ACCESS_CROSSLANE) {
        return true;
    }
    if (operation->action == ACTION_LOAD_TRANSPOSED && access->exec != lanes_below(lanes)) {
        return FAIL(error, EXIT_UNUSABLE, "a transposed read needs every lane on");
    }
    const uint32_t low_bits = power_of_two_at_least(operation->bytes) - 1;
    const uint32_t forbidden = operation_is_plain(operation) ? 0 : low_bits;
    for (size_t slot = 0; slot < instruction_addresses(access->instruction); slot++) {
        for (uint64_t rest = access->exec; rest != 0; rest &= rest - 1) {
            const int lane = __builtin_ctzll(rest);
            uint32_t *address = &access->addresses[slot][lane];
            if ((*address & forbidden) != 0) {
                return FAIL(error, EXIT_UNUSABLE,
                            "lane %d's address %u is misaligned, which can hang a GPU", lane,
                            *address);
            }
            *address &= dispatch->settings->drop_low_bits != 0 ? ~low_bits : UINT32_MAX;
            if ((uint64_t)*address + operation->bytes > dispatch->lds_bytes) {
                return FAIL(error, EXIT_UNUSABLE,
                            "lane %d's address %u is out of range of the %u bytes of LDS", lane,
                            *address, dispatch->lds_bytes);
            }
        }
    }
    return true;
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
    *cost = repeated != NULL ? cost[repeated - op] : *cost;
    if (repeated == NULL || dispatch->verifies) {
        LdsAccess access = {.machine = &kernel->machine,
                            .instruction = &op->ds,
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
        *cost = *cost != 0 ? *cost : lds_cost(&access, dispatch->settings);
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
