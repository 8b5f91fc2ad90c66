/* One row of a printed table, such as "ds_write2_b32 * 2   aligned by  4:  5.6 sec  (drift)". */
#ifndef DSBENCH_RESULTS_TEXT_ROW_H
#define DSBENCH_RESULTS_TEXT_ROW_H

#include "results/reading.h"
#include "results/text_words.h"

#define NO_TIME "no-time"
#define PLUS_MINUS "\u00b1"
#define TOO_FEW_SAMPLES "too few samples for an interval"
#define PREDICTED "predicted"

typedef enum {
    ROW_FOUND,
    ROW_IS_PROSE,   /* a sentence that happens to name an instruction */
    ROW_UNFINISHED, /* the line ends where a row would go on: cut short, or prose */
    ROW_REFUSED     /* with the error set */
} RowMatch;

/* Moves past the row, or past the words that turned out not to be one. A row that names no pattern
 * is dense. For a row in cycles, `seconds` holds its nanoseconds. */
RowMatch text_take_row(Reading *reading, TextCursor *cursor, Row *row, Error *error);

/* Takes a remark, or a bracket of them, into the row. `simulated` is only ever set. */
bool text_take_remarks(Arena *arena, TextCursor *cursor, Row *row, bool *simulated);

#endif
