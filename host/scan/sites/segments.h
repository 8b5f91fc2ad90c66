/* Cuts a kernel at its branches and barriers, and works out which bytes each piece surely writes:
 * what the search for fixes needs, to tell buffers that use the same bytes in turn. */
#ifndef DSBENCH_SCAN_SITES_SEGMENTS_H
#define DSBENCH_SCAN_SITES_SEGMENTS_H

#include "gpu/interpreter/program.h"
#include "scan/fixes/workload.h"

/* One wave at a write, with the lanes that are surely on and whose addresses are known. */
typedef struct {
    uint32_t barriers; /* that the wave has passed */
    uint32_t visit;    /* an index in the traffic's; unused with no lanes */
    LaneSet lanes;
} SureWrite;

/* How one of the workload's traffics ran. */
typedef struct {
    size_t op; /* its index in the program */
    LIST(SureWrite) writes;
    bool follows_unknown_branch;
} TrafficHistory;

/* Gives the workload its segments, and each traffic its own. `histories` has one for each traffic.
 * The program must make no calls, and all waves must have passed the same barriers. */
void segments_find(Arena *arena, const Program *program, TrafficHistory *histories,
                   Workload *workload);

#endif
