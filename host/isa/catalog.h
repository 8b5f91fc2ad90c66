/* Lists of sequences: the built-in table, and users' files. */
#ifndef DSBENCH_ISA_CATALOG_H
#define DSBENCH_ISA_CATALOG_H

#include "isa/sequence.h"

typedef struct {
    Sequences all;      /* writes, then reads, each in the table's order */
    Sequences defaults; /* the rows of D123634 */
} Catalog;

/* kernels/sequences.txt. */
Catalog catalog_builtin(Arena *arena);

/* Adds the built-in sequences with the direction and width of `sequence`. */
void catalog_add_rivals(Arena *arena, const Catalog *catalog, const Sequence *sequence,
                        Sequences *sequences);

/* Adds one sequence for each line that is not empty or a comment. Errors name the line. */
bool catalog_parse(Arena *arena, char *text, Sequences *sequences, Error *error);

#endif
