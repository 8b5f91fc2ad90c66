/* Ctrl-C asks the program to stop at a safe point, so that it can save and clean up. A second
 * one ends it at once. */
#ifndef DSBENCH_BASE_INTERRUPT_H
#define DSBENCH_BASE_INTERRUPT_H

#include "base/error.h"

/* Catches SIGINT, SIGTERM and SIGHUP, and turns a closed pipe or a file size limit into an
 * ordinary write error. */
void interrupt_install(void);

bool interrupt_pending(void);

/* False, with an error, once a signal has arrived. */
bool interrupt_check(Error *error);

/* Ends the program by the signal that arrived, if any, as the shell expects. */
void interrupt_finish(void);

#endif
