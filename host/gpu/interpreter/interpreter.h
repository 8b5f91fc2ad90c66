/* Runs a wave, one instruction at a time. The interpreter does arithmetic and control flow, as
 * opcodes.def defines them. Memory, the LDS and hazards are left to its user's hooks. */
#ifndef DSBENCH_GPU_INTERPRETER_INTERPRETER_H
#define DSBENCH_GPU_INTERPRETER_INTERPRETER_H

#include "gpu/interpreter/wave.h"

typedef enum {
    HOOK_PASSED, /* the interpreter goes on as it would with no hook */
    HOOK_DONE,   /* the hook has carried the instruction out, and written its results */
    HOOK_REFUSED
} HookAnswer;

/* `wave->next` is already past `op`. */
typedef HookAnswer Hook(void *context, Wave *wave, const Op *op);

/* Any may be NULL. The results of a load that no hook carries out are TAINT_LOADED, those of
 * OP_STATE are TAINT_LAUNCH, and those of OP_UNKNOWN are TAINT_OPCODE. */
typedef struct {
    void *context;
    Hook *before; /* every op, ahead of the hooks below */
    Hook *memory;
    Hook *ds;
} Hooks;

typedef enum {
    STEP_DONE,
    STEP_BRANCHED,  /* a branch was decided, either way */
    STEP_UNDECIDED, /* a branch on something unknown: see interpreter_decide() */
    STEP_JUMP,      /* OP_JUMP: the caller sets `program` and `next` from `destination` */
    STEP_BARRIER,
    STEP_ENDED,
    STEP_LOST, /* it ran off the function's end, or branched out of it */
    STEP_REFUSED
} StepKind;

typedef struct {
    StepKind kind;
    Taint taint;          /* of STEP_UNDECIDED, or of a STEP_JUMP to an unknown place; else 0 */
    const Op *op;         /* NULL only if it ran off the end */
    uint64_t destination; /* an address */
} Step;

Step interpreter_step(Wave *wave, const Hooks *hooks);

/* Sends a wave that stopped at STEP_UNDECIDED one way. It learns SCC from that, but nothing of a
 * lane mask, whose formula must still cancel where the paths meet. False if the way leads out of
 * the function. */
bool interpreter_decide(Wave *wave, const Op *branch, bool taken);

#endif
