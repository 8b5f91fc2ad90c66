/* The registers and constants that an instruction's text names. */
#ifndef DSBENCH_GPU_INTERPRETER_OPERAND_H
#define DSBENCH_GPU_INTERPRETER_OPERAND_H

#include "base/list.h"

/* Scalar registers have the hardware's numbers, and SCC follows them. Accumulation registers follow
 * the VGPRs; gfx1250 has none, and 1,024 VGPRs instead. */
enum {
    SGPR_FLAT_SCRATCH = 102, /* on gfx9, which has fewer SGPRs */
    SGPR_XNACK_MASK = 104,
    SGPR_VCC = 106,
    SGPR_TTMP = 108,
    SGPR_M0 = 124,
    SGPR_EXEC = 126,
    SGPR_SCC = 128,
    SGPR_SHARED_BASE = 130, /* each a pair: where flat addresses reach the LDS, and scratch */
    SGPR_PRIVATE_BASE = 132,
    SCALAR_COUNT = 134,
    FIRST_AGPR = 256,
    AGPR_COUNT = 256,
    VECTOR_COUNT = 1024
};

typedef enum {
    OPERAND_NONE, /* also `off` and `null`: it reads as 0, and a write to it is lost */
    OPERAND_CONSTANT,
    OPERAND_SCALAR,
    OPERAND_VECTOR,
    OPERAND_OPAQUE /* src_shared_limit, a symbol and the like, whose value is never known */
} OperandKind;

enum {
    MODIFIER_NEGATE = 1,
    MODIFIER_ABSOLUTE = 2,
    MODIFIER_SIGN_EXTEND = 4,
    MODIFIER_KEEP_REST = 8,
    MODIFIER_REAL = 16 /* a constant that was written as a float; it holds a double */
};

typedef struct {
    uint64_t constant;
    uint16_t first; /* register */
    uint16_t count; /* of registers */
    uint8_t kind;   /* an OperandKind */
    uint8_t modifiers;
    uint8_t shift; /* it is the `width` bits from this one up; a width of 0 is the whole */
    uint8_t width;
} Operand;

static inline Operand operand_registers(OperandKind kind, uint32_t first, uint32_t count)
{
    return (Operand){.first = (uint16_t)first, .count = (uint16_t)count, .kind = (uint8_t)kind};
}

static inline Operand operand_constant(uint64_t constant)
{
    return (Operand){.constant = constant, .kind = OPERAND_CONSTANT};
}

/* As a result, a half leaves the other one as it is. */
static inline void operand_select_half(Operand *operand, bool is_high)
{
    operand->shift = is_high ? 16 : 0;
    operand->width = 16;
    operand->modifiers |= MODIFIER_KEEP_REST;
}

static inline bool operands_overlap(Operand one, Operand other)
{
    return one.count > 0 && one.kind == other.kind && one.first < other.first + other.count &&
           other.first < one.first + one.count;
}

enum { MOST_OPERANDS = 6 };

typedef struct {
    Operand items[MOST_OPERANDS];
    size_t count;
    const char *rest; /* the modifiers that follow them */
} Operands;

/* Moves the cursor past `prefix` if it is there. It is inline because decoding calls it so often.
 */
static inline bool skip_text(const char **cursor, const char *prefix)
{
    const char *at = *cursor;
    for (; *prefix != '\0'; prefix++, at++) {
        if (*at != *prefix) {
            return false;
        }
    }
    *cursor = at;
    return true;
}

/* Reads the operands that follow a mnemonic. */
void operands_parse(const char *text, Operands *operands);

#endif
