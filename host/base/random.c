#include "base/random.h"

#include <stdlib.h>

Random random_from_seed(uint32_t seed)
{
    return (Random){{0x330e, (unsigned short)seed, (unsigned short)(seed >> 16)}};
}

double random_fraction(Random *random)
{
    return erand48(random->state);
}

uint32_t random_below(Random *random, uint32_t bound)
{
    return (uint32_t)(random_fraction(random) * bound);
}
