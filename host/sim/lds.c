#include "sim/lds.h"

#include "banks/layout.h"
#include "base/limits.h"
#include "isa/sequence.h"
#include "sim/dispatch.h"
#include "sim/lds_cost.h"

#include <math.h>
#include <string.h>

/* Invented, like the costs. */
#define LATENCY_CYCLES 64.0
#define LONE_WAVE_FACTOR 2.0

/* The manuals of gfx9 clamp addresses to M0, and ask for -1. addtid adds M0 instead, and needs 0.
 */
static bool check_m0(const Wave *wave, const Operation *operation, Error *error)
{
    const uint32_t m0 = wave->scalars[SGPR_M0];
    const bool written = wave->states[SGPR_M0].written;
    if (operation->addressing == ADDRESSING_LANE_ID) {
        return (written && m0 % 4 == 0) ||
               FAIL(error, EXIT_UNUSABLE, "addtid adds M0, which is not set to a multiple of 4");
    }
    return wave->dispatch->program->machine.target.family->generation != 9 ||
           (written && (m0 == UINT32_MAX || m0 == 0)) ||
           FAIL(error, EXIT_UNUSABLE, "gfx9 clamps LDS addresses to M0, which is not -1");
}

static bool check_registers(Wave *wave, const Op *op, Error *error)
{
    /* A result comes first, and is claimed last: it may be the address too. */
    for (size_t index = op->ds_spelling.operand_count; index-- > 0;) {
        const VgprRange range = op->ds_spelling.operands[index];
        const Operand operand = {FIRST_VGPR + range.first, range.count};
        if (index == 0 && op->ds.operation->returns
                ? !wave_claim_loading(wave, operand, COUNTER_DS, error)
                : !wave_check_read(wave, operand, error)) {
            return false;
        }
    }
    return check_m0(wave, op->ds.operation, error) && wave_use_path(wave, PATH_LDS, error);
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
static const Op *earlier_repeat(const Program *program, const Op *op)
{
    const VgprRange address = instruction_address_operand(&op->ds, &op->ds_spelling);
    for (const Op *earlier = op; earlier > program->ops.items && !earlier->starts_timed_loop &&
                                 op - earlier <= LIMIT_SEQUENCE_INSTRUCTIONS;) {
        earlier--;
        if (earlier->opcode == OP_WAIT) {
            continue;
        }
        const VgprRange result = earlier->ds_spelling.operands[0];
        if (earlier->opcode != OP_DS ||
            (earlier->ds.operation->returns && address.first - result.first < result.count)) {
            return NULL;
        }
        if (strcmp(earlier->text, op->text) == 0) {
            return earlier;
        }
    }
    return NULL;
}

bool lds_execute(Wave *wave, const Op *op, Error *error)
{
    const Dispatch *dispatch = wave->dispatch;
    const Program *program = dispatch->program;
    wave->issued[COUNTER_DS]++;
    if (!check_registers(wave, op, error)) {
        return false;
    }
    /* A timed launch saves no data, so none need move. */
    const bool moves_data = dispatch_arguments(dispatch).saves != 0;
    const Op *repeated = earlier_repeat(program, op);
    double *cost = &dispatch->costs[op - program->ops.items];
    *cost = repeated != NULL ? cost[repeated - op] : *cost;
    if (repeated == NULL || moves_data) {
        LdsAccess access = {.machine = &program->machine,
                            .instruction = &op->ds,
                            .written = &op->ds_spelling,
                            .exec = wave_active_lanes(wave),
                            .vectors = wave->vectors,
                            .lds = wave->lds};
        lds_find_addresses(&access, wave->scalars[SGPR_M0]);
        if (!check_addresses(dispatch, &access, error)) {
            return false;
        }
        if (moves_data) {
            lds_apply(&access);
        }
        /* The waves of a timed launch, and the passes of its loops, all have one pattern. */
        *cost = *cost != 0 ? *cost : lds_cost(&access, dispatch->settings);
    }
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
