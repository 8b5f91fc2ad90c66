/* The names of --vary NAME=LIST, and every combination of their values. */
#ifndef DSBENCH_ADDRESS_SWEEP_H
#define DSBENCH_ADDRESS_SWEEP_H

#include "address/expression.h"

typedef struct {
    Strings names;
    Numbers values[LIMIT_VARIED_NAMES];
    size_t count; /* of combinations; 1 with no names */
} Sweep;

/* A value for each name. */
typedef struct {
    uint32_t values[LIMIT_VARIED_NAMES];
} Combination;

/* `options` holds the text of each --vary. */
bool sweep_parse(Arena *arena, const Strings *options, Sweep *sweep, Error *error);

/* The last name changes fastest. */
Combination sweep_combination(const Sweep *sweep, size_t index);

/* "pad=16 shift=2", for the names that `expression` uses, or for all if that is NULL. */
const char *sweep_text(Arena *arena, const Sweep *sweep, const Combination *combination,
                       const Expression *expression);

#endif
