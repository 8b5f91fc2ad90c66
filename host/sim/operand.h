/* The registers and constants that a disassembled instruction names. */
#ifndef DSBENCH_SIM_OPERAND_H
#define DSBENCH_SIM_OPERAND_H

#include "base/list.h"

/* One numbering for both register files, with the hardware's numbers for the special SGPRs. */
enum {
    SGPR_VCC = 106,
    SGPR_TTMP9 = 117,
    SGPR_M0 = 124,
    SGPR_EXEC = 126,
    FIRST_VGPR = 128,
    REGISTER_COUNT = FIRST_VGPR + 256
};

enum { MOST_OPERANDS = 5 };

/* `null` and `off` are the constant 0. */
typedef struct {
    uint64_t value; /* the first register, or the constant */
    uint32_t count; /* of registers; 0 for a constant */
} Operand;

typedef struct {
    Operand items[MOST_OPERANDS];
    size_t count;
    const char *rest; /* what follows them, from its leading space */
} Operands;

/* Reads as many operands as it understands after the instruction's mnemonic. */
Operands sim_operands_parse(const char *instruction);

bool operand_is_vector(Operand operand);

#endif
