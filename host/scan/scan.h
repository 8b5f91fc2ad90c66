/* Every kernel of some files, each run as one work-group, and what its LDS instructions cost. */
#ifndef DSBENCH_SCAN_SCAN_H
#define DSBENCH_SCAN_SCAN_H

#include "base/progress.h"
#include "conflicts/fixes.h"
#include "scan/walk.h"

typedef struct {
    Strings files;
    Strings targets;    /* processors; none for all */
    const char *kernel; /* part of a name; NULL for all */
    WalkOptions walk;   /* with keeps_visits, each kernel gets its remedies */
    bool wants_lines;   /* if not, only a kernel that is alone in its object gets them */
    ProgressHandler *progress;
    void *progress_context;
} ScanRequest;

/* What is to be said of an instruction, the gravest first. */
typedef enum {
    STANDING_MISALIGNED,
    STANDING_CONFLICT,
    STANDING_SERIAL,
    STANDING_UNKNOWN,
    STANDING_CLEAN,
    STANDING_UNREACHED,
    STANDINGS
} Standing;
extern const char *const standing_names[];

typedef struct {
    /* Its `text` is the mnemonic alone, and it has no `instruction` and no `visits`. */
    Site site;
    Standing standing;
    const char *location;   /* "file:line"; empty without line tables */
    const char *inlined_at; /* the callers' locations, innermost first */
} ScanRow;

typedef struct {
    size_t instructions[STANDINGS];
    size_t partial; /* those with a fault that also ran with unknown addresses */
    size_t outside;
    uint32_t ways;
    uint64_t base_cycles;
    uint64_t extra_cycles;
} ScanTally;

typedef struct {
    const char *file;
    const char *symbol;
    const char *title; /* demangled */
    size_t place[3];   /* of the file, of the code in it, and of the entry in a compressed bundle */
    uint64_t entry;
    Walk walk; /* without its sites and misfits */
    LIST(ScanRow) rows;
    ScanTally tally;
    bool has_lines;
    Remedies remedies;
} ScannedKernel;

typedef struct {
    /* Those with LDS instructions, in the order of the files. One that a file holds several times,
     * with the same results, is here once. */
    LIST(ScannedKernel) kernels;
    size_t matched; /* kernels that the request covers, with or without the LDS */
    ScanTally tally;
    Strings notes; /* what was skipped, and options that did not fit */
} Scan;

/* Fails if a file is bad, or if the request leaves no kernel of any. */
bool scan_files(Arena *arena, const ScanRequest *request, Scan *scan, Error *error);

/* Instructions with no verdict on some or all of their visits. */
size_t tally_unjudged(const ScanTally *tally);

#endif
