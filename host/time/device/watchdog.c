#include "time/device/watchdog.h"

#include "base/interrupt.h"

#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* Ticks are counted rather than a clock read, so that time spent suspended is no hang. */
enum { TICKS_PER_SECOND = 10, PATIENCE_SECONDS_AFTER_CTRL_C = 1, NANOSECONDS = 1000000000 };

static void give_up(const Watchdog *watchdog)
{
    if (watchdog->rescue.run != NULL) {
        watchdog->rescue.run(watchdog->rescue.context);
    }
    note("the device hangs: %s has not returned in %u s. Look for a GPU reset in dmesg, and for "
         "other work on the GPU",
         watchdog->call, watchdog->ticks / TICKS_PER_SECOND);
    fflush(stdout);
    interrupt_finish();
    _exit(EXIT_UNUSABLE); /* the runtime's exit handlers would wait for the device too */
}

static void *watch(void *context)
{
    Watchdog *watchdog = context;
    pthread_mutex_lock(&watchdog->lock);
    while (watchdog->running) {
        struct timespec tick;
        clock_gettime(CLOCK_MONOTONIC, &tick);
        tick.tv_nsec += NANOSECONDS / TICKS_PER_SECOND;
        tick.tv_sec += tick.tv_nsec / NANOSECONDS;
        tick.tv_nsec %= NANOSECONDS;
        pthread_cond_timedwait(&watchdog->stopped, &watchdog->lock, &tick);
        const unsigned patience =
            interrupt_pending() ? PATIENCE_SECONDS_AFTER_CTRL_C : watchdog->patience_seconds;
        if (watchdog->call != NULL && ++watchdog->ticks > patience * TICKS_PER_SECOND) {
            give_up(watchdog);
        }
    }
    pthread_mutex_unlock(&watchdog->lock);
    return NULL;
}

bool watchdog_start(Watchdog *watchdog, Error *error)
{
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&watchdog->stopped, &monotonic);
    pthread_condattr_destroy(&monotonic);
    pthread_mutex_init(&watchdog->lock, NULL);
    watchdog->running = true;
    const int failure = pthread_create(&watchdog->thread, NULL, watch, watchdog);
    if (failure != 0) {
        watchdog->running = false;
        return FAIL(error, EXIT_UNUSABLE, "cannot start a thread: %s", strerror(failure));
    }
    return true;
}

void watchdog_stop(Watchdog *watchdog)
{
    if (watchdog->running) {
        pthread_mutex_lock(&watchdog->lock);
        watchdog->running = false;
        pthread_cond_signal(&watchdog->stopped);
        pthread_mutex_unlock(&watchdog->lock);
        pthread_join(watchdog->thread, NULL);
    }
}

void watchdog_watch(Watchdog *watchdog, const char *call, unsigned patience_seconds)
{
    if (watchdog->running) {
        pthread_mutex_lock(&watchdog->lock);
        watchdog->call = call;
        watchdog->patience_seconds = patience_seconds;
        watchdog->ticks = 0;
        pthread_mutex_unlock(&watchdog->lock);
    }
}
