/* The items of a list on the command line: 8, 0-15 or 8-64:8. */
#ifndef DSBENCH_BASE_RANGE_H
#define DSBENCH_BASE_RANGE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint32_t first;
    uint32_t last;
    uint32_t step;
} Range;

/* The whole text as NUMBER, FIRST-LAST or FIRST-LAST:STEP. */
bool range_parse(const char *text, Range *range);

#endif
