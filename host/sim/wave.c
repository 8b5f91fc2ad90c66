#include "sim/wave.h"

static bool refuse(uint64_t index, const char *reason, Error *error)
{
    const bool vector = index >= FIRST_VGPR;
    return FAIL(error, EXIT_UNUSABLE, "%c%u %s", vector ? 'v' : 's',
                (unsigned)(vector ? index - FIRST_VGPR : index), reason);
}

static bool check_allocation(const Wave *wave, Operand operand, Error *error)
{
    const Program *program = wave->dispatch->program;
    if (!operand_is_vector(operand)) {
        return true;
    }
    if (operand.value + operand.count > FIRST_VGPR + program->descriptor.vgprs) {
        return refuse(operand.value, "lies outside the kernel's registers", error);
    }
    return operand.count == 1 || operand.value % 2 == 0 ||
           !program->machine.target.family->even_tuples ||
           refuse(operand.value, "is odd, and this target needs tuples to start even", error);
}

static bool is_loading(const Wave *wave, uint64_t index)
{
    return wave->states[index].ticket > wave->completed[wave->states[index].counter];
}

bool wave_check_read(const Wave *wave, Operand operand, Error *error)
{
    if (!check_allocation(wave, operand, error)) {
        return false;
    }
    for (uint64_t index = operand.value; index - operand.value < operand.count; index++) {
        if (!wave->states[index].written) {
            return refuse(index, "is read but was never written", error);
        }
        if (is_loading(wave, index)) {
            return refuse(index, "is used before the wait for its load", error);
        }
    }
    return true;
}

static bool claim(Wave *wave, Operand operand, RegisterState state, Error *error)
{
    if (!check_allocation(wave, operand, error)) {
        return false;
    }
    for (uint64_t index = operand.value; index - operand.value < operand.count; index++) {
        /* DS loads return in order, so one may follow another into the same register. */
        const bool ordered = state.ticket != 0 && state.counter == COUNTER_DS &&
                             wave->states[index].counter == COUNTER_DS;
        if (is_loading(wave, index) && !ordered) {
            return refuse(index, "is overwritten before the wait for its load", error);
        }
        wave->states[index] = state;
    }
    return true;
}

bool wave_claim(Wave *wave, Operand operand, Error *error)
{
    return claim(wave, operand, (RegisterState){.written = true}, error);
}

bool wave_claim_loading(Wave *wave, Operand operand, Counter counter, Error *error)
{
    return claim(wave, operand, (RegisterState){true, counter, wave->issued[counter]}, error);
}

bool wave_use_path(Wave *wave, MemoryPath path, Error *error)
{
    const bool hazard = wave->dispatch->program->machine.target.family->misaligned_bug &&
                        wave->branched && wave->last_path != PATH_NONE && wave->last_path != path;
    wave->last_path = path;
    wave->branched = false;
    return !hazard || FAIL(error, EXIT_UNUSABLE,
                           "gfx101x needs s_waitcnt_vscnt where a branch lies between LDS and "
                           "vector memory instructions");
}

uint64_t wave_active_lanes(const Wave *wave)
{
    return wave_get_wide(wave, (Operand){SGPR_EXEC, 2}) & UINT64_MAX >> (64 - wave->lanes);
}

uint64_t wave_get_wide(const Wave *wave, Operand operand)
{
    if (operand.count == 0 || operand_is_vector(operand)) {
        return operand.value;
    }
    const uint32_t *words = &wave->scalars[operand.value];
    return words[0] | (operand.count > 1 ? (uint64_t)words[1] << 32 : 0);
}

void wave_set_wide(Wave *wave, Operand operand, uint64_t value)
{
    for (uint32_t word = 0; !operand_is_vector(operand) && word < operand.count && word < 2;
         word++) {
        wave->scalars[operand.value + word] = (uint32_t)(value >> 32 * word);
    }
}

void wave_get_lanes(const Wave *wave, Operand operand, uint64_t values[MAX_WAVE_SIZE])
{
    if (!operand_is_vector(operand)) {
        const uint64_t value = wave_get_wide(wave, operand);
        for (uint32_t lane = 0; lane < MAX_WAVE_SIZE; lane++) {
            values[lane] = value;
        }
        return;
    }
    const uint64_t first = operand.value - FIRST_VGPR;
    for (uint32_t lane = 0; lane < MAX_WAVE_SIZE; lane++) {
        values[lane] = wave->vectors[first][lane];
    }
    for (uint32_t lane = 0; operand.count > 1 && lane < MAX_WAVE_SIZE; lane++) {
        values[lane] |= (uint64_t)wave->vectors[first + 1][lane] << 32;
    }
}

void wave_set_lanes(Wave *wave, Operand operand, const uint64_t values[MAX_WAVE_SIZE])
{
    for (uint32_t word = 0; word < operand.count; word++) {
        uint32_t *lanes = wave->vectors[operand.value - FIRST_VGPR + word];
        for (uint64_t left = wave_active_lanes(wave); left != 0; left &= left - 1) {
            const int lane = __builtin_ctzll(left);
            lanes[lane] = (uint32_t)(values[lane] >> 32 * word);
        }
    }
}
