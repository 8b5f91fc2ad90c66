/* Follows the few unknown values whose origin alone settles something. */
#ifndef DSBENCH_SCAN_EXPLORER_ORIGINS_H
#define DSBENCH_SCAN_EXPLORER_ORIGINS_H

#include "scan/explorer/launch.h"

/* Carries out an ALU instruction if a source has an origin, and otherwise returns false. */
bool origins_execute(const KernelLaunch *launch, Wave *wave, const Op *op);

#endif
