/* Every kernel of some files, each run as one work-group, and what its LDS instructions cost. */
#ifndef DSBENCH_SCAN_SCAN_H
#define DSBENCH_SCAN_SCAN_H

#include "scan/result.h"

typedef struct {
    Strings files;
    Strings targets;    /* processors; none for all */
    const char *kernel; /* part of a name; NULL for all */
    LaunchOptions launch;
    BankFile banks;
    bool wants_remedies;
    bool wants_lines; /* if not, only a kernel that is alone in its object gets them */
} ScanRequest;

/* Shows its progress on a terminal. Fails if a file is bad, or if the request leaves no kernel of
 * any. */
bool scan_files(Arena *arena, const ScanRequest *request, Scan *scan, Error *error);

#endif
