/* Puts into words why something was not known. */
#ifndef DSBENCH_SCAN_SITES_REASONS_H
#define DSBENCH_SCAN_SITES_REASONS_H

#include "scan/explorer/routines.h"
#include "scan/sites/scanned_kernel.h"

/* `subject` is such as "the address depends". */
Reason reason_for(const Routines *routines, const char *subject, Taint taint);

const char *op_mnemonic(Arena *arena, const Op *op);

#endif
