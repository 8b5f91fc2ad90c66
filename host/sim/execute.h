/* Executes a wave's instructions, lane by lane. */
#ifndef DSBENCH_SIM_EXECUTE_H
#define DSBENCH_SIM_EXECUTE_H

#include "sim/wave.h"

/* Stands in for the address of the arguments in the wave's first SGPRs. */
enum { ARGUMENTS_ADDRESS = 0x1000 };

/* Runs the wave to its next barrier or to its end. An error quotes the instruction. */
bool execute_to_barrier(Wave *wave, Error *error);

#endif
