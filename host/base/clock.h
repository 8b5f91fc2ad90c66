/* The host's own clock. Device time never comes from here. */
#ifndef DSBENCH_BASE_CLOCK_H
#define DSBENCH_BASE_CLOCK_H

/* Seconds since some fixed moment; never goes back. */
double clock_seconds(void);

#endif
