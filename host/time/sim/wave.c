/* Starts a wave, and keeps a state beside each register: whether it was written, and which load is
 * to fill it. Each counter numbers its loads as they are issued, and a wait says how many of them
 * are complete, so a register awaits its load while its number is higher than that. */
#include "time/sim/wave.h"

/* gfx1250 code reads TTMP6 and discards it, unless it runs in a cluster, which ours never do. */
enum { UNDEFINED_WORD = 0x5eadbeef };

static void preset(SimWave *wave, uint32_t index, uint32_t value)
{
    if (index < SCALAR_COUNT) {
        wave->registers.scalars[index] = scalar_known(value);
        wave->scalar_states[index].written = true;
    }
}

void sim_wave_start(Arena *arena, SimWave *wave, const Dispatch *dispatch, uint32_t group,
                    uint32_t first_lane)
{
    const LoadedKernel *kernel = dispatch->kernel;
    const uint32_t size = kernel->machine.wave_size;
    const uint32_t lanes_left = dispatch->group_size - first_lane;
    wave->dispatch = dispatch;
    wave->lanes = lanes_below(MIN(lanes_left, size));
    wave->registers = wave_make(arena, &kernel->program, size, kernel->program.vectors, NULL);
    for (uint32_t index = 0; index < wave->registers.vector_count; index++) {
        vector_set_uniform(&wave->registers.vectors[index], 0);
    }
    Vector *ids = &wave->registers.vectors[0];
    vector_spread(ids);
    for (uint32_t lane = 0; lane < size; lane++) {
        ids->lanes[lane] = first_lane + lane;
    }
    wave->vector_states[0].written = true;
    preset(wave, SGPR_SCC, 0);
    preset(wave, SGPR_EXEC, (uint32_t)wave->lanes);
    preset(wave, SGPR_EXEC + 1, (uint32_t)(wave->lanes >> 32));
    preset(wave, SGPR_TTMP + 6, UNDEFINED_WORD);
    if (kernel->descriptor.arguments_sgpr != NO_SGPR) {
        preset(wave, kernel->descriptor.arguments_sgpr, ARGUMENTS_ADDRESS);
        preset(wave, kernel->descriptor.arguments_sgpr + 1, 0);
    }
    const bool has_id_in_ttmp = kernel->machine.target.family->generation >= 12;
    preset(wave, has_id_in_ttmp ? SGPR_TTMP + 9 : kernel->descriptor.group_id_sgpr, group);
}

static bool refuse(Operand operand, uint32_t word, const char *reason, Error *error)
{
    return FAIL(error, EXIT_UNUSABLE, "%c%u %s", operand.kind == OPERAND_VECTOR ? 'v' : 's',
                operand.first + word, reason);
}

static bool check_allocation(const SimWave *wave, Operand operand, Error *error)
{
    const LoadedKernel *kernel = wave->dispatch->kernel;
    if (operand.kind != OPERAND_VECTOR) {
        return operand.kind != OPERAND_OPAQUE || FAIL(error, EXIT_UNUSABLE, "unknown operand");
    }
    const uint32_t end = (uint32_t)operand.first + operand.count;
    if (end > kernel->descriptor.vgprs || end > FIRST_AGPR) {
        return refuse(operand, 0, "lies outside the kernel's registers", error);
    }
    return operand.count == 1 || operand.first % 2 == 0 ||
           !kernel->machine.target.family->even_tuples ||
           refuse(operand, 0, "is odd, and this target needs tuples to start even", error);
}

static RegisterState *state_of(SimWave *wave, Operand operand, uint32_t word)
{
    return (operand.kind == OPERAND_VECTOR ? wave->vector_states : wave->scalar_states) +
           operand.first + word;
}

static bool is_loading(const SimWave *wave, const RegisterState *state)
{
    return state->ticket > wave->completed[state->counter];
}

static bool check_read(SimWave *wave, Operand operand, Error *error)
{
    if (!check_allocation(wave, operand, error)) {
        return false;
    }
    for (uint32_t word = 0; word < operand.count; word++) {
        const RegisterState *state = state_of(wave, operand, word);
        if (!state->written) {
            return refuse(operand, word, "is read but was never written", error);
        }
        if (is_loading(wave, state)) {
            return refuse(operand, word, "is used before the wait for its load", error);
        }
    }
    return true;
}

bool sim_wave_check_sources(SimWave *wave, const Op *op, Error *error)
{
    for (; op != NULL; op = op->partner) {
        ARRAY_EACH (source, op->sources) {
            if (source->kind != OPERAND_NONE && !check_read(wave, *source, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool claim(SimWave *wave, Operand operand, RegisterState claimed, Error *error)
{
    if (!check_allocation(wave, operand, error)) {
        return false;
    }
    for (uint32_t word = 0; word < operand.count; word++) {
        RegisterState *state = state_of(wave, operand, word);
        /* DS loads return in order, so one may follow another into the same register. */
        const bool ordered =
            claimed.ticket != 0 && claimed.counter == COUNTER_DS && state->counter == COUNTER_DS;
        if (is_loading(wave, state) && !ordered) {
            return refuse(operand, word, "is overwritten before the wait for its load", error);
        }
        *state = claimed;
    }
    return true;
}

bool sim_wave_claim(SimWave *wave, const Op *op, Error *error)
{
    for (; op != NULL; op = op->partner) {
        ARRAY_EACH (result, op->results) {
            if (result->count > 0 &&
                !claim(wave, *result, (RegisterState){.written = true}, error)) {
                return false;
            }
        }
    }
    return true;
}

bool sim_wave_claim_loading(SimWave *wave, const Op *op, Counter counter, Error *error)
{
    return claim(wave, op->results[0], (RegisterState){true, counter, ++wave->issued[counter]},
                 error);
}

bool sim_wave_use_path(SimWave *wave, MemoryPath path, Error *error)
{
    const bool hazard = wave->dispatch->kernel->machine.target.family->misaligned_bug &&
                        wave->branched && wave->last_path != PATH_NONE && wave->last_path != path;
    wave->last_path = path;
    wave->branched = false;
    return !hazard || FAIL(error, EXIT_UNUSABLE,
                           "gfx101x needs s_waitcnt_vscnt where a branch lies between LDS and "
                           "vector memory instructions");
}

Vector *sim_wave_spread(Wave *registers, Operand operand)
{
    for (uint32_t word = 0; word < operand.count; word++) {
        vector_spread(&registers->vectors[operand.first + word]);
    }
    return &registers->vectors[operand.first];
}
