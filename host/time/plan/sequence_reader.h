/* Reads a user's sequences into a selection. Each --sequence, and each line of a file, is one of
 *
 *     SEQUENCE
 *     SEQUENCE @ EXPRESSION [if CONDITION]
 *     SEQUENCE @ [ADDRESS ...] ["NAME"]         as `scan --accesses` writes it */
#ifndef DSBENCH_TIME_PLAN_SEQUENCE_READER_H
#define DSBENCH_TIME_PLAN_SEQUENCE_READER_H

#include "base/map.h"
#include "gpu/isa/paste.h"
#include "time/plan/plan.h"

/* Set the first three fields, and leave the rest zero. */
typedef struct {
    Arena *arena;
    Selection *selection;
    Sweep *sweep;
    NameSet used; /* the varied names that some expression has */
    Paste paste;  /* of the option or the file being read */
    Map list_names;
} SequenceReader;

/* All of `text` is one sequence, though it may have several lines. */
bool sequence_reader_add(SequenceReader *reader, const char *text, Error *error);

/* One sequence for each line that has DS instructions. Errors name the line. */
bool sequence_reader_add_lines(SequenceReader *reader, char *text, Error *error);

#endif
