/* One LDS address for each lane of a wave, and reading them from a user's file. */
#ifndef DSBENCH_ADDRESS_PATTERN_H
#define DSBENCH_ADDRESS_PATTERN_H

#include "base/list.h"

typedef struct {
    const char *name; /* an expression, or a file's name and a hash of the addresses */
    const char *text; /* the addresses, separated by spaces */
    Numbers addresses;
    uint32_t lanes; /* how many a condition leaves on; 0 for all */
} Pattern;

typedef LIST(const Pattern *) Patterns;

Pattern *pattern_make(Arena *arena, const char *name, const uint32_t *addresses, size_t count);

/* Reads a file of addresses, and names the pattern after `stem`. Errors name the line. */
bool pattern_parse(Arena *arena, const char *stem, const char *text, Pattern *pattern,
                   Error *error);

#endif
