/* The options that say how a meter samples. */
#ifndef DSBENCH_CLI_METHOD_H
#define DSBENCH_CLI_METHOD_H

#include "cli/arguments.h"
#include "measure/meter.h"

/* Sets the seed and the budget, from their options or to their defaults. */
bool method_read_options(const Arguments *arguments, Method *method, Error *error);

#endif
