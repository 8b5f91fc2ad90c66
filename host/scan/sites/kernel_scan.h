/* Scans one kernel with one launch. */
#ifndef DSBENCH_SCAN_SITES_KERNEL_SCAN_H
#define DSBENCH_SCAN_SITES_KERNEL_SCAN_H

#include "scan/sites/ledger.h"
#include "scan/sites/scanned_kernel.h"

/* False if there is no code at the kernel's entry. The result is for store_add(), and points into
 * `arena` and that of `layouts`. With DSBENCH_EVENTS set, the explorer's events go to stderr. */
bool kernel_scan(Arena *arena, const KernelLaunch *launch, const Disassembly *disassembly,
                 LayoutCache *layouts, bool wants_remedies, ScannedKernel *kernel);

#endif
