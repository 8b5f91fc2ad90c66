#include "base/arena.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

typedef union ArenaBlock {
    union ArenaBlock *older;
    max_align_t alignment;
} ArenaBlock;

enum { HUGE_PAGE_BYTES = 2 << 20 };

/* A large file is read twice as fast into huge pages. */
static void prefer_huge_pages(char *memory, size_t size)
{
    if (size > 2 * (size_t)HUGE_PAGE_BYTES) {
        madvise(memory + (0 - (uintptr_t)memory) % HUGE_PAGE_BYTES, size - HUGE_PAGE_BYTES,
                MADV_HUGEPAGE);
    }
}

/* Each allocation is its own block, so that sanitizers still see its bounds. */
void *arena_alloc(Arena *arena, size_t count, size_t size)
{
    ArenaBlock *block = NULL;
    size_t bytes = 0;
    if (!__builtin_mul_overflow(count, size, &bytes) && bytes <= SIZE_MAX - sizeof *block) {
        block = calloc(1, sizeof *block + bytes);
    }
    if (block == NULL) {
        note("out of memory");
        _Exit(EXIT_UNUSABLE);
    }
    prefer_huge_pages((char *)block, bytes);
    block->older = arena->newest;
    arena->newest = block;
    return block + 1;
}

void *arena_clone(Arena *arena, const void *bytes, size_t size)
{
    return memcpy(arena_alloc(arena, 1, size), bytes, size);
}

char *arena_copy(Arena *arena, const char *text, size_t length)
{
    return memcpy(NEW(arena, char, length + 1), text, length);
}

char *arena_string(Arena *arena, const char *text)
{
    return arena_copy(arena, text, strlen(text));
}

char *arena_vprintf(Arena *arena, const char *format, va_list arguments)
{
    /* Most texts are short, and are then formatted only once. */
    char brief[256];
    va_list first_try;
    va_copy(first_try, arguments);
    const size_t length = (size_t)vsnprintf(brief, sizeof brief, format, first_try);
    va_end(first_try);
    if (length < sizeof brief) {
        return arena_copy(arena, brief, length);
    }
    char *text = NEW(arena, char, length + 1);
    vsnprintf(text, length + 1, format, arguments);
    return text;
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

void arena_free(Arena *arena)
{
    while (arena->newest != NULL) {
        ArenaBlock *block = arena->newest;
        arena->newest = block->older;
        free(block);
    }
}
