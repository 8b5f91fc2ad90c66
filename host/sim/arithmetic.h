/* Carries out decoded ALU instructions, as the ISA manuals define them. */
#ifndef DSBENCH_SIM_ARITHMETIC_H
#define DSBENCH_SIM_ARITHMETIC_H

#include "sim/wave.h"

/* `partner` is NULL, or the other half of a dual-issue instruction: both read before either writes.
 */
bool arithmetic_execute(Wave *wave, const Alu *alu, const Alu *partner, Error *error);

#endif
