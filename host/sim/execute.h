/* Runs a wave on the interpreter, with the simulator's memory, counters and refusals. */
#ifndef DSBENCH_SIM_EXECUTE_H
#define DSBENCH_SIM_EXECUTE_H

#include "sim/wave.h"

/* Runs the wave to its next barrier or to its end. An error quotes the instruction. */
bool execute_to_barrier(SimWave *wave, Error *error);

#endif
