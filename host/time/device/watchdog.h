/* HIP has no wait that gives up, so a thread watches the calls that wait for the
 * device. When one does not return, the thread saves what it can and ends the program. */
#ifndef DSBENCH_TIME_DEVICE_WATCHDOG_H
#define DSBENCH_TIME_DEVICE_WATCHDOG_H

#include "base/error.h"

#include <pthread.h>

/* Runs on the watchdog's thread. The stuck call cannot return meanwhile, so the program's data are
 * its own; it must not use the device. */
typedef struct {
    void (*run)(void *context); /* may be NULL */
    void *context;
} Rescue;

/* It must not move while it runs. A zeroed one watches nothing. */
typedef struct {
    Rescue rescue;
    bool running;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t stopped;
    const char *call; /* under way, or NULL */
    unsigned patience_seconds;
    unsigned ticks; /* since it began */
} Watchdog;

bool watchdog_start(Watchdog *watchdog, Error *error);
void watchdog_stop(Watchdog *watchdog);

/* Names the call that now begins; NULL when it has returned. */
void watchdog_watch(Watchdog *watchdog, const char *call, unsigned patience_seconds);

#endif
