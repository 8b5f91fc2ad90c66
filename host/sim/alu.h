/* Integer ALU instructions, scalar and vector, decoded from the parts of their names. Any mix of
 * known parts is understood, so a compiler is free to choose another spelling or encoding. */
#ifndef DSBENCH_SIM_ALU_H
#define DSBENCH_SIM_ALU_H

#include "sim/operand.h"

typedef enum {
    STEP_NONE,
    STEP_MOVE,
    STEP_NOT,
    STEP_ADD,
    STEP_SUBTRACT,
    STEP_MULTIPLY,
    STEP_MULTIPLY_HIGH,
    STEP_MINIMUM,
    STEP_MAXIMUM,
    STEP_AND,
    STEP_OR,
    STEP_XOR,
    STEP_XNOR,
    STEP_NAND,
    STEP_NOR,
    STEP_AND_NOT,
    STEP_OR_NOT,
    STEP_SHIFT_LEFT,
    STEP_SHIFT_RIGHT, /* arithmetic if the type is signed */
    STEP_MAKE_MASK,
    STEP_EXTRACT,
    STEP_TRUTH_TABLE,
    STEP_SELECT, /* the first source if the flag is set */
    /* From here on they yield only a flag. */
    STEP_EQUAL,
    STEP_NOT_EQUAL,
    STEP_LESS,
    STEP_LESS_OR_EQUAL,
    STEP_GREATER,
    STEP_GREATER_OR_EQUAL,
    STEP_BIT_CLEAR,
    STEP_BIT_SET
} Step;

/* result = second(first(sources[0], sources[1]), sources[2]). A flag is a carry or a condition: SCC
 * for a scalar instruction, and a lane's bit in a mask for a vector one. */
typedef struct {
    Step first;
    Step second;
    uint32_t bits;        /* of the result */
    uint32_t source_bits; /* of the first two sources */
    uint32_t truth_table; /* bit 4a + 2b + c is the result for source bits a, b and c */
    bool is_signed;
    bool is_vector;
    bool reads_flag;
    bool sets_scc;
    bool sets_exec; /* to the result, or to the mask of a comparison */
    Operand result; /* with sets_exec, where the old EXEC goes */
    Operand sources[3];
    Operand mask_in;
    Operand mask_out;
} Alu;

/* False for what is no integer ALU instruction, or has a part or a modifier that is not known. */
bool alu_decode(const char *text, uint32_t wave_size, Alu *alu);

#endif
