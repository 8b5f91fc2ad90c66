/* The table of DS operations: what each does, its operands, its names and the targets that have
 * it. The parser, the kernel generator, the inspector and the simulator all read it. */
#ifndef DSBENCH_GPU_ISA_OPERATION_H
#define DSBENCH_GPU_ISA_OPERATION_H

#include "gpu/isa/target.h"

/* What the `direction` column holds. Only a sequence can be mixed. */
typedef enum {
    ACCESS_WRITE,
    ACCESS_READ,
    ACCESS_ATOMIC,
    ACCESS_CROSSLANE,
    ACCESS_MIXED
} AccessClass;
extern const char *const direction_names[];

typedef enum {
    ACTION_STORE,
    ACTION_LOAD,
    ACTION_LOAD_TRANSPOSED,
    ACTION_ADD,
    ACTION_SUB,
    ACTION_RSUB,
    ACTION_INC,
    ACTION_DEC,
    ACTION_COND_SUB,
    ACTION_SUB_CLAMP,
    ACTION_MIN,
    ACTION_MAX,
    ACTION_AND,
    ACTION_OR,
    ACTION_XOR,
    ACTION_MSKOR,
    ACTION_EXCHANGE,
    ACTION_COMPARE_SWAP,
    ACTION_PERMUTE,
    ACTION_BPERMUTE,
    ACTION_BPERMUTE_FI, /* also fetches from lanes that are off */
    ACTION_SWIZZLE
} Action;

/* The last two are pairs of 16-bit floats, packed in a dword. */
typedef enum { TYPE_UNSIGNED, TYPE_SIGNED, TYPE_FLOAT, TYPE_F16_PAIR, TYPE_BF16_PAIR } DataType;

typedef enum {
    ADDRESSING_ONE,      /* a register plus an offset in bytes */
    ADDRESSING_TWO,      /* a register plus each of two offsets, which count elements */
    ADDRESSING_STRIDE64, /* the same, counting 64 elements */
    ADDRESSING_LANE_ID,  /* addtid: M0, plus an offset, plus four times the lane's number */
    ADDRESSING_PATTERN   /* swizzle: the offset field says which lane takes from which */
} Addressing;

/* The d16 forms use one half of their register. */
typedef enum { HALF_NONE, HALF_LOW, HALF_HIGH } RegisterHalf;

typedef struct {
    /* On gfx9 and gfx10, on gfx11, and on gfx12; NULL stands for the one before. */
    const char *names[3];
    AccessClass direction;
    Action action;
    uint32_t bytes; /* at each address */
    DataType type;
    Addressing addressing;
    RegisterHalf half;
    uint32_t element_bits; /* of a transposed read */
    uint32_t inputs;       /* data operands */
    bool returns;
    uint32_t only; /* a bit for each Isa that has it; 0 if all do */
} Operation;

/* The rows of operations.def: by class, then as the manuals group them. */
typedef LIST(const Operation) Operations;
extern const Operations listed_operations;

/* By any of its names, in any letter case; NULL if there is none. */
const Operation *operation_find(const char *name, size_t length);

/* The name that a mistyped one most likely means; NULL if none is near. */
const char *operation_nearest_name(const char *name, size_t length);

/* Why dsbench does not time the DS instruction of this name; NULL if that is not such a name. */
const char *operation_exclusion(const char *name, size_t length);

/* One name for all targets: gfx9's, where it has one. */
const char *operation_name(const Operation *operation);

const char *operation_name_on(const Operation *operation, const Target *target);
bool operation_exists_on(const Operation *operation, const Target *target);

/* False for swizzle and addtid, which have no address operand. */
bool operation_takes_address(const Operation *operation);

/* An ordinary read or write of any width, with one address or two. */
bool operation_is_plain(const Operation *operation);

/* For a signed or d16 form, the operation that uses the LDS in the same way; otherwise itself. */
const Operation *operation_base_form(const Operation *operation);

/* The base form of the plain read or write with this shape; NULL if there is none. */
const Operation *operation_plain(AccessClass direction, Addressing addressing, uint32_t bytes);

#endif
