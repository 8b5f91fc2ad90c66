/* The names of --vary and --sum, each NAME=LIST, and every combination of their values. */
#ifndef DSBENCH_GPU_ADDRESS_SWEEP_H
#define DSBENCH_GPU_ADDRESS_SWEEP_H

#include "gpu/address/expression.h"

typedef struct {
    Strings names; /* those of --vary, and then those of --sum */
    size_t varied; /* how many are of --vary */
    NameSet varied_names;
    Numbers values[LIMIT_VARIED_NAMES];
    size_t count; /* of the varied names' combinations; 1 with no names */
    size_t steps; /* likewise, of the summed ones */
} Sweep;

/* The lists hold the text of each option. */
bool sweep_parse(Arena *arena, const Strings *varied, const Strings *summed, Sweep *sweep,
                 Error *error);

/* The values in one combination of the varied names, at one step of the summed ones. The last name
 * of each kind changes fastest. */
Combination sweep_combination(const Sweep *sweep, size_t index, size_t step);

/* The same as "pad=16 shift=2", for those of the names that are in the set. */
const char *sweep_text(Arena *arena, const Sweep *sweep, size_t index, size_t step, NameSet names);

#endif
