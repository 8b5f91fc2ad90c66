/* What each DS instruction does to registers and to the LDS. Verification has a reference of its
 * own, so that a slip in either shows. */
#ifndef DSBENCH_SIM_LDS_EFFECT_H
#define DSBENCH_SIM_LDS_EFFECT_H

#include "sim/wave.h"

/* One wave running one instruction. */
typedef struct {
    const Machine *machine;
    const Op *op;
    LaneSet exec;
    Wave *registers;
    uint8_t *lds;
    /* With the offsets added. Those of the lanes that are on must lie in the LDS. */
    uint32_t addresses[2][MAX_WAVE_SIZE];
} LdsAccess;

/* Works out `addresses` from the other fields. */
void lds_find_addresses(LdsAccess *access);

void lds_apply(const LdsAccess *access);

#endif
