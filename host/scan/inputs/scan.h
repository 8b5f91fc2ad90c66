/* Every kernel of some files, each run as one work-group, and what its LDS instructions cost. */
#ifndef DSBENCH_SCAN_INPUTS_SCAN_H
#define DSBENCH_SCAN_INPUTS_SCAN_H

#include "scan/sites/scanned_kernel.h"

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

/* Shows its progress on a terminal. Fails if a file is bad, or if the request leaves no kernel of
 * any. */
bool scan_files(Arena *arena, const ScanRequest *request, Scan *scan, Error *error);

#endif
