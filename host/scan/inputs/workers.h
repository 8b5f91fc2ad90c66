/* Loops whose steps run on the machine's cores. They nest: files hold objects, and objects hold
 * batches of kernels, and a core that falls idle joins whichever loop still has steps left. */
#ifndef DSBENCH_SCAN_INPUTS_WORKERS_H
#define DSBENCH_SCAN_INPUTS_WORKERS_H

#include "base/error.h"

#include <stdatomic.h>
#include <stddef.h>

typedef struct {
    atomic_int idle; /* cores */
    atomic_bool failed;
} Workers;

typedef bool WorkStep(void *context, size_t index, Error *error);

void workers_start(Workers *workers);

/* Calls `step` for each index below `count`, in any order, on this thread and others. After a step
 * of any loop has failed, no more are started, and the outermost loop returns its error. */
bool workers_run(Workers *workers, size_t count, WorkStep *step, void *context, Error *error);

#endif
