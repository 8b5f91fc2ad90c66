/* The options and files of the commands that read results. */
#ifndef DSBENCH_RESULTS_COMMANDS_INPUTS_H
#define DSBENCH_RESULTS_COMMANDS_INPUTS_H

#include "base/options/arguments.h"
#include "results/rows/cells.h"

/* The tables in the files that --target keeps, of which there must be some. With no path, the
 * published tables, and a message says so. */
bool inputs_results(const Arguments *arguments, const Strings *paths, Results *results,
                    Error *error);

/* As a fraction. */
bool inputs_tolerance(const Arguments *arguments, double *tolerance, Error *error);

/* The directory that -o names, which is required. */
bool inputs_directory(const Arguments *arguments, const char **directory, Error *error);

#endif
