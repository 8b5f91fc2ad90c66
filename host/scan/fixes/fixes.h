/* The search for a swizzle or a padding that removes a work-group's bank conflicts. */
#ifndef DSBENCH_SCAN_FIXES_FIXES_H
#define DSBENCH_SCAN_FIXES_FIXES_H

#include "scan/fixes/remedies.h"

Remedies fixes_search(Arena *arena, const Workload *workload);

#endif
