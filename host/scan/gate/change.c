/* A kernel's cost is a polynomial in the trip counts of its loops of unknown length: so much
 * outside them, so much for each trip of one, so much for each trip of one within another. It is
 * no worse only if no coefficient rose. Take a kernel that went from 124 + 8n to 0 + 36n: it is
 * cheaper for n up to 4, and it is worse.
 *
 * A compiler may change what a trip is, by unrolling, and copy code into both sides of a branch.
 * A change that this could explain, or hide, is not compared. */
#include "scan/gate/change.h"

#include "base/map.h"
#include "base/text.h"

#include <inttypes.h>

const char *const build_change_names[BUILD_CHANGES] = {"worse",     "not-compared", "better",
                                                       "unchanged", "new",          "removed"};

#define UNCHANGED ((BuildChange){BUILD_UNCHANGED, ""})
#define WORSE(reason) ((BuildChange){BUILD_WORSE, reason})
#define NOT_COMPARED(reason) ((BuildChange){BUILD_NOT_COMPARED, reason})

/* Unrolling at least doubles a trip's accesses, of which some may then merge. */
#define LEAST_UNROLLED_GROWTH 1.5
#define SAME_SHARE 1.05

/* Some of a kernel's sites. */
typedef struct {
    CostBound cost;
    size_t sites;
    uint32_t ways;
} Term;

typedef struct {
    Term depths[LOOP_DEPTHS];
    GROUPS(Term) loops; /* in the order of the code */
    CostBound exact;    /* of the sites that the first work-group is sure to run */
} Polynomial;

static void term_add(Term *term, const Site *site, CostBound cost)
{
    term->cost.extra_cycles += cost.extra_cycles;
    term->cost.lds_cycles += cost.lds_cycles;
    term->sites++;
    term->ways = MAX(term->ways, site->ways);
}

static Polynomial polynomial_of(Arena *arena, const ScannedKernel *kernel)
{
    Polynomial sum = {0};
    LIST_EACH (site, &kernel->sites) {
        size_t deepest = 0;
        for (size_t depth = 0; depth < LOOP_DEPTHS; depth++) {
            if (site->per_trip[depth].lds_cycles > 0) {
                term_add(&sum.depths[depth], site, site->per_trip[depth]);
                deepest = depth;
            }
        }
        if (deepest > 0) {
            const char *key = arena_printf(arena, "%" PRIu64, (uint64_t)site->loop);
            term_add(GROUP_FOR(arena, &sum.loops, key, {.sites = 0}), site,
                     site->per_trip[deepest]);
        }
        if (site->is_exact && site_has_verdict(site)) {
            sum.exact.extra_cycles += (double)site->extra_cycles;
            sum.exact.lds_cycles += site->lds_cycles;
        }
    }
    return sum;
}

static bool exceeds(CostBound left, CostBound right)
{
    return left.extra_cycles > right.extra_cycles || left.lds_cycles > right.lds_cycles;
}

static BuildChange graver(BuildChange left, BuildChange right)
{
    return right.kind < left.kind ? right : left;
}

/* Whether the term may have risen only because the same work is now in more instructions. */
static bool may_be_copies(const Polynomial *before, const Polynomial *after, size_t depth)
{
    const Term *older = &before->depths[depth];
    const Term *newer = &after->depths[depth];
    uint32_t ways = 1;
    bool came_from_elsewhere = false;
    for (size_t other = 0; other < LOOP_DEPTHS; other++) {
        const bool shrank = after->depths[other].sites < before->depths[other].sites;
        came_from_elsewhere |= shrank;
        if (other >= depth || shrank) {
            ways = MAX(ways, before->depths[other].ways);
        }
    }
    if (newer->sites <= older->sites || newer->ways > ways) {
        return false;
    }
    if (came_from_elsewhere || depth == 0) {
        return came_from_elsewhere || !exceeds(after->exact, before->exact);
    }
    bool is_unrolled = false;
    LIST_EACH (loop, &before->loops) {
        is_unrolled |= newer->cost.lds_cycles - older->cost.lds_cycles >=
                       (LEAST_UNROLLED_GROWTH - 1) * (*loop)->cost.lds_cycles;
    }
    return is_unrolled;
}

