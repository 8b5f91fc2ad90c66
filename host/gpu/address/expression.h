/* An address as a C integer expression, and perhaps a condition, worked out for a whole wave at
 * once in signed 64-bit arithmetic. What C leaves undefined is an error. */
#ifndef DSBENCH_GPU_ADDRESS_EXPRESSION_H
#define DSBENCH_GPU_ADDRESS_EXPRESSION_H

#include "base/limits.h"
#include "gpu/isa/lanes.h"

typedef enum {
    BUILT_IN_LANE,
    BUILT_IN_TID,
    BUILT_IN_THREAD_X,
    BUILT_IN_THREAD_Y,
    BUILT_IN_THREAD_Z,
    BUILT_IN_WAVE,
    BUILT_IN_BLOCK_X,
    BUILT_IN_BLOCK_Y,
    BUILT_IN_BLOCK_Z
} BuiltIn;
extern const char *const built_in_names[];

/* A bit for each name that the user gave, in their order, and above those one for each BuiltIn. */
typedef uint32_t NameSet;
#define BUILT_IN_BIT(built_in) ((NameSet)1 << (LIMIT_VARIED_NAMES + (built_in)))

/* A value for each name that the user gave. */
typedef struct {
    uint32_t values[LIMIT_VARIED_NAMES];
} Combination;

/* What every name stands for in one wave. */
typedef struct {
    Combination given;
    uint32_t block[3];
    uint32_t wave_size;
    uint32_t wave;
} Bindings;

typedef enum {
    TERM_NUMBER,
    TERM_BUILT_IN,
    TERM_NAME,
    TERM_CHOICE, /* ?: */
    TERM_OR,
    TERM_AND,
    TERM_BIT_OR,
    TERM_BIT_XOR,
    TERM_BIT_AND,
    TERM_EQUAL,
    TERM_UNEQUAL,
    TERM_ADD,
    TERM_SUBTRACT,
    TERM_MULTIPLY,
    TERM_SHIFT_LEFT,
    /* From here on, an operand's bits above the 32nd can change the result's low ones. */
    TERM_SHIFT_RIGHT,
    TERM_DIVIDE,
    TERM_REMAINDER,
    TERM_LESS,
    TERM_AT_MOST,
    TERM_GREATER,
    TERM_AT_LEAST
} TermKind;

/* A node of the tree, with its values from the last evaluation. */
typedef struct Term {
    TermKind kind;
    const struct Term *operands[3];
    int64_t number;   /* of a TERM_NUMBER; or which BuiltIn, or which of the user's names */
    NameSet names;    /* those that it depends on */
    bool is_unsigned; /* made from a number with a `u` suffix, or from threadIdx or blockDim */
    size_t column;
    int64_t values[MAX_WAVE_SIZE];
    LaneSet faults; /* lanes where it has no value */
} Term;

typedef struct {
    const char *text;   /* with no white space, except around `if` */
    LIST(Term *) terms; /* operands first */
    const Term *address;
    const Term *condition; /* NULL if there is none */
    NameSet names;
    Bindings last; /* so that the next evaluation can skip the terms that stay the same */
} Expression;

/* Reads `text` from the byte `start` on. Errors give the column in the whole text. */
bool expression_parse(Arena *arena, const char *text, size_t start, const Strings *names,
                      Expression *expression, Error *error);

/* The length of the C identifier at `text`, or 0. */
size_t expression_name_length(const char *text);

/* Of the lanes in `active`, leaves those where the condition holds, and gives their values, which
 * last until the next call. NULL, with the lane and the column, if one has no value. */
const int64_t *expression_evaluate(Expression *expression, const Bindings *bindings,
                                   LaneSet *active, Error *error);

#endif
