/* Finds commit-style tables in whatever text surrounds them. */
#ifndef DSBENCH_RESULTS_TEXT_READ_H
#define DSBENCH_RESULTS_TEXT_READ_H

#include "results/reading.h"

/* Changes the text. Errors name the line. */
bool results_read_text(Reading *reading, char *text, Error *error);

#endif
