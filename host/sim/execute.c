#include "sim/execute.h"

#include "sim/arithmetic.h"
#include "sim/lds.h"

#include <string.h>

enum { MOST_STEPS = 1 << 20 };

/* Far from 0, so that code which ignores the upper half or the start value goes wrong. */
static uint64_t cycle_counter(const Wave *wave)
{
    const uint32_t bits = wave->dispatch->program->machine.target.family->counter_bits;
    const uint64_t count =
        UINT64_C(0x7ffff0000) + (uint64_t)(wave->cycles * wave->dispatch->settings->counter_factor);
    return count & UINT64_MAX >> (64 - bits);
}

static bool execute_counter_read(Wave *wave, const Op *op, Error *error)
{
    wave_set_wide(wave, op->operands[0],
                  cycle_counter(wave) >> (op->opcode == OP_CYCLES_HIGH ? 32 : 0));
    if (op->opcode != OP_MEMTIME) {
        return wave_claim(wave, op->operands[0], error);
    }
    wave->issued[COUNTER_SCALAR]++;
    return wave_claim_loading(wave, op->operands[0], COUNTER_SCALAR, error);
}

static bool execute_argument_load(Wave *wave, const Op *op, Error *error)
{
    const Operand *operands = op->operands;
    const Bytes arguments = wave->dispatch->arguments;
    if (!wave_check_read(wave, operands[1], error) || !wave_check_read(wave, operands[2], error)) {
        return false;
    }
    const uint64_t offset = wave_get_wide(wave, operands[1]) + wave_get_wide(wave, operands[2]) +
                            (uint64_t)op->offset - ARGUMENTS_ADDRESS;
    const size_t size = operands[0].count * sizeof(uint32_t);
    if (offset > arguments.size || size > arguments.size - offset) {
        return FAIL(error, EXIT_UNUSABLE, "it reads past the %zu bytes of arguments",
                    arguments.size);
    }
    memcpy(&wave->scalars[operands[0].value], arguments.data + offset, size);
    wave->issued[COUNTER_SCALAR]++;
    return wave_claim_loading(wave, operands[0], COUNTER_SCALAR, error);
}

static bool execute_global(Wave *wave, const Op *op, Error *error)
{
    const bool loads = op->opcode == OP_GLOBAL_LOAD;
    const Operand data = op->operands[loads ? 0 : 1];
    const Operand offsets = op->operands[loads ? 1 : 0];
    /* From gfx10 on, stores have a counter of their own. */
    wave->issued[COUNTER_VMEM] +=
        loads || wave->dispatch->program->machine.target.family->generation == 9;
    if (!wave_use_path(wave, PATH_VMEM, error) || !wave_check_read(wave, offsets, error) ||
        !wave_check_read(wave, op->operands[2], error) ||
        !(loads ? wave_claim_loading(wave, data, COUNTER_VMEM, error)
                : wave_check_read(wave, data, error))) {
        return false;
    }
    const uint64_t base = wave_get_wide(wave, op->operands[2]) + (uint64_t)op->offset;
    const size_t size = data.count * sizeof(uint32_t);
    uint64_t lane_offsets[MAX_WAVE_SIZE];
    wave_get_lanes(wave, offsets, lane_offsets);
    for (uint64_t left = wave_active_lanes(wave); left != 0; left &= left - 1) {
        const unsigned lane = (unsigned)__builtin_ctzll(left);
        uint8_t *memory =
            memory_at(wave->dispatch->memory,
                      base + lane_offsets[lane] * (op->scales_offset ? size : 1), size);
        if (memory == NULL) {
            return FAIL(error, EXIT_UNUSABLE, "lane %u's address is out of range of every buffer",
                        lane);
        }
        for (uint32_t word = 0; word < data.count; word++, memory += sizeof(uint32_t)) {
            void *held = &wave->vectors[data.value - FIRST_VGPR + word][lane];
            memcpy(loads ? held : memory, loads ? memory : held, sizeof(uint32_t));
        }
    }
    return true;
}

