/* Carries out a wave's loads and stores, as far as what they move is known, and hands its LDS
 * accesses to the ledger. */
#ifndef DSBENCH_SCAN_MEMORY_H
#define DSBENCH_SCAN_MEMORY_H

#include "interpreter/interpreter.h"
#include "scan/ledger.h"

/* Each dword of a lane's scratch memory is kept as one more vector register, so that it is masked,
 * copied and merged as they are. */
typedef struct {
    Ledger *ledger;
    uint32_t first_scratch_vector;
    bool has_flat_lds; /* some code forms a flat address in the LDS, or may */
    bool has_flat_scratch;
} WaveMemory;

/* Takes note of code that the wave is about to run. */
void memory_admit(WaveMemory *memory, const Program *program);

Hooks memory_hooks(WaveMemory *memory);

/* After a store that may have gone anywhere. */
void memory_forget_scratch(const WaveMemory *memory, Wave *wave, Cause cause);

#endif
