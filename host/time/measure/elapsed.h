/* From the records of a launch's groups to what the launch shows. Pure functions. */
#ifndef DSBENCH_TIME_MEASURE_ELAPSED_H
#define DSBENCH_TIME_MEASURE_ELAPSED_H

#include "time/device/launcher.h"

typedef struct {
    double seconds; /* by events */
    /* Those of a typical unit, from its first group's start to its last one's end. A narrow counter
     * may have wrapped. */
    double cycles;
    double cycles_per_tick; /* of the real-time counter */
    double ticks;           /* from the first start to the last end, on the slowest die */
    double overlap;         /* the share of units whose groups were all under way at some moment */
    /* The next two concern only groups that cannot keep the LDS busy by themselves. */
    double even_pace; /* the share of units on which none got far ahead of the others */
    double stagger;   /* the most cycles that starting apart added on any unit */
    uint32_t at_once; /* how many groups started before the first on their die had ended */
} Elapsed;

/* All but the seconds. */
Elapsed elapsed_from_records(const GroupRecord *records, Shape shape, const Machine *machine);

/* The cycles after which the count in a record wraps. */
double elapsed_counter_period(const Machine *machine);

#endif
