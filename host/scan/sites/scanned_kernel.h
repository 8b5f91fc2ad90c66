/* What a scan finds: for each kernel, what one work-group did at each of its LDS instructions. */
#ifndef DSBENCH_SCAN_SITES_SCANNED_KERNEL_H
#define DSBENCH_SCAN_SITES_SCANNED_KERNEL_H

#include "scan/explorer/launch.h"
#include "scan/fixes/remedies.h"
#include "scan/sites/tally.h"

/* Where a code object lies in the input, as indexes. */
typedef struct {
    size_t file;
    size_t code;  /* in the file */
    size_t entry; /* in that code, if it is a compressed bundle */
} CodePlace;

typedef struct {
    const char *file;
    CodePlace place;
    const char *symbol;
    const char *title; /* demangled */
    uint64_t entry;
    uint64_t code_hash;
    const LaunchOptions *launch; /* the request's, with which it was run */
    Machine machine;
    BlockShape block;
    bool block_matters; /* the block is unknown, or is assumed and the kernel reads its size */
    uint32_t lds_bytes; /* 0 if a launch may add to it */
    bool has_lines;
    bool is_exact;          /* every site that may be reached is */
    bool hit_limit;         /* a loop, or the whole run, was cut short */
    bool is_self_contained; /* a copy of the kernel in another object would do the same */
    Sites sites;            /* by address, with those of the functions that it calls */
    ScanTally tally;
    Remedies remedies; /* if they were asked for */
} ScannedKernel;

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

#endif
