/* What each DS instruction does to registers and to the LDS. Verification has a reference of its
 * own, so that a slip in either shows. */
#ifndef DSBENCH_SIM_LDS_EFFECT_H
#define DSBENCH_SIM_LDS_EFFECT_H

#include "isa/instruction.h"

/* One wave running one instruction. */
typedef struct {
    const Machine *machine;
    const Instruction *instruction;
    const DsOperands *written;
    uint64_t exec;
    uint32_t (*vectors)[MAX_WAVE_SIZE];
    uint8_t *lds;
    /* With the offsets added. Those of the lanes that are on must lie in the LDS. */
    uint32_t addresses[2][MAX_WAVE_SIZE];
} LdsAccess;

/* Works out `addresses` from the other fields. */
void lds_find_addresses(LdsAccess *access, uint32_t m0);

void lds_apply(const LdsAccess *access);

#endif
