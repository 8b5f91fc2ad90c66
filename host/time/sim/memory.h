/* Simulated device memory. Its addresses are not host addresses, so a host that follows one
 * crashes here as it would with a GPU. */
#ifndef DSBENCH_TIME_SIM_MEMORY_H
#define DSBENCH_TIME_SIM_MEMORY_H

#include "base/list.h"

typedef struct {
    uint8_t *bytes; /* NULL once freed */
    size_t size;
} Allocation;

typedef LIST(Allocation) Memory;

uint64_t memory_allocate(Arena *arena, Memory *memory, size_t size);
bool memory_release(Memory *memory, uint64_t address);

/* NULL unless the whole range lies in one live allocation. */
uint8_t *memory_at(const Memory *memory, uint64_t address, size_t size);

#endif
