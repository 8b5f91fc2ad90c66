/* The file that --missing writes, for `run --sequences`. */
#ifndef DSBENCH_RENDER_SEQUENCE_LIST_H
#define DSBENCH_RENDER_SEQUENCE_LIST_H

#include "isa/sequence.h"

typedef struct {
    Sequences sequences;
    size_t leading; /* those that the list is about; the others are timed beside them */
    const char *leading_heading;
    const char *other_heading;
    Strings setups; /* the options of each run that is needed, which may repeat */
} SequenceList;

bool sequence_list_write(Arena *arena, const SequenceList *list, const char *path, Error *error);

#endif
