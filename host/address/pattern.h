/* One LDS address for each lane of a wave, and reading them from a user's file. */
#ifndef DSBENCH_ADDRESS_PATTERN_H
#define DSBENCH_ADDRESS_PATTERN_H

#include "base/list.h"

/* Beyond any LDS, and small enough that sums of addresses, offsets and strides cannot wrap. */
typedef struct {
    const char *name; /* an expression, or a file's name and a hash of the addresses */
    const char *text; /* the addresses, separated by spaces */
    Numbers addresses;
    uint32_t lanes; /* how many a condition leaves on; 0 for all */
} Pattern;

typedef LIST(const Pattern *) Patterns;

Pattern *pattern_make(Arena *arena, const char *name, const uint32_t *addresses, size_t count);

/* Decimal or 0x numbers between white space, commas, semicolons or brackets; `#` and `//` start
 * comments. Also what Python and NumPy print, and rows of lane and address. Errors name the line.
 */
bool pattern_parse(Arena *arena, const char *stem, const char *text, Pattern *pattern,
                   Error *error);

#endif
