/* How a kernel is launched, as far as the user and its code object say. */
#ifndef DSBENCH_SCAN_EXPLORER_LAUNCH_H
#define DSBENCH_SCAN_EXPLORER_LAUNCH_H

#include "gpu/interpreter/wave.h"
#include "gpu/object/code_object.h"

typedef struct {
    bool is_offset; /* `place` is the byte offset of a dword, and not an argument's index */
    uint32_t place;
    uint64_t value;   /* a negative one in two's complement */
    const char *name; /* if not NULL, the argument's name in the metadata, in place of `place` */
} GivenArgument;

/* N=VALUE, NAME=VALUE or +OFFSET=VALUE. Numbers are decimal or 0x, and the value may be negative.
 */
bool launch_parse_argument(Arena *arena, const char *text, GivenArgument *argument);

typedef struct {
    uint32_t block[3]; /* all 0 if not given; otherwise none is, and the product is at most 1024 */
    uint32_t grid[3];  /* in work-groups; all 0 if not given, and otherwise none is */
    uint32_t group[3];
    bool has_group; /* verdicts speak of `group` alone, and not of every work-group */
    LIST(GivenArgument) arguments; /* of two values for one byte, the later wins */
} LaunchOptions;

typedef enum {
    BLOCK_GIVEN,
    BLOCK_REQUIRED, /* by the metadata */
    BLOCK_ASSUMED,  /* the largest that the kernel allows, since it takes only the x id. Its size is
                       unknown to the kernel */
    BLOCK_UNKNOWN   /* one wave runs, with unknown ids */
} BlockOrigin;

typedef struct {
    BlockOrigin origin;
    uint32_t size[3]; /* 0 if unknown */
} BlockShape;

/* The runtime chooses where these lie, and no LDS address depends on its choice. So each gets a
 * made-up high dword, by which a pointer into it is recognised. The code object's is 0. */
enum {
    PLACE_ARGUMENTS = 0x7a00,
    PLACE_DISPATCH_PACKET = 0x7b00,
    PLACE_GIVEN_BUFFER = 0x7c00,
    PLACE_LDS = 0x10000,
    PLACE_SCRATCH = 0x20000 /* also the last dword of the buffer resource for scratch */
};

enum { UNKNOWN_BYTE = -1 };

/* The Origins of unknown values. All but the first stand for three: of x, y and z. */
enum {
    ORIGIN_HOST_POINTER = 1, /* the high dword of one, with any offset added */
    ORIGIN_GROUP_ID,
    ORIGIN_GROUP_COUNT = ORIGIN_GROUP_ID + 3,
    ORIGIN_GROUP_START = ORIGIN_GROUP_COUNT + 3, /* its first work-item's id in the grid */
    ORIGIN_GRID_SIZE = ORIGIN_GROUP_START + 3,   /* in work-items */
    ORIGIN_GRID_LEFT = ORIGIN_GRID_SIZE + 3      /* that, from this group's start on */
};

typedef struct {
    const CodeObject *object;
    const CompiledKernel *kernel;
    const LaunchOptions *options;
    Machine machine;
    BlockShape block;
    uint32_t waves;
    bool knows_group;        /* it is that of the options; otherwise it is any in the grid */
    bool may_read_grid;      /* its size, in a launch whose block is known */
    uint32_t lds_bytes;      /* 0 if the launch decides it */
    LIST(int16_t) arguments; /* each a byte or UNKNOWN_BYTE */
    Strings misfits;         /* a sentence for each option that does not suit the kernel */
} KernelLaunch;

KernelLaunch launch_make(Arena *arena, const CodeObject *object, const CompiledKernel *kernel,
                         const Machine *machine, const LaunchOptions *options);

bool launch_may_read_assumed_block(const KernelLaunch *launch);

/* Sets the registers that the hardware does, in a new wave of the group. */
void launch_start_wave(const KernelLaunch *launch, uint32_t index, Wave *wave);

/* Up to 4 bytes of the arguments, the dispatch packet or the code object's constants. What lies
 * elsewhere is TAINT_LOADED. The detail of a TAINT_ARGUMENT is its byte offset. */
Scalar launch_read(const KernelLaunch *launch, uint64_t address, uint32_t bytes);

/* False if launch_read() is sure to know nothing there. */
static inline bool launch_may_know(uint64_t address)
{
    const uint64_t place = address >> 32;
    return place == 0 || place == PLACE_ARGUMENTS || place == PLACE_DISPATCH_PACKET;
}

/* The argument that holds this byte; NULL if the metadata names none. */
const KernelArgument *launch_argument_at(const KernelLaunch *launch, uint32_t offset);

/* Such as "argument 2 (give --arg 2=VALUE)". */
const char *launch_argument_text(Arena *arena, const KernelLaunch *launch, uint32_t offset);

#endif
