/* The rows of opcodes.def. */
#ifndef DSBENCH_GPU_INTERPRETER_OPCODE_H
#define DSBENCH_GPU_INTERPRETER_OPCODE_H

#include "gpu/interpreter/op.h"

/* What a row takes or gives. opcodes.def explains them. */
typedef enum {
    FORM_NONE,
    FORM_U8,
    FORM_I8,
    FORM_B16,
    FORM_U16,
    FORM_I16,
    FORM_U24,
    FORM_I24,
    FORM_B32,
    FORM_U32,
    FORM_I32,
    FORM_F32,
    FORM_B64,
    FORM_U64,
    FORM_I64,
    FORM_MASK,
    FORM_GFX9_MASK,
    FORM_LABEL,
    FORM_OTHER,
    /* From here on, the text does not show them. */
    FORM_SCC,
    FORM_NONZERO,
    FORM_EXEC,
    FORM_VCC,
    FORM_M0,
    FORM_SAME,
    FORM_LANE,
    FORM_PC,
    FORM_TABLE,
    FORM_COUNT
} Form;

typedef struct {
    uint8_t bits; /* of a lane's value; 0 if it is as wide as the first result */
    bool is_signed;
    bool may_be_partly_known;
} FormShape;

extern const FormShape form_shapes[FORM_COUNT];

typedef enum {
    SALU = 0,
    VALU = 1 << 0,
    LOGIC = 1 << 1,
    PRODUCT = 1 << 2,
    CLAMPS = 1 << 3,
    PADS = 1 << 4,
    PACKED = 1 << 5,
    SWAPS = 1 << 6,
    READS_LANE = 1 << 7,
    WRITES_LANE = 1 << 8,
    IF_ZERO = 1 << 9,
    UPWARD = 1 << 10,
    IN_ORDER = 1 << 20,
    NONLINEAR_A = 1 << 21,
    NONLINEAR_B = NONLINEAR_A << 1,
    NONLINEAR_C = NONLINEAR_A << 2,
    NARROWS = 1 << 11
} OpcodeTrait;

/* The sources of some lanes, extended to 64 bits as their forms say, and their two results. */
typedef struct {
    uint64_t sources[MOST_SOURCES][MAX_WAVE_SIZE];
    uint64_t results[2][MAX_WAVE_SIZE];
} LaneValues;

/* A number with so many of its low bits set. */
static inline uint64_t ones(uint64_t count)
{
    return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

typedef struct Opcode {
    const char *name;
    OpKind kind;
    uint32_t traits;
    uint8_t results[MOST_RESULTS]; /* Forms */
    uint8_t sources[MOST_SOURCES];
    void (*compute)(LaneValues *values, uint32_t count); /* NULL unless it is OP_ALU */
} Opcode;

typedef struct {
    const char *name;
    const Opcode *opcode;
} OpcodeName;

/* Each row's own name, and each alias. */
extern const OpcodeName opcode_names[];
extern const size_t opcode_name_count;

#endif
