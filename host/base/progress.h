/* A progress line on standard error, when that is a terminal. */
#ifndef DSBENCH_BASE_PROGRESS_H
#define DSBENCH_BASE_PROGRESS_H

#include <stdbool.h>

/* Hears how much of a stage is done, from 0 to 1. */
typedef void ProgressHandler(void *context, const char *stage, double done);

typedef struct {
    bool enabled;
    bool shown;
    const char *stage;
    double done_at_start; /* of this stage */
    double started_at;
    double drawn_at;
} Progress;

Progress progress_start(void);

/* `context` is the Progress. */
ProgressHandler progress_update;

void progress_clear(Progress *progress);

#endif
