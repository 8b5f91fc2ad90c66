/* A profile beside a scan: each kernel is scanned with the launches that the profiler saw, and what
 * it counted is set against the prediction. */
#ifndef DSBENCH_SCAN_GATE_COUNTED_H
#define DSBENCH_SCAN_GATE_COUNTED_H

#include "scan/gate/profile.h"
#include "scan/inputs/scan.h"

typedef enum {
    AGREEMENT_DIFFERS,
    AGREEMENT_NOT_EXACT,
    AGREEMENT_AGREES, /* within 2% */
    AGREEMENT_NOT_SCANNED,
    AGREEMENTS
} Agreement;

extern const char *const agreement_names[AGREEMENTS];

/* Cycles are for one work-group. They are indexed by COUNTER_EXTRA and COUNTER_BUSY, and are NAN
 * where there is no figure. */
typedef struct {
    const Dispatches *dispatches;
    const ScannedKernel *kernel; /* NULL if none was scanned, or it has no LDS instruction */
    size_t namesakes;            /* compiled kernels that have its name */
    const char *symbol;          /* theirs; NULL unless they have just one */
    size_t launches;             /* of those, that fit it */
    bool is_ambiguous;           /* they predict different counts */
    double counted_share;        /* of the waves that were launched */
    double predicted[2], counted[2];
    Agreement agreement;
} CountedLaunch;

typedef struct {
    Arena *arena;
    LIST(CountedLaunch) launches; /* after counted_compare(), the most conflicts first */
    Map by_name;
    Map by_options;
    size_t counts[AGREEMENTS];
} Counted;

Counted counted_start(Arena *arena, const Profile *profile);

/* For a LaunchChooser: each of `given` completed by each launch of the kernel that it suits. */
Launches counted_choose(Counted *counted, Arena *arena, const CompiledKernel *kernel,
                        const char *title, Launches given);

/* Fails if the kernels are of several targets, since a profile does not name its chip. */
bool counted_compare(Counted *counted, const Scan *scan, Error *error);

/* True too if the profile lacks the counter. */
bool counted_agrees(const CountedLaunch *launch, Counter counter);

/* NULL if the kernel was not run for a launch of the profile. */
const CountedLaunch *counted_find(const Counted *counted, const ScannedKernel *kernel);

#endif
