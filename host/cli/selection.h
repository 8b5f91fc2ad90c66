/* The options of verify and run that choose cases. */
#ifndef DSBENCH_CLI_SELECTION_H
#define DSBENCH_CLI_SELECTION_H

#include "cli/arguments.h"
#include "measure/plan.h"

/* Reads the files that they name too. Needs no device. */
bool selection_plan(const Arguments *arguments, Plan *plan, Error *error);

#endif
