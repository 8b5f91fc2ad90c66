/* Written accesses, scored together for every combination of the varied names, and ranked. A score
 * is the sum over an access's visits: one for each wave of the group at each step of --sum. */
#ifndef DSBENCH_SCAN_CONFLICTS_FORECAST_H
#define DSBENCH_SCAN_CONFLICTS_FORECAST_H

#include "gpu/address/access.h"
#include "gpu/banks/cost.h"
#include "scan/conflicts/worst_part.h"
#include "scan/fixes/workload.h"

/* Instructions, with a layout for each. */
typedef struct {
    const Sequence *sequence;
    const Layout *layouts;
    uint32_t align; /* if they are the pieces of a misaligned access, its alignment */
} Served;

/* The costs of an access, summed over its visits. */
typedef struct {
    BankVerdict verdict;
    Evidence evidence; /* of the bank layouts */
    uint32_t ways;
    uint64_t base_cycles;
    uint64_t extra_cycles;
    Figure lds_cycles;
    double clean_cycles; /* lds_cycles, if it were aligned and had no conflict */
} BankTotal;

/* Of one access, with one combination. */
typedef struct {
    BankTotal total;
    uint32_t lds_bytes;   /* up to the last byte touched */
    const Served *pieces; /* what LLVM splits it into; NULL unless that mends a misalignment */
    BankTotal pieces_total;
} AccessScore;

/* One combination, over all accesses. */
typedef struct {
    size_t combination;        /* its index in the sweep */
    const AccessScore *scores; /* one for each access */
    /* An access that has pieces counts as those. Bank cycles stand in for unknown lds_cycles. */
    double lds_cycles;
    uint64_t bank_cycles;
    uint32_t lds_bytes;
    uint32_t faulty;     /* accesses that conflict or are misaligned */
    uint32_t misaligned; /* those of them that LLVM's pieces do not align */
    uint32_t unpriced;   /* those of these whose cost is not known */
    bool has_unknown;    /* some access has no layout */
} LayoutCandidate;

typedef struct {
    Access access;
    /* forecast_rank works out the rest. */
    Served whole;
    Served pieces[2]; /* at alignments 4 and 8; they may have no sequence */
    /* Signs of a mistake, over all visits of all combinations. */
    uint32_t most_lanes;
    bool lanes_differ;
    bool looks_like_elements;
} ForecastAccess;

typedef struct {
    WorkGroup group;
    Sweep sweep;
    LIST(ForecastAccess) accesses;
    LIST(LayoutCandidate) candidates; /* fewest lds_cycles first, then least LDS */
} Forecast;

/* Works out the candidates. */
bool forecast_rank(Arena *arena, const BankFile *file, Forecast *forecast, Error *error);

/* The first in the sweep's order with a conflict or a misalignment, which is usually the layout as
 * it stands. NULL if there is none, or if that is also the best. */
const LayoutCandidate *forecast_first_faulty(const Forecast *forecast);

/* `where` becomes the wave and the step of the worst visit, as in "wave=1 k=3"; it is empty if
 * there is only one. */
WorstPart forecast_worst_part(Arena *arena, const Forecast *forecast,
                              const LayoutCandidate *candidate, size_t access, const char **where);

/* The best candidate's visits, for the search for fixes. Their ids are the accesses' indexes. */
Workload forecast_workload(Arena *arena, const BankFile *file, const Forecast *forecast);

#endif
