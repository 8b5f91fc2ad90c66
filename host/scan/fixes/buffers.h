/* Divides what a work-group does with the LDS into buffers: some writes, and the reads that see
 * them. Each can be laid out anew without regard to the others. */
#ifndef DSBENCH_SCAN_FIXES_BUFFERS_H
#define DSBENCH_SCAN_FIXES_BUFFERS_H

#include "scan/fixes/workload.h"

/* One address of an instruction, over all of its visits. */
typedef struct {
    const Traffic *traffic;
    size_t slot;
    uint32_t bytes;      /* that each lane moves */
    uint32_t start, end; /* a lane that points elsewhere is taken to be off */
    bool overruns;       /* some lane points past the end of the LDS */
} AddressStream;

/* The lanes of the visit that count, and the first byte of each in `addresses`. */
LaneSet stream_lanes(const AddressStream *stream, const Visit *visit, uint32_t *addresses);

/* An instruction that may use any buffer that is live with it, at addresses that are not known. */
typedef struct {
    const Traffic *traffic;
    /* The aligned blocks that a fix must keep whole for its sake; 0 if no size is known to do. */
    uint32_t grain;
    Bitmap phases;
} UnknownAccess;

typedef struct {
    uint32_t start, end;
    LIST(AddressStream) streams;
    LIST(UnknownAccess) unknowns;
    bool shares_bytes; /* another buffer uses some of them, at other times */
    bool is_last;      /* no buffer starts after it ends */
    Bitmap phases;
    Numbers shapes; /* the same for buffers that are written alike and read alike */
} Buffer;

typedef LIST(Buffer) Buffers;

/* In the order of their first bytes. */
Buffers buffers_find(Arena *arena, const Workload *workload);

#endif
