#include "sim/wave.h"

static bool refuse(uint32_t index, const char *reason, Error *error)
{
    const bool vector = index >= FIRST_VGPR;
    return FAIL(error, EXIT_UNUSABLE, "%c%u %s", vector ? 'v' : 's',
                vector ? index - FIRST_VGPR : index, reason);
}

static bool check_allocation(const Wave *wave, Operand operand, Error *error)
{
    const Program *program = wave->dispatch->program;
    if (operand.count == 0 || operand.value < FIRST_VGPR) {
        return true;
    }
    if (operand.value + operand.count > FIRST_VGPR + program->descriptor.vgprs) {
        return refuse(operand.value, "lies outside the kernel's registers", error);
    }
    return operand.count == 1 || operand.value % 2 == 0 ||
           !program->machine.target.family->even_tuples ||
           refuse(operand.value, "is odd, and this target needs tuples to start even", error);
}

static bool is_loading(const Wave *wave, uint32_t index)
{
    return wave->states[index].ticket > wave->completed[wave->states[index].counter];
}

bool wave_check_read(const Wave *wave, Operand operand, Error *error)
{
    if (!check_allocation(wave, operand, error)) {
        return false;
    }
    for (uint32_t index = operand.value; index - operand.value < operand.count; index++) {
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
    for (uint32_t index = operand.value; index - operand.value < operand.count; index++) {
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

bool wave_lane_is_on(const Wave *wave, uint32_t lane)
{
    return (wave->scalars[SGPR_EXEC + lane / 32] >> lane % 32 & 1) != 0;
}

uint32_t wave_get(const Wave *wave, Operand operand, uint32_t word, uint32_t lane)
{
    if (operand.count == 0) {
        /* Constants are sign-extended. */
        return word == 0 ? operand.value : 0 - (operand.value >> 31);
    }
    const uint32_t index = operand.value + word;
    return index >= FIRST_VGPR ? wave->vectors[index - FIRST_VGPR][lane] : wave->scalars[index];
}

void wave_set(Wave *wave, Operand operand, uint32_t word, uint32_t lane, uint32_t value)
{
    const uint32_t index = operand.value + word;
    *(index >= FIRST_VGPR ? &wave->vectors[index - FIRST_VGPR][lane] : &wave->scalars[index]) =
        value;
}
