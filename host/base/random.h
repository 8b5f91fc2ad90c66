/* Seeded random numbers: POSIX's rand48, so a recorded seed means the same everywhere. */
#ifndef DSBENCH_BASE_RANDOM_H
#define DSBENCH_BASE_RANDOM_H

#include <stdint.h>

typedef struct {
    unsigned short state[3];
} Random;

Random random_from_seed(uint32_t seed);

/* From 0 up to, and not including, 1. */
double random_fraction(Random *random);
uint32_t random_below(Random *random, uint32_t bound);

#endif
