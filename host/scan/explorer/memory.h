/* Carries out a wave's loads and stores, as far as what they move is known, and reports its LDS
 * accesses. */
#ifndef DSBENCH_SCAN_EXPLORER_MEMORY_H
#define DSBENCH_SCAN_EXPLORER_MEMORY_H

#include "gpu/interpreter/interpreter.h"
#include "scan/explorer/event.h"
#include "scan/explorer/routines.h"

/* Each dword of a lane's scratch memory is kept as one more vector register, so that it is masked,
 * copied and merged as they are. */
typedef struct {
    const KernelLaunch *launch;
    const EventStream *events;
    size_t admitted; /* programs */
    uint32_t first_scratch_vector;
    bool has_flat_lds; /* some code forms a flat address in the LDS, or may */
    bool has_flat_scratch;
    bool assumed_flat_not_lds; /* an unknown flat address was taken not to be in the LDS */
} WaveMemory;

/* Takes note of the code that was decoded since the last time. */
void memory_admit(WaveMemory *memory, const Programs *programs);

Hooks memory_hooks(WaveMemory *memory);

/* After a store that may have gone anywhere. */
void memory_forget_scratch(const WaveMemory *memory, Wave *wave, Taint taint);

#endif
