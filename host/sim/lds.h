/* What a DS instruction does in the simulator, and what it costs. */
#ifndef DSBENCH_SIM_LDS_H
#define DSBENCH_SIM_LDS_H

#include "sim/wave.h"

bool lds_execute(SimWave *wave, const Op *op, Error *error);

/* Advances the wave's clock over the DS instructions issued since its last wait. */
void lds_wait(SimWave *wave);

#endif
