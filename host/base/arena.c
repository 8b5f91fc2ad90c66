#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Each allocation is its own block, so that sanitizers still see its bounds. */
typedef union ArenaBlock {
    union ArenaBlock *older;
    max_align_t alignment;
} ArenaBlock;

void *arena_alloc(Arena *arena, size_t count, size_t size)
{
    ArenaBlock *block = NULL;
    if (size == 0 || count <= (SIZE_MAX - sizeof *block) / size) {
        block = calloc(1, sizeof *block + count * size);
    }
    if (block == NULL) {
        note("out of memory");
        _Exit(EXIT_UNUSABLE);
    }
    block->older = arena->newest;
    arena->newest = block;
    return block + 1;
}

char *arena_copy(Arena *arena, const char *text, size_t length)
{
    return memcpy(NEW(arena, char, length + 1), text, length);
}

char *arena_string(Arena *arena, const char *text)
{
    return arena_copy(arena, text, strlen(text));
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    /* Most texts are short, and are then formatted only once. */
    char brief[256];
    va_list arguments;
    va_start(arguments, format);
    const size_t length = (size_t)vsnprintf(brief, sizeof brief, format, arguments);
    va_end(arguments);
    if (length < sizeof brief) {
        return arena_copy(arena, brief, length);
    }
    char *text = NEW(arena, char, length + 1);
    va_start(arguments, format);
    vsnprintf(text, length + 1, format, arguments);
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
