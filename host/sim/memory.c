#include "sim/memory.h"

#include <string.h>

/* Each allocation has a window of its own, far wider than any offset a kernel can add. */
enum { WINDOW_BITS = 40, UNINITIALISED_BYTE = 0xcd };

uint64_t memory_allocate(Arena *arena, Memory *memory, size_t size)
{
    uint8_t *bytes = memset(NEW(arena, uint8_t, size), UNINITIALISED_BYTE, size);
    LIST_PUSH(arena, memory, (Allocation){bytes, size});
    return (uint64_t)memory->count << WINDOW_BITS;
}

uint8_t *memory_at(const Memory *memory, uint64_t address, size_t size)
{
    const uint64_t index = (address >> WINDOW_BITS) - 1;
    const uint64_t offset = address & ((UINT64_C(1) << WINDOW_BITS) - 1);
    if (index >= memory->count || memory->items[index].bytes == NULL ||
        offset + size > memory->items[index].size) {
        return NULL;
    }
    return memory->items[index].bytes + offset;
}

bool memory_release(Memory *memory, uint64_t address)
{
    const uint8_t *bytes = memory_at(memory, address, 0);
    Allocation *allocation = bytes != NULL ? &memory->items[(address >> WINDOW_BITS) - 1] : NULL;
    if (allocation == NULL || allocation->bytes != bytes) {
        return false;
    }
    allocation->bytes = NULL;
    return true;
}
