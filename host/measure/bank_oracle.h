/* Lets bank discovery time its patterns on a device. */
#ifndef DSBENCH_MEASURE_BANK_ORACLE_H
#define DSBENCH_MEASURE_BANK_ORACLE_H

#include "discovery/discovery.h"
#include "measure/meter.h"

/* Loads the code of all at once, so that the compiler runs no more than once. */
bool meter_load_for_discovery(Meter *meter, const Sequences *sequences, Error *error);

/* Verifies a sequence of one instruction, and then searches for its layout. Wrong data is a misfit.
 * False on Ctrl-C, on a failure of the device, or when the budget is spent. */
bool meter_discover(Meter *meter, const Sequence *sequence, Discovery *discovery, Error *error);

#endif
