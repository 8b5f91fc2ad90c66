/* Listens to the explorer, and keeps the visits that the search for fixes needs. */
#ifndef DSBENCH_SCAN_WORKLOAD_H
#define DSBENCH_SCAN_WORKLOAD_H

#include "scan/access_model.h"
#include "scan/event.h"
#include "scan/result.h"
#include "scan/routines.h"

typedef struct Recorder Recorder;

Recorder *recorder_open(const Routines *routines, LayoutCache *layouts);

/* Its context is the recorder. Run 0 must be of any group; a run 1, of one group, gives the counts.
 */
EventListener recorder_listen;

Remedies recorder_close(Recorder *recorder, const ScannedKernel *kernel);

#endif
