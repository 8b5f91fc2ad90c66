/* A taint says why a value is not known. It starts at a load, an argument or the like, and passes
 * to every result that is computed from it, so that a message can name its source. 0 is none. */
#ifndef DSBENCH_GPU_INTERPRETER_TAINT_H
#define DSBENCH_GPU_INTERPRETER_TAINT_H

#include "base/list.h"

/* Where several taints meet, the one that is last here is kept: it is the hardest to mend. */
typedef enum {
    TAINT_NONE,
    TAINT_UNINITIALISED,
    TAINT_PATHS,    /* it depends on which way an unknown branch went */
    TAINT_GROUP,    /* the work-group's id */
    TAINT_ARGUMENT, /* the detail is the caller's, such as the argument's byte offset */
    TAINT_BLOCK_SHAPE,
    TAINT_LAUNCH, /* an address or an id that only the runtime or the hardware knows */
    TAINT_OPCODE, /* the detail is Op.address of the instruction that was not worked out */
    TAINT_LOADED
} TaintKind;

extern const char *const taint_names[];

/* A kind above a detail of 28 bits. */
typedef uint32_t Taint;

enum { TAINT_DETAIL_BITS = 28 };

static inline Taint taint_make(TaintKind kind, uint64_t detail)
{
    return (uint32_t)kind << TAINT_DETAIL_BITS | (uint32_t)(detail % (1U << TAINT_DETAIL_BITS));
}

static inline TaintKind taint_kind(Taint taint)
{
    return (TaintKind)(taint >> TAINT_DETAIL_BITS);
}

static inline uint32_t taint_detail(Taint taint)
{
    return taint % (1U << TAINT_DETAIL_BITS);
}

static inline Taint taint_join(Taint one, Taint other)
{
    return MAX(one, other);
}

#endif
