/* The exit status of --check and --baseline. Each fails with EXIT_FINDING on what it found, and
 * otherwise with EXIT_BAD_INPUT unless it has seen all that it was asked about. */
#ifndef DSBENCH_SCAN_GATE_GATE_H
#define DSBENCH_SCAN_GATE_GATE_H

#include "scan/gate/baseline.h"
#include "scan/gate/counted.h"

/* Passes if no instruction has a conflict or a misalignment. `counted` may be NULL. */
bool gate_check(const Scan *scan, const Counted *counted, Error *error);

/* Passes if no kernel got worse. */
bool gate_baseline(const Scan *scan, const Baseline *baseline, Error *error);

#endif
