#include "scan/sites/result.h"

const char *const standing_names[] = {"misaligned", "conflict",  "serial", "unknown",
                                      "clean",      "unreached", NULL};

void scan_tally_add(ScanTally *tally, const Sites *sites)
{
    LIST_EACH (site, sites) {
        const bool is_faulty = site->standing <= STANDING_CONFLICT;
        tally->sites++;
        tally->standings[site->standing]++;
        tally->judged += site_has_verdict(site);
        tally->faulty += is_faulty;
        tally->unjudged += site_is_unjudged(site);
        tally->outside += site->is_outside;
        tally->uncertain += is_faulty && site->is_uncertain;
        tally->free += site_conflict_is_free(site);
        tally->unpriced += site_has_verdict(site) && !site->is_priced;
        tally->losses[site_loss(site)]++;
        tally->ways = MAX(tally->ways, site->ways);
        tally->base_cycles += site->base_cycles;
        tally->extra_cycles += site->extra_cycles;
        tally->lds_cycles += site->lds_cycles;
        tally->avoidable_cycles += site->lds_cycles - site->clean_cycles;
        tally->saved_cycles += rival_saving(&site->rival);
    }
}
