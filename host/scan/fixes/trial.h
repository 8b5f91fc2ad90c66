/* Tries a remap on a buffer: whether every access survives it, and what they then cost. */
#ifndef DSBENCH_SCAN_FIXES_TRIAL_H
#define DSBENCH_SCAN_FIXES_TRIAL_H

#include "scan/fixes/region.h"

/* An instruction with offsets of 0, and what serves it. */
typedef struct {
    Instruction instruction;
    const Layout *layout;
} Form;

/* The plain instructions into which others may be split. It starts with only the first two set. */
typedef struct {
    Arena *arena;
    const Workload *workload;
    Form known[2][2][2]; /* by direction, then 4 or 8 bytes, then one address or two */
} FormCache;

typedef struct {
    const AddressStream *stream;
    bool is_first;      /* of its instruction's in the region */
    bool is_misaligned; /* as it stands */
} TriedStream;

typedef struct {
    FormCache *forms;
    const Region *region;
    LIST(TriedStream) streams;
    uint32_t widest;      /* the alignment of its widest access, and at least a dword */
    uint32_t least_grain; /* for the accesses that cannot be split, or whose address is not known */
    uint32_t bank_row_bytes; /* after which the banks repeat */
    bool is_slowed;          /* by a conflict or a misalignment */
} FixTrial;

/* Prices the buffer as it stands, and fills in the region's users and costs. */
FixTrial trial_start(Arena *arena, FormCache *forms, const Buffer *buffer, Region *region);

/* Adds to `fix` the cost and the splits of one stream, from every `step`th visit. False if an
 * access would be torn or left misaligned. */
bool trial_add_stream(const FixTrial *trial, const TriedStream *tried, size_t step, Fix *fix);

#endif
