/* Runs the waves of a group through every way that their unknown branches leave open. */
#ifndef DSBENCH_SCAN_EXPLORE_H
#define DSBENCH_SCAN_EXPLORE_H

#include "scan/event.h"
#include "scan/routines.h"

/* False if there is no code at the kernel's entry. */
bool explore_group(Routines *routines, const KernelLaunch *launch, EventStream *events);

#endif