static void execute_wait(Wave *wave, const Op *op)
{
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
        const uint32_t allowed = op->waits[counter];
        /* Scalar loads return in any order, so only a wait for all of them counts. */
        const bool counts = allowed != NO_WAIT && (counter != COUNTER_SCALAR || allowed == 0);
        if (counts && wave->issued[counter] - wave->completed[counter] > allowed) {
            wave->completed[counter] = wave->issued[counter] - allowed;
        }
    }
    if (op->waits[COUNTER_DS] == 0) {
        lds_wait(wave);
    }
}

static bool check_lds_idle(const Wave *wave, Error *error)
{
    return wave->completed[COUNTER_DS] == wave->issued[COUNTER_DS] ||
           FAIL(error, EXIT_UNUSABLE, "a wait is missing: DS instructions are still under way");
}

/* The timed loop changes EXEC behind the compiler's back, so it must leave it whole. */
static bool check_all_lanes_on(const Wave *wave, Error *error)
{
    return (uint32_t)__builtin_popcountll(wave_active_lanes(wave)) == wave->lanes ||
           FAIL(error, EXIT_UNUSABLE, "some lanes are still turned off");
}

static bool execute_branch(Wave *wave, const Op *op, Error *error)
{
    wave->branched = true;
    if (op->ends_timed_loop) {
        if (!check_lds_idle(wave, error)) {
            return false;
        }
        /* Every pass is alike, so a long loop needs only its clock moved on. */
        uint32_t *remaining = &wave->scalars[op[-1].alu.result.value];
        if (!wave->scc && *remaining > 0) {
            wave->cycles += (wave->cycles - wave->pass_started) * (*remaining + 1.0);
            *remaining = UINT32_MAX;
            wave->scc = true;
        }
    }
    const Operand vcc = {SGPR_VCC, wave->dispatch->program->machine.wave_size / 32};
    if (op->test == TEST_VCC && !wave_check_read(wave, vcc, error)) {
        return false;
    }
    const uint64_t tested[] = {[TEST_NOTHING] = 0,
                               [TEST_SCC] = wave->scc,
                               [TEST_VCC] = wave_get_wide(wave, vcc),
                               [TEST_EXEC] = wave_active_lanes(wave)};
    if ((tested[op->test] == 0) == op->wants_zero) {
        wave->next = op->target;
    }
    return true;
}

static bool execute(Wave *wave, const Op *op, Error *error)
{
    switch (op->opcode) {
    case OP_IGNORE:
        return true;
    case OP_END:
        wave->ended = true;
        return true;
    case OP_BARRIER:
        return check_lds_idle(wave, error) && check_all_lanes_on(wave, error);
    case OP_WAIT:
        execute_wait(wave, op);
        return true;
    case OP_STORE_WAIT:
        wave->last_path = PATH_NONE;
        return true;
    case OP_BRANCH:
        return execute_branch(wave, op, error);
    case OP_ALU:
        wave->next += op->is_dual;
        return arithmetic_execute(wave, &op->alu, op->is_dual ? &op[1].alu : NULL, error);
    case OP_MEMTIME:
    case OP_CYCLES:
    case OP_CYCLES_HIGH:
        return execute_counter_read(wave, op, error);
    case OP_LOAD_ARGUMENTS:
        return execute_argument_load(wave, op, error);
    case OP_GLOBAL_LOAD:
    case OP_GLOBAL_STORE:
        return execute_global(wave, op, error);
    case OP_DS:
        return lds_execute(wave, op, error);
    default:
        return FAIL(error, EXIT_UNUSABLE, "unknown instruction");
    }
}

bool execute_to_barrier(Wave *wave, Error *error)
{
    const Program *program = wave->dispatch->program;
    for (int step = 0; step < MOST_STEPS && wave->next < program->ops.count; step++) {
        const Op *op = &program->ops.items[wave->next++];
        if (op->starts_timed_loop) {
            wave->pass_started = wave->cycles;
        }
        if (!execute(wave, op, error)) {
            return FAIL_WITHIN(error, "at '%s'", op->text);
        }
        if (op->opcode == OP_BARRIER || op->opcode == OP_END) {
            return true;
        }
    }
    return FAIL(error, EXIT_UNUSABLE, "the kernel never reaches its end");
}
