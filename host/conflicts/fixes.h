/* The search for a swizzle or a padding that removes a work-group's bank conflicts. */
#ifndef DSBENCH_CONFLICTS_FIXES_H
#define DSBENCH_CONFLICTS_FIXES_H

#include "conflicts/remedies.h"

Remedies fixes_search(Arena *arena, const Workload *workload);

#endif
