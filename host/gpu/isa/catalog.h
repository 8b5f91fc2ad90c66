/* Lists of sequences: the built-in table, and every instruction of a target. */
#ifndef DSBENCH_GPU_ISA_CATALOG_H
#define DSBENCH_GPU_ISA_CATALOG_H

#include "gpu/isa/sequence.h"

typedef struct {
    Sequences all;      /* writes, then reads, each in the table's order */
    Sequences defaults; /* the rows of D123634 */
} Catalog;

/* kernels/sequences.txt. */
Catalog catalog_builtin(Arena *arena);

/* One sequence for each instruction of that class on the target. Two addresses lie a wave's
 * elements apart, since neighbouring ones would conflict. The swizzle swaps neighbouring lanes. */
Sequences catalog_instructions(Arena *arena, const Target *target, AccessClass class);

/* For a plain sequence, adds the built-in ones of its direction and width. Returns how many of them
 * are not the sequence itself. */
size_t catalog_add_rivals(Arena *arena, const Catalog *catalog, const Sequence *sequence,
                          Sequences *sequences);

#endif
