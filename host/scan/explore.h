/* Runs the waves of a group through every way that their unknown branches leave open. */
#ifndef DSBENCH_SCAN_EXPLORE_H
#define DSBENCH_SCAN_EXPLORE_H

#include "scan/routines.h"

/* Of the ledger's launch, into the ledger. False if there is no code at the kernel's entry. */
bool explore_group(Ledger *ledger, const Disassembly *disassembly);

#endif
