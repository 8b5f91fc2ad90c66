/* A disassembled kernel, decoded for execution. */
#ifndef DSBENCH_SIM_PROGRAM_H
#define DSBENCH_SIM_PROGRAM_H

#include "isa/instruction.h"
#include "object/code_object.h"
#include "sim/alu.h"

typedef enum {
    OP_UNKNOWN,
    OP_IGNORE,
    OP_END,
    OP_BARRIER,
    OP_WAIT,
    OP_STORE_WAIT,
    OP_BRANCH,
    OP_ALU,
    OP_MEMTIME,
    OP_CYCLES,
    OP_CYCLES_HIGH,
    OP_LOAD_ARGUMENTS,
    OP_GLOBAL_LOAD,
    OP_GLOBAL_STORE,
    OP_DS
} Opcode;

typedef enum { COUNTER_VMEM, COUNTER_DS, COUNTER_SCALAR, COUNTER_COUNT } Counter;

enum { NO_WAIT = UINT16_MAX };

typedef enum { TEST_NOTHING, TEST_SCC, TEST_VCC, TEST_EXEC } BranchTest;

typedef struct {
    const char *text;
    Opcode opcode;
    Alu alu;
    bool is_dual; /* the next op is the other half of this instruction */
    Operand operands[3];
    int64_t offset;
    bool scales_offset; /* each lane's offset counts accesses, not bytes */
    BranchTest test;
    bool wants_zero;               /* it branches if what it tests is 0 */
    uint32_t waits[COUNTER_COUNT]; /* how many may stay outstanding */
    Instruction ds;
    DsOperands ds_spelling;
    size_t target;
    bool starts_timed_loop;
    bool ends_timed_loop; /* a counted loop in which every pass does the same */
} Op;

typedef struct {
    LIST(Op) ops;
    KernelDescriptor descriptor;
    Machine machine;
} Program;

/* What it cannot decode becomes OP_UNKNOWN, which is an error only when reached. */
Program sim_program_decode(Arena *arena, const Function *function, const Target *target,
                           KernelDescriptor descriptor);

#endif
