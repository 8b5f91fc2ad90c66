/* Listens to the explorer, and keeps the visits that the search for fixes needs. */
#ifndef DSBENCH_SCAN_SITES_RECORDER_H
#define DSBENCH_SCAN_SITES_RECORDER_H

#include "scan/explorer/event.h"
#include "scan/explorer/routines.h"
#include "scan/sites/access_model.h"
#include "scan/sites/scanned_kernel.h"

typedef struct Recorder Recorder;

Recorder *recorder_open(const Routines *routines, LayoutCache *layouts);

/* Its context is the recorder. Run 0 must be of any group; a run 1, of one group, gives the counts.
 */
EventListener recorder_listen;

Remedies recorder_close(Recorder *recorder, const ScannedKernel *kernel);

#endif
