#include "sim/execute.h"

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

static uint64_t get_wide(const Wave *wave, Operand operand)
{
    return wave_get(wave, operand, 0, 0) | (uint64_t)wave_get(wave, operand, 1, 0) << 32;
}

static void set_scalars(Wave *wave, Operand operand, uint64_t value)
{
    for (uint32_t word = 0; word < operand.count && word < 2; word++) {
        wave_set(wave, operand, word, 0, (uint32_t)(value >> 32 * word));
    }
}

static uint32_t compute(Wave *wave, Opcode opcode, uint32_t left, uint32_t right, bool scalar)
{
    uint32_t result = left;
    bool scc = wave->scc;
    switch (opcode) {
    case OP_ADD:
        result = left + right;
        scc = ((left ^ result) & (right ^ result)) >> 31 != 0;
        break;
    case OP_SUBTRACT:
    case OP_SUBTRACT_BORROW: {
        const uint64_t taken = (uint64_t)right + (opcode == OP_SUBTRACT_BORROW && wave->scc);
        result = (uint32_t)(left - taken);
        scc = taken > left;
        break;
    }
    case OP_SHIFT:
        result = left << right % 32;
        scc = result != 0;
        break;
    case OP_SHIFT_REVERSED:
        result = right << left % 32;
        break;
    case OP_MINIMUM:
        result = left < right ? left : right;
        break;
    case OP_SELECT:
        result = wave->scc ? left : right;
        break;
    default:
        break;
    }
    wave->scc = scalar ? scc : wave->scc;
    return result;
}

static bool execute_arithmetic(Wave *wave, const Op *op, Error *error)
{
    const Operand *operands = op->operands;
    if (!wave_check_read(wave, operands[1], error) || !wave_check_read(wave, operands[2], error) ||
        !wave_claim(wave, operands[0], error)) {
        return false;
    }
    if (op->opcode == OP_SUBTRACT_64) {
        set_scalars(wave, operands[0], get_wide(wave, operands[1]) - get_wide(wave, operands[2]));
        return true;
    }
    const bool scalar = operands[0].value < FIRST_VGPR;
    for (uint32_t word = 0; word < operands[0].count; word++) {
        for (uint32_t lane = 0; lane < (scalar ? 1 : wave->lanes); lane++) {
            wave_set(wave, operands[0], word, lane,
                     compute(wave, op->opcode, wave_get(wave, operands[1], word, lane),
                             wave_get(wave, operands[2], word, lane), scalar));
        }
    }
    return true;
}

static bool execute_compare(Wave *wave, const Op *op, Error *error)
{
    const Operand *operands = op->operands;
    if (!wave_check_read(wave, operands[0], error) || !wave_check_read(wave, operands[1], error)) {
        return false;
    }
    const uint32_t left = wave_get(wave, operands[0], 0, 0);
    const uint32_t right = wave_get(wave, operands[1], 0, 0);
    wave->scc = op->opcode >= OP_EQUAL ? (left == right) == (op->opcode == OP_EQUAL)
                                       : (left < right) == (op->opcode == OP_BELOW);
    return true;
}

static bool execute_counter_read(Wave *wave, const Op *op, Error *error)
{
    set_scalars(wave, op->operands[0],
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
    if (!wave_check_read(wave, operands[1], error)) {
        return false;
    }
    const uint64_t offset =
        get_wide(wave, operands[1]) + wave_get(wave, operands[2], 0, 0) - ARGUMENTS_ADDRESS;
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
        loads || !target_is_rdna(&wave->dispatch->program->machine.target);
    if (!wave_use_path(wave, PATH_VMEM, error) || !wave_check_read(wave, offsets, error) ||
        !wave_check_read(wave, op->operands[2], error) ||
        !(loads ? wave_claim_loading(wave, data, COUNTER_VMEM, error)
                : wave_check_read(wave, data, error))) {
        return false;
    }
    const uint64_t base = get_wide(wave, op->operands[2]) + op->offset;
    for (uint32_t lane = 0; lane < wave->lanes; lane++) {
        uint8_t *memory = memory_at(wave->dispatch->memory, base + wave_get(wave, offsets, 0, lane),
                                    data.count * sizeof(uint32_t));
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

/* Only DS instructions heed EXEC here, so it must be whole again when the timed loop is over. */
static bool check_all_lanes_on(const Wave *wave, Error *error)
{
    return (wave_lane_is_on(wave, 0) && wave_lane_is_on(wave, wave->lanes - 1)) ||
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
        uint32_t *remaining = &wave->scalars[op[-1].operands[0].value];
        if (!wave->scc && *remaining > 0) {
            wave->cycles += (wave->cycles - wave->pass_started) * (*remaining + 1.0);
            *remaining = UINT32_MAX;
            wave->scc = true;
        }
    }
    if (op->opcode == OP_BRANCH || wave->scc == (op->opcode == OP_BRANCH_IF)) {
        wave->next = op->target;
    }
    return true;
}

static bool execute(Wave *wave, const Op *op, Error *error)
{
    switch (op->opcode) {
    case OP_UNKNOWN:
        return FAIL(error, EXIT_UNUSABLE, "unknown instruction");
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
    case OP_BRANCH_IF:
    case OP_BRANCH_UNLESS:
        return execute_branch(wave, op, error);
    case OP_BELOW:
    case OP_NOT_BELOW:
    case OP_EQUAL:
    case OP_NOT_EQUAL:
        return execute_compare(wave, op, error);
    case OP_MEMTIME:
    case OP_CYCLES_LOW:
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
        return execute_arithmetic(wave, op, error);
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
