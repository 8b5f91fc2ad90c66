/* Sums over sites. */
#ifndef DSBENCH_SCAN_SITES_TALLY_H
#define DSBENCH_SCAN_SITES_TALLY_H

#include "scan/sites/site.h"

typedef struct {
    size_t sites;
    size_t verdicts[SITE_VERDICTS];
    size_t judged;   /* with a verdict */
    size_t faulty;   /* with a conflict or a misalignment */
    size_t unjudged; /* with no verdict on some or all of their visits */
    size_t outside;
    size_t uncertain; /* faulty, but perhaps impossible */
    size_t free;      /* with a conflict that costs nothing */
    size_t unpriced;  /* with a verdict, but no figure from the cost model */
    size_t losses[LOSS_KINDS];
    uint32_t ways; /* the most of any */
    uint64_t base_cycles;
    uint64_t extra_cycles;
    double lds_cycles;
    double avoidable_cycles; /* the part of them that conflicts and misalignment add */
    double saved_cycles;     /* by the rivals of the losses */
} ScanTally;

void scan_tally_add(ScanTally *tally, const Sites *sites);

/* Whether its lds_cycles is a figure of the cost model throughout. */
static inline bool scan_tally_is_priced(const ScanTally *tally)
{
    return tally->unpriced == 0 && (tally->judged > 0 || tally->unjudged == 0);
}

#endif