static double conflict_share(const Term *term)
{
    return term->cost.extra_cycles / MAX(term->cost.lds_cycles, 1);
}

static BuildChange depth_change(const Polynomial *before, const Polynomial *after, size_t depth)
{
    const Term *older = &before->depths[depth];
    const Term *newer = &after->depths[depth];
    if (exceeds(newer->cost, older->cost)) {
        if (may_be_copies(before, after, depth)) {
            return NOT_COMPARED(
                "more instructions, which may be copies from unrolling or a branch");
        }
        const bool is_extra = newer->cost.extra_cycles > older->cost.extra_cycles;
        if (depth > 0) {
            return WORSE(is_extra ? "more extra cycles in each trip of a loop"
                                  : "more LDS cycles in each trip of a loop");
        }
        return WORSE(is_extra ? "more extra cycles" : "more LDS cycles");
    }
    if (depth > 0 && newer->sites < older->sites) {
        if (newer->ways > MAX(older->ways, 1)) {
            return WORSE("more ways in a loop");
        }
        if (conflict_share(newer) > SAME_SHARE * conflict_share(older)) {
            return NOT_COMPARED("a loop's trip is shorter, and more of it is conflicts");
        }
    }
    return exceeds(older->cost, newer->cost) ? (BuildChange){BUILD_BETTER, ""} : UNCHANGED;
}

/* Two loops need not make as many trips. If some are gone, each of the rest is held against every
 * loop that it could have been. */
static bool may_trade_between_loops(const Polynomial *before, const Polynomial *after)
{
    if (after->loops.count > before->loops.count) {
        return true;
    }
    for (size_t loop = 0; loop < after->loops.count; loop++) {
        for (size_t gone = 0; gone <= before->loops.count - after->loops.count; gone++) {
            if (exceeds(after->loops.items[loop]->cost, before->loops.items[loop + gone]->cost)) {
                return true;
            }
        }
    }
    return false;
}

static BuildChange cycles_change(const ScannedKernel *before, const ScannedKernel *after)
{
    SCRATCH_ARENA(arena);
    const Polynomial older = polynomial_of(&arena, before);
    const Polynomial newer = polynomial_of(&arena, after);
    BuildChange change = UNCHANGED;
    for (size_t depth = 0; depth < LOOP_DEPTHS; depth++) {
        change = graver(change, depth_change(&older, &newer, depth));
    }
    const bool has_more_extra = newer.exact.extra_cycles > older.exact.extra_cycles;
    if (before->is_exact && after->is_exact && exceeds(newer.exact, older.exact)) {
        change = graver(change, WORSE(has_more_extra ? "more extra cycles" : "more LDS cycles"));
    } else if (has_more_extra) {
        change = graver(change, NOT_COMPARED("more of its conflicts are outside any branch"));
    }
    if (may_trade_between_loops(&older, &newer)) {
        change = graver(change, NOT_COMPARED("cycles moved between loops of unknown length"));
    }
    return change;
}

/* All uses of one instruction. */
typedef struct {
    uint64_t executions;
    uint64_t bank_cycles;
} Usage;

static Usage *usage_of(Arena *arena, Map *usages, const Site *site)
{
    const char *key =
        arena_printf(arena, "%s %d", site->mnemonic, site->verdict == SITE_MISALIGNED);
    return MAP_ITEM(arena, usages, key, Usage);
}

static Map usages_of(Arena *arena, const ScannedKernel *kernel)
{
    Map usages = {0};
    LIST_EACH (site, &kernel->sites) {
        Usage *usage = usage_of(arena, &usages, site);
        usage->executions += site->executions;
        usage->bank_cycles += site->base_cycles + site->extra_cycles;
    }
    return usages;
}

