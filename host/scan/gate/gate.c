#include "scan/gate/gate.h"

#include "base/text.h"

static bool has_no_gap(const Strings *gaps, const char *subject, Error *error)
{
    return gaps->count == 0 || FAIL(error, EXIT_BAD_INPUT, "%s: %s", subject, gaps->items[0]);
}

/* A count that the prediction does not explain is a conflict that the scan has not seen. */
static bool explains_counts(const Counted *counted, Error *error)
{
    LIST_EACH (launch, &counted->launches) {
        if (launch->counted[COUNTER_EXTRA] > 0) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "--check cannot pass: the profiler counted conflicts in %.200s, %s",
                        launch->dispatches->name,
                        launch->launches == 0 ? "which was not scanned"
                                              : "where none is predicted");
        }
    }
    return true;
}

bool gate_check(const Scan *scan, const Counted *counted, Error *error)
{
    SCRATCH_ARENA(arena);
    const ScanTally *tally = &scan->tally;
    if (tally->faulty > 0) {
        return FAIL(error, EXIT_FINDING,
                    "LDS instructions with a conflict or a misalignment: %zu%s", tally->faulty,
                    tally->uncertain > 0
                        ? arena_printf(&arena, " (%zu not certain)", tally->uncertain)
                        : "");
    }
    if (!has_no_gap(&scan->gaps, "--check cannot pass", error)) {
        return false;
    }
    if (tally->unjudged == tally->sites) {
        return FAIL(error, EXIT_BAD_INPUT, "nothing to check: no LDS instruction got a verdict");
    }
    if (tally->unjudged > 0) {
        return FAIL(error, EXIT_BAD_INPUT, "--check cannot pass with %s not judged",
                    text_counted(&arena, tally->unjudged, "LDS instruction"));
    }
    return counted == NULL || explains_counts(counted, error);
}

bool gate_baseline(const Scan *scan, const Baseline *baseline, Error *error)
{
    SCRATCH_ARENA(arena);
    const size_t worse = baseline->counts[BUILD_WORSE];
    const size_t failed = worse > 0 ? worse : baseline->counts[BUILD_NOT_COMPARED];
    if (failed > 0) {
        const KernelChange *first = baseline->changes.items;
        const char *kernels = text_counted(&arena, failed, "kernel");
        const char *example = arena_printf(&arena, "%s %.200s: %s", failed > 1 ? ", such as" : ",",
                                           first->after->title, first->change.reason);
        return worse > 0 ? FAIL(error, EXIT_FINDING, "%s got worse than in %s%s", kernels,
                                baseline->name, example)
                         : FAIL(error, EXIT_BAD_INPUT, "--baseline cannot tell for %s%s", kernels,
                                example);
    }
    return has_no_gap(&scan->gaps, "--baseline cannot pass", error) &&
           has_no_gap(&baseline->gaps, "--baseline cannot pass: in the older build", error) &&
           (baseline->paired > 0 ||
            FAIL(error, EXIT_BAD_INPUT, "nothing to check: no kernel is also in %s",
                 baseline->name));
}
