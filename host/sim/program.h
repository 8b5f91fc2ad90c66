/* A disassembled kernel, decoded for execution. */
#ifndef DSBENCH_SIM_PROGRAM_H
#define DSBENCH_SIM_PROGRAM_H

#include "isa/code_object.h"
#include "isa/instruction.h"

typedef enum {
    OP_UNKNOWN,
    OP_IGNORE,
    OP_END,
    OP_BARRIER,
    OP_WAIT,
    OP_STORE_WAIT,
    OP_BRANCH,
    OP_BRANCH_IF,
    OP_BRANCH_UNLESS,
    OP_MOVE,
    OP_ADD,
    OP_SUBTRACT,
    OP_SUBTRACT_BORROW,
    OP_SUBTRACT_64,
    OP_SHIFT,
    OP_SHIFT_REVERSED,
    OP_MINIMUM,
    OP_BELOW,
    OP_NOT_BELOW,
    OP_EQUAL,
    OP_NOT_EQUAL,
    OP_SELECT,
    OP_MEMTIME,
    OP_CYCLES_LOW,
    OP_CYCLES_HIGH,
    OP_LOAD_ARGUMENTS,
    OP_GLOBAL_LOAD,
    OP_GLOBAL_STORE,
    OP_DS
} Opcode;

typedef enum { COUNTER_VMEM, COUNTER_DS, COUNTER_SCALAR, COUNTER_COUNT } Counter;

/* One numbering for both register files, with the hardware's numbers for the special SGPRs. */
enum {
    SGPR_TTMP9 = 117,
    SGPR_M0 = 124,
    SGPR_EXEC = 126,
    FIRST_VGPR = 128,
    REGISTER_COUNT = FIRST_VGPR + 256
};
enum { NO_WAIT = UINT16_MAX };

typedef struct {
    uint32_t value; /* the first register, or the constant */
    uint32_t count; /* of registers; 0 for a constant */
} Operand;

typedef struct {
    const char *text;
    Opcode opcode;
    Operand operands[3];
    uint32_t offset;
    uint32_t waits[COUNTER_COUNT]; /* how many may stay outstanding */
    Instruction ds;
    Spelling ds_spelling;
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
Program program_decode(Arena *arena, const Function *function, const Target *target,
                       KernelDescriptor descriptor);

#endif
