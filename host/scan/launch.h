/* How a kernel is launched, as far as the user and its code object say. */
#ifndef DSBENCH_SCAN_LAUNCH_H
#define DSBENCH_SCAN_LAUNCH_H

#include "object/code_object.h"

typedef struct {
    bool is_offset; /* `place` is the byte offset of a dword, and not an argument's index */
    uint32_t place;
    uint64_t value; /* a negative one in two's complement */
} GivenArgument;

typedef struct {
    uint32_t block[3]; /* all 0 if not given; otherwise none is, and the product is at most 1024 */
    uint32_t group[3];
    LIST(GivenArgument) arguments;
} LaunchOptions;

typedef enum {
    BLOCK_GIVEN,
    BLOCK_REQUIRED, /* by the metadata */
    BLOCK_ASSUMED,  /* the largest that the kernel allows, since it takes only the x id */
    BLOCK_UNKNOWN   /* one wave runs, with unknown ids */
} BlockOrigin;

typedef struct {
    BlockOrigin origin;
    uint32_t size[3]; /* 0 if unknown */
} BlockShape;

#endif
