/* Runs the waves of a group through every way that their unknown branches leave open. */
#ifndef DSBENCH_SCAN_EXPLORER_EXPLORE_H
#define DSBENCH_SCAN_EXPLORER_EXPLORE_H

#include "scan/explorer/event.h"
#include "scan/explorer/routines.h"

/* False if there is no code at the kernel's entry. */
bool explore_group(Routines *routines, const KernelLaunch *launch, EventStream *events);

#endif
