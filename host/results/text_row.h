/* One row of a commit-style table, such as "ds_write2_b32 * 2   aligned by  4:  5.6 sec".
 * Any white space, a line break too, may stand between its words. */
#ifndef DSBENCH_RESULTS_TEXT_ROW_H
#define DSBENCH_RESULTS_TEXT_ROW_H

#include "results/reading.h"

#define NO_TIME "no-time"
#define PLUS_MINUS "\u00b1"
#define TOO_FEW_SAMPLES "too few samples for an interval"
#define PREDICTED "predicted"

typedef enum {
    SCAN_ROW,
    SCAN_PROSE,      /* a sentence that happens to name an instruction */
    SCAN_UNFINISHED, /* the line ends where a row would go on: cut short, or prose */
    SCAN_FAILED      /* a row, with the error set */
} Scan;

/* The cursor is at "ds_", or at "aligned" where no label came before it. It moves past the row, or
 * past the words that turned out not to be one. A row that names no pattern is dense. For a row in
 * cycles, `seconds` holds its nanoseconds. */
Scan text_scan_row(Reading *reading, const char **cursor, Row *row, Error *error);

#endif
