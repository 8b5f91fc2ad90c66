/* Where a run's results go, while it lasts and when it ends. */
#ifndef DSBENCH_CLI_SAVING_H
#define DSBENCH_CLI_SAVING_H

#include "results/results.h"

typedef struct {
    Arena *arena;
    const char *path; /* NULL until a file has been named after the run */
} Destination;

/* Finds out before the run whether its results could be saved. */
bool destination_check(const Destination *destination, Error *error);

bool destination_is_standard_output(const Destination *destination);

/* False for a pipe or a device, which can take the results only once. */
bool destination_takes_checkpoints(const Destination *destination);

bool destination_save(Destination *destination, Table *table, Error *error);

#endif
