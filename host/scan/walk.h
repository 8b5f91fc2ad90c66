/* Runs one work-group of a kernel on the CPU, as far as its LDS addresses go. */
#ifndef DSBENCH_SCAN_WALK_H
#define DSBENCH_SCAN_WALK_H

#include "scan/launch.h"
#include "scan/site.h"

typedef struct {
    LaunchOptions launch;
    const BankFile *banks;
    bool keeps_visits;
} WalkOptions;

typedef struct {
    Machine machine;
    BlockShape block;
    uint32_t lds_bytes;     /* 0 if a launch may add to it */
    Sites sites;            /* by address, with those of the functions that it calls */
    bool is_exact;          /* every site that may be reached is */
    bool hit_limit;         /* a loop, or the whole run, was cut short */
    bool is_self_contained; /* a copy of the kernel in another object would do the same */
    Strings misfits;        /* a sentence for each option that does not suit this kernel */
} Walk;

/* What the kernels of one listing share. It serves one thread at a time. */
typedef struct Walker Walker;

/* The listing holds the kernels to be run, and the functions that they may call. The arguments must
 * outlive the walker. */
Walker *walker_make(Arena *arena, const CodeObject *object, const Listing *listing,
                    const WalkOptions *options);

/* Fails only if the listing has no code at the kernel's entry, or the target lacks its wave size.
 * The result points into `arena` and the listing's text, and at nothing of the walker's. */
bool walker_run(Arena *arena, Walker *walker, const CompiledKernel *kernel, Walk *walk,
                Error *error);

#endif
