/* A kernel as the simulator runs it: decoded, with its waits and its timed loop worked out. */
#ifndef DSBENCH_TIME_SIM_LOADER_H
#define DSBENCH_TIME_SIM_LOADER_H

#include "gpu/interpreter/program.h"
#include "gpu/object/code_object.h"

typedef enum { COUNTER_VMEM, COUNTER_DS, COUNTER_SCALAR, COUNTER_COUNT } Counter;

enum { NO_WAIT = UINT16_MAX };

typedef struct {
    uint16_t allowed[COUNTER_COUNT]; /* how many may stay outstanding */
} Wait;

typedef struct {
    Program program;
    KernelDescriptor descriptor;
    Machine machine;
    Wait *waits; /* by the index of an OP_WAIT */
    /* The timed loop, if all its passes do the same; otherwise NULL. */
    const Op *loop_start;
    const Op *loop_branch;
} LoadedKernel;

/* An instruction that the simulator does not know is an error only when it is reached. */
LoadedKernel loader_load(Arena *arena, const Function *function, const Target *target,
                         KernelDescriptor descriptor);

#endif
