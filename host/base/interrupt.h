/* Ctrl-C ends the program at once, unless it has something to save or to clean up: then the signal
 * waits, and long work looks for it. A second Ctrl-C never waits. */
#ifndef DSBENCH_BASE_INTERRUPT_H
#define DSBENCH_BASE_INTERRUPT_H

#include "base/error.h"

/* Catches SIGINT, SIGTERM and SIGHUP, and turns a closed pipe or a file size limit into an
 * ordinary write error. */
void interrupt_install(void);

/* A signal waits from a hold to its release, or else to interrupt_finish. They nest, on any thread.
 */
void interrupt_hold(void);
void interrupt_release(void);

bool interrupt_pending(void);

/* False, with an error, once a signal has arrived. */
bool interrupt_check(Error *error);

/* Ends the program by the signal that arrived, if any, as the shell expects. */
void interrupt_finish(void);

#endif
