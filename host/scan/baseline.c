/* Each kernel is held against its namesake in the older build, by the sums over its sites. A gain
 * that could come of a fault going unjudged is only `unsure`. */
#include "scan/scan.h"

#include "base/map.h"
#include "base/text.h"

#define SAME_SHARE 1.05

/* A file may hold several kernels of one name, such as static ones. They pair off in order. */
static const char *pairing_key(Arena *arena, Map *taken, const ScannedKernel *kernel)
{
    const char *name = arena_printf(arena, "%s %s", kernel->machine.target.name, kernel->symbol);
    return map_unique_name(arena, taken, name, " ");
}

/* Names each unjudged site by its mnemonic and a number. That counts the unjudged sites with this
 * mnemonic, or with `by_position` all that have it. */
static Strings name_unjudged(Arena *arena, const ScannedKernel *kernel, bool by_position)
{
    Strings names = {0};
    Map taken = {0};
    LIST_EACH (site, &kernel->sites) {
        if (site_is_unjudged(site)) {
            LIST_PUSH(arena, &names, map_unique_name(arena, &taken, site->mnemonic, " "));
        } else if (by_position) {
            map_unique_name(arena, &taken, site->mnemonic, " ");
        }
    }
    return names;
}

static bool has_new_unjudged(const ScannedKernel *before, const ScannedKernel *after,
                             bool by_position)
{
    SCRATCH_ARENA(arena);
    const Strings older = name_unjudged(&arena, before, by_position);
    const Strings newer = name_unjudged(&arena, after, by_position);
    Map seen = {0};
    LIST_EACH (name, &older) {
        map_add(&arena, &seen, *name);
    }
    bool is_new = false;
    LIST_EACH (name, &newer) {
        is_new |= map_add(&arena, &seen, *name);
    }
    return is_new;
}

static double extra_share(const ScanTally *tally)
{
    return (double)tally->extra_cycles / (double)MAX(tally->base_cycles, 1);
}

/* Two builds make different numbers of trips in a loop whose end is unknown. Then only the ways are
 * sure, and cycles that rose, in sum or beside the base, are a reason to doubt. */
static ChangeKind change_between(const ScannedKernel *before, const ScannedKernel *after)
{
    const ScanTally *older = &before->tally;
    const ScanTally *newer = &after->tally;
    const bool is_exact = before->is_exact && after->is_exact;
    const int cycles = ORDER(newer->extra_cycles, older->extra_cycles);
    const int ways = ORDER(MAX(newer->ways, 1), MAX(older->ways, 1));
    const int misaligned =
        ORDER(newer->standings[STANDING_MISALIGNED], older->standings[STANDING_MISALIGNED]);
    if ((is_exact ? cycles : ways) > 0 || misaligned > 0) {
        return CHANGE_WORSE;
    }
    /* A fault that went out of sight looks like a gain. So a gain counts only if the same sites are
     * unjudged as before, and not just as many. */
    const bool is_gain = cycles < 0 || misaligned < 0;
    if (has_new_unjudged(before, after, is_gain) ||
        (!is_exact && (cycles > 0 || extra_share(newer) > SAME_SHARE * extra_share(older)))) {
        return CHANGE_UNSURE;
    }
    return is_gain ? CHANGE_BETTER : CHANGE_NONE;
}

Baseline baseline_compare(Arena *arena, const Scan *scan, const Scan *older, const char *file)
{
    Map older_kernels = {0};
    Map older_keys = {0};
    LIST_EACH (kernel, &older->kernels) {
        *map_slot(arena, &older_kernels, pairing_key(arena, &older_keys, kernel)) = kernel;
    }
    Baseline baseline = {.file = file};
    Map keys = {0};
    LIST_EACH (kernel, &scan->kernels) {
        const ScannedKernel *before = map_find(&older_kernels, pairing_key(arena, &keys, kernel));
        const ChangeKind kind =
            change_between(before != NULL ? before : &(ScannedKernel){0}, kernel);
        LIST_PUSH(arena, &baseline.changes, (KernelChange){kernel, before, kind});
        baseline.counts[kind]++;
        baseline.paired += before != NULL;
    }
    return baseline;
}

static bool check_against(const Baseline *baseline, Error *error)
{
    const size_t worse = baseline->counts[CHANGE_WORSE];
    const size_t unsure = baseline->counts[CHANGE_UNSURE];
    if (worse > 0) {
        return FAIL(error, EXIT_FINDING, "%zu kernel%s got worse than in %s", worse,
                    text_plural(worse), baseline->file);
    }
    return unsure == 0 || FAIL(error, EXIT_BAD_INPUT,
                               "--baseline cannot tell for %zu kernel%s, where more or other "
                               "instructions went unjudged than in %s, or cycles rose that are not "
                               "exact (see --arg)",
                               unsure, text_plural(unsure), baseline->file);
}

bool scan_check(const Scan *scan, const Baseline *baseline, Error *error)
{
    const size_t faulty = scan->tally.faulty;
    if (scan->tally.judged == 0) {
        return FAIL(error, EXIT_BAD_INPUT, "nothing to check: no LDS instruction got a verdict");
    }
    if (baseline != NULL) {
        return check_against(baseline, error);
    }
    if (faulty > 0) {
        return FAIL(error, EXIT_FINDING, "LDS instructions with a conflict or a misalignment: %zu",
                    faulty);
    }
    const size_t unjudged = scan->tally.unjudged;
    return unjudged == 0 ||
           FAIL(error, EXIT_BAD_INPUT,
                "--check cannot pass with %zu LDS instruction%s not judged; settle them, or accept "
                "them with --baseline",
                unjudged, text_plural(unjudged));
}
