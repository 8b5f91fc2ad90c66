#include "base/interrupt.h"

#include "base/clock.h"
#include "base/list.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

/* timeout(1) sends its signal twice within a moment, which is no second Ctrl-C. */
#define SAME_PRESS_SECONDS 0.02

static atomic_int received;
static atomic_int holds;

static void remember(int number)
{
    static double first_received_at;
    const double now = clock_seconds();
    if (received == 0) {
        first_received_at = now;
        received = number;
        if (holds == 0) {
            interrupt_finish();
        }
    } else if (number == SIGINT && now - first_received_at > SAME_PRESS_SECONDS) {
        signal(SIGINT, SIG_DFL);
        raise(SIGINT);
    }
}

void interrupt_install(void)
{
    static const int stopping[] = {SIGINT, SIGTERM, SIGHUP};
    /* No SA_RESTART: a read that waits for the terminal must end too. */
    const struct sigaction action = {.sa_handler = remember};
    ARRAY_EACH (number, stopping) {
        struct sigaction inherited;
        /* What nohup told us to ignore stays ignored. */
        if (sigaction(*number, NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN) {
            sigaction(*number, &action, NULL);
        }
    }
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

void interrupt_hold(void)
{
    holds++;
}

void interrupt_release(void)
{
    if (--holds == 0) {
        interrupt_finish();
    }
}

bool interrupt_pending(void)
{
    return received != 0;
}

bool interrupt_check(Error *error)
{
    return !interrupt_pending() || FAIL(error, EXIT_UNUSABLE, "interrupted");
}

void interrupt_finish(void)
{
    if (interrupt_pending()) {
        signal(received, SIG_DFL);
        raise(received);
    }
}
