/* Several accesses scored together for every combination of the varied names, and ranked. */
#ifndef DSBENCH_CONFLICTS_FORECAST_H
#define DSBENCH_CONFLICTS_FORECAST_H

#include "address/access.h"
#include "conflicts/traffic.h"

/* Of one access, with one combination. */
typedef struct {
    BankCost cost;
    uint32_t lds_bytes;
} AccessScore;

/* One combination, over all accesses. */
typedef struct {
    size_t combination;        /* its index in the sweep */
    const AccessScore *scores; /* one for each access */
    uint64_t cycles;
    uint32_t lds_bytes;
    uint32_t misaligned; /* accesses */
    bool conflicts;
} LayoutCandidate;

typedef struct {
    Machine machine;
    uint32_t lanes; /* those that are on */
    Sweep sweep;
    Accesses accesses;
    /* forecast_rank works these out. */
    LIST(const Layout *) layouts;     /* for each access, one for each instruction */
    LIST(LayoutCandidate) candidates; /* nothing misaligned, then fewest cycles, then least LDS */
} Forecast;

bool forecast_rank(Arena *arena, const BankFile *file, Forecast *forecast, Error *error);

/* The first in the sweep's order with a conflict or a misalignment, which is usually the layout as
 * it stands. NULL if there is none, or if that is also the best. */
const LayoutCandidate *forecast_first_faulty(const Forecast *forecast);

WorstPart forecast_worst_part(const Forecast *forecast, const LayoutCandidate *candidate,
                              size_t access);

#endif
