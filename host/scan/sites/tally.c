#include "scan/sites/tally.h"

const char *const site_verdict_names[] = {"misaligned", "conflict",  "serial", "unknown",
                                          "clean",      "unreached", NULL};

void scan_tally_add(ScanTally *tally, const Sites *sites)
{
    LIST_EACH (site, sites) {
        const bool is_faulty = site_is_faulty(site);
        tally->sites++;
        tally->verdicts[site->verdict]++;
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
