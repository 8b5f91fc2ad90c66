#include "scan/baseline.h"

#include "base/map.h"
#include "base/text.h"

/* A file may hold several kernels of one name, such as static ones. They pair off in order. */
static const char *pairing_key(Arena *arena, Map *taken, const ScannedKernel *kernel)
{
    const char *name =
        arena_printf(arena, "%s %s", kernel->walk.machine.target.name, kernel->symbol);
    return map_unique_name(arena, taken, name, " ");
}

static ChangeKind change_between(const ScanTally *before, const ScanTally *after)
{
    const int cycles = ORDER(after->extra_cycles, before->extra_cycles);
    const int misaligned =
        ORDER(after->instructions[STANDING_MISALIGNED], before->instructions[STANDING_MISALIGNED]);
    if (cycles > 0 || misaligned > 0) {
        return CHANGE_WORSE;
    }
    if (tally_unjudged(after) > tally_unjudged(before)) {
        return CHANGE_UNSURE;
    }
    return cycles < 0 || misaligned < 0 ? CHANGE_BETTER : CHANGE_NONE;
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
            change_between(before != NULL ? &before->tally : &(ScanTally){0}, &kernel->tally);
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
    return unsure == 0 ||
           FAIL(error, EXIT_BAD_INPUT,
                "--baseline cannot tell for %zu kernel%s, where more went unjudged than in %s",
                unsure, text_plural(unsure), baseline->file);
}

bool scan_check(const Scan *scan, const Baseline *baseline, Error *error)
{
    const size_t *counts = scan->tally.instructions;
    const size_t faulty = counts[STANDING_MISALIGNED] + counts[STANDING_CONFLICT];
    if (faulty + counts[STANDING_SERIAL] + counts[STANDING_CLEAN] == 0) {
        return FAIL(error, EXIT_BAD_INPUT, "nothing to check: no LDS instruction got a verdict");
    }
    if (baseline != NULL) {
        return check_against(baseline, error);
    }
    if (faulty > 0) {
        return FAIL(error, EXIT_FINDING, "LDS instructions with a conflict or a misalignment: %zu",
                    faulty);
    }
    const size_t unjudged = tally_unjudged(&scan->tally);
    return unjudged == 0 ||
           FAIL(error, EXIT_BAD_INPUT,
                "--check cannot pass with %zu LDS instruction%s not judged; settle them, or accept "
                "them with --baseline",
                unjudged, text_plural(unjudged));
}
