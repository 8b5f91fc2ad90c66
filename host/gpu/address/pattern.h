/* One LDS address for each lane of a wave, and reading them from a user's file. */
#ifndef DSBENCH_GPU_ADDRESS_PATTERN_H
#define DSBENCH_GPU_ADDRESS_PATTERN_H

#include "gpu/isa/lanes.h"

/* In a list of addresses. */
#define LANE_IS_OFF "-"

/* Ends the name of an access as it would be after a fix. */
#define FIXED_PATTERN_MARK "-fixed"

typedef struct {
    const char *name; /* an expression, a given name, or a file's and a hash of the addresses */
    const char *text; /* the addresses, separated by spaces */
    Numbers addresses;
    LaneSet active;
} Pattern;

typedef LIST(const Pattern *) Patterns;

/* Lanes that are off get the first active one's address, so that they widen no range. */
Pattern *pattern_make(Arena *arena, const char *name, const uint32_t *addresses, uint32_t count,
                      LaneSet active);

/* The name as one word that a printed table can hold, such as "gemm.hip:31". */
const char *pattern_name_as_word(Arena *arena, const char *name);

/* Reads `[0 128 - 384 ...] "name"`. Without a name, it is named by a hash. */
bool pattern_parse_inline(Arena *arena, const char *text, Pattern *pattern, Error *error);

/* Reads a file of addresses, and names the pattern after `stem`. Errors name the line. */
bool pattern_parse(Arena *arena, const char *stem, const char *text, Pattern *pattern,
                   Error *error);

#endif