/* What has no price costs no more if it is the same instructions, run no more often, and no slower
 * in the banks. `is_whole` asks that of every site, and that it run just as often. */
static bool repeats_unpriced(const ScannedKernel *before, const ScannedKernel *after, bool is_whole)
{
    SCRATCH_ARENA(arena);
    Map older = usages_of(&arena, before);
    Map newer = usages_of(&arena, after);
    LIST_EACH (site, &after->sites) {
        if (!site_has_verdict(site) || (site->is_priced && !is_whole)) {
            continue;
        }
        const Usage *was = usage_of(&arena, &older, site);
        const Usage *now = usage_of(&arena, &newer, site);
        if (now->executions > was->executions || now->bank_cycles > was->bank_cycles ||
            (is_whole && now->executions < was->executions)) {
            return false;
        }
    }
    return true;
}

static BuildChange misalignment_change(const ScannedKernel *before, const ScannedKernel *after)
{
    const size_t older = before->tally.verdicts[SITE_MISALIGNED];
    const size_t newer = after->tally.verdicts[SITE_MISALIGNED];
    if (newer > older) {
        return WORSE("more misaligned instructions");
    }
    return newer < older ? (BuildChange){BUILD_BETTER, ""} : UNCHANGED;
}

/* What was not judged adds no cycles. So in the newer build it may hide a loss, and in the older
 * one it may feign one. */
static BuildChange allow_for_unjudged(const ScannedKernel *before, const ScannedKernel *after,
                                      BuildChange change)
{
    if (change.kind <= BUILD_NOT_COMPARED && before->tally.unjudged > after->tally.unjudged) {
        return NOT_COMPARED("the baseline has instructions that were not judged");
    }
    return after->tally.unjudged > 0 && change.kind != BUILD_WORSE
               ? NOT_COMPARED("its code changed, and has instructions that were not judged")
               : change;
}

BuildChange change_between(const ScannedKernel *before, const ScannedKernel *after)
{
    const BuildChange unpriced = NOT_COMPARED("the cost model has no figure for what changed");
    BuildChange change = cycles_change(before, after);
    /* With no price, an instruction counts as its bank cycles, and may have cost more. */
    if (change.kind == BUILD_WORSE && before->tally.unpriced > 0 &&
        after->tally.extra_cycles <= before->tally.extra_cycles) {
        change = unpriced;
    }
    change = graver(misalignment_change(before, after), change);
    if (after->tally.unpriced > 0 && !repeats_unpriced(before, after, false)) {
        change = graver(change, unpriced);
    }
    return allow_for_unjudged(before, after, change);
}

/* Sums of bank cycles settle lds_cycles only if the banks set the pace on every visit, or on none,
 * and they say nothing of other work-groups. */
static bool sums_tell_all(const Site *site)
{
    const double bank_cycles = (double)(site->base_cycles + site->extra_cycles);
    return site->verdict != SITE_MISALIGNED &&
           site->per_trip[0].extra_cycles <= (double)site->extra_cycles &&
           site->per_trip[0].lds_cycles <= MAX(bank_cycles, site->clean_cycles);
}

BuildChange change_from_unpriced_rows(const ScannedKernel *before, const ScannedKernel *after)
{
    const ScanTally *older = &before->tally;
    const ScanTally *newer = &after->tally;
    bool is_shown = before->is_exact && after->is_exact;
    BuildChange change = misalignment_change(before, after);
    if (is_shown && newer->extra_cycles != older->extra_cycles) {
        change = graver(change, newer->extra_cycles > older->extra_cycles
                                    ? WORSE("more extra cycles")
                                    : (BuildChange){BUILD_BETTER, ""});
    }
    LIST_EACH (site, &after->sites) {
        is_shown &= sums_tell_all(site);
    }
    if (!is_shown || !repeats_unpriced(before, after, true)) {
        change =
            graver(change, NOT_COMPARED("the baseline's CSV has no lds_cycles; write it again"));
    }
    return allow_for_unjudged(before, after, change);
}
