/* Every kernel of some files, each run as one work-group, and what its LDS instructions cost. */
#ifndef DSBENCH_SCAN_SCAN_H
#define DSBENCH_SCAN_SCAN_H

#include "scan/result.h"

typedef LIST(const LaunchOptions *) Launches;

/* The launches with which to run a kernel; none leaves it out. They must outlive the Scan. `title`
 * is the demangled name. No two calls overlap. */
typedef Launches LaunchChooser(void *context, Arena *arena, const CompiledKernel *kernel,
                               const char *title);

typedef struct {
    Strings files;      /* or directories, in which what holds no GPU code is passed over */
    Strings targets;    /* processors; none for all */
    const char *kernel; /* part of a name; NULL for all */
    LaunchOptions launch;
    LaunchChooser *choose_launches; /* if not NULL, in place of `launch` */
    void *context;
    BankFile banks;
    bool wants_remedies;
    bool wants_lines; /* if not, only a kernel that is alone in its object gets them */
} ScanRequest;

typedef struct {
    const char *file;
    const char *target;
    const char *symbol;
    uint64_t code_hash;
} KernelName;

typedef struct {
    /* Those with LDS instructions, in the order of the files. One that a file holds several times,
     * with the same results, is here once. */
    LIST(ScannedKernel) kernels;
    LIST(KernelName) without_lds; /* the others, by file, target and symbol */
    size_t matched;               /* kernels that the request covers, with or without the LDS */
    ScanTally tally;
    Strings notes; /* what was skipped, and options that did not fit */
    Strings gaps;  /* those of the notes that tell of code which was asked for and not scanned */
} Scan;

/* Shows its progress on a terminal. Fails if a file is bad, or if the request leaves no kernel of
 * any. */
bool scan_files(Arena *arena, const ScanRequest *request, Scan *scan, Error *error);

#endif
