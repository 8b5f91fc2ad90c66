/* An arena owns everything allocated from it and frees it all at once.
 * Running out of memory ends the program, so no caller checks for it. */
#ifndef DSBENCH_BASE_ARENA_H
#define DSBENCH_BASE_ARENA_H

#include "base/error.h"

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

typedef struct {
    union ArenaBlock *newest;
} Arena;

/* Zeroed memory for `count` objects of `size` bytes. */
__attribute__((returns_nonnull)) void *arena_alloc(Arena *arena, size_t count, size_t size);
#define NEW(arena, Type, count) ((Type *)arena_alloc(arena, count, sizeof(Type)))

/* A copy of `size` bytes, or of one value, which may be an initialiser in braces. */
__attribute__((returns_nonnull)) void *arena_clone(Arena *arena, const void *bytes, size_t size);
#define NEW_COPY(arena, Type, ...) ((Type *)arena_clone(arena, (Type[]){__VA_ARGS__}, sizeof(Type)))

__attribute__((returns_nonnull)) char *arena_copy(Arena *arena, const char *text, size_t length);
__attribute__((returns_nonnull)) char *arena_string(Arena *arena, const char *text);
__attribute__((returns_nonnull))
PRINTF_LIKE(2) char *arena_printf(Arena *arena, const char *format, ...);
__attribute__((returns_nonnull, format(printf, 2, 0))) char *
arena_vprintf(Arena *arena, const char *format, va_list arguments);
void arena_free(Arena *arena);

/* Declares an empty arena that is freed when its block ends, however that happens. */
#define SCRATCH_ARENA(name) __attribute__((cleanup(arena_free))) Arena name = {0}

#endif
