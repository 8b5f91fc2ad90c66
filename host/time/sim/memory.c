#include "time/sim/memory.h"

#include <string.h>

/* Each allocation has a window of its own, far wider than any offset a kernel can add. */
#define WINDOW_BYTES (UINT64_C(1) << 40)
#define UNINITIALISED_BYTE 0xcd

uint64_t memory_allocate(Arena *arena, Memory *memory, size_t size)
{
    uint8_t *bytes = memset(NEW(arena, uint8_t, size), UNINITIALISED_BYTE, size);
    LIST_PUSH(arena, memory, (Allocation){bytes, size});
    return memory->count * WINDOW_BYTES;
}

uint8_t *memory_at(const Memory *memory, uint64_t address, size_t size)
{
    const uint64_t index = address / WINDOW_BYTES - 1;
    const uint64_t offset = address % WINDOW_BYTES;
    if (index >= memory->count || memory->items[index].bytes == NULL ||
        offset + size > memory->items[index].size) {
        return NULL;
    }
    return memory->items[index].bytes + offset;
}

bool memory_release(Memory *memory, uint64_t address)
{
    if (address % WINDOW_BYTES != 0 || memory_at(memory, address, 0) == NULL) {
        return false;
    }
    memory->items[address / WINDOW_BYTES - 1].bytes = NULL;
    return true;
}
