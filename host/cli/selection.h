/* The options of verify and run that choose cases. */
#ifndef DSBENCH_CLI_SELECTION_H
#define DSBENCH_CLI_SELECTION_H

#include "cli/arguments.h"
#include "plan/plan.h"

/* Reads the files that they name too. Needs no device, so bad usage is reported first. */
bool selection_read(const Arguments *arguments, Selection *selection, Error *error);

/* `machine` may be NULL, to look only for the mistakes that would be ones on any device. */
bool selection_plan(const Arguments *arguments, Selection *selection, const Machine *machine,
                    Plan *plan, Error *error);

#endif
