/* Runs DS instructions in the simulator, and charges their cost to the wave. */
#ifndef DSBENCH_SIM_LDS_H
#define DSBENCH_SIM_LDS_H

#include "sim/wave.h"

bool lds_execute(SimWave *wave, const Op *op, Error *error);

/* Advances the wave's clock over the DS instructions issued since its last wait. */
void lds_wait(SimWave *wave);

#endif
