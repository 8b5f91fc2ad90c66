/* What follows the time of a pasted row, such as "(simulated, noisy ±3.0%)". */
#ifndef DSBENCH_RESULTS_TEXT_REMARK_H
#define DSBENCH_RESULTS_TEXT_REMARK_H

#include "results/text_row.h"

/* Takes one of dsbench's own remarks, or a bracket of them, into the row, and moves past it. False
 * if there is none at the cursor. `simulated` is only ever set. */
bool text_read_remarks(Arena *arena, const char **cursor, Row *row, bool *simulated);

/* Whether the text right after a row's time gives another, as in "4.4 sec -> 2.2 sec". */
bool text_has_second_time(const char *at);

#endif
