/* What the search for fixes finds in one work-group. */
#ifndef DSBENCH_SCAN_FIXES_REMEDIES_H
#define DSBENCH_SCAN_FIXES_REMEDIES_H

#include "scan/fixes/region.h"

/* It points at nothing of the workload, so the visits may be freed. */
typedef struct {
    Machine machine;
    LIST(Region) regions; /* the costliest first */
} Remedies;

/* With all of its lists. */
Remedies remedies_copy(Arena *arena, const Remedies *remedies);

/* Whether some region has the instruction with this id among its users. */
bool remedies_cover(const Remedies *remedies, uint32_t id);

typedef struct {
    Instruction instruction;
    Visit visit;
} MovedAccess;

enum { MOST_MOVED_ACCESSES = 4 }; /* a dword each */

/* One visit of the instruction with this id, after the best fix of each region that it uses: one
 * access, or several if it is split. Returns how many, or 0 if no fix touches it. */
size_t remedies_apply(const Remedies *remedies, uint32_t id, const Instruction *instruction,
                      const Visit *visit, MovedAccess moved[MOST_MOVED_ACCESSES]);

#endif
