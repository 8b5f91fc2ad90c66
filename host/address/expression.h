/* An address as a C integer expression in `lane` and other names, worked out for a whole wave at
 * once in signed 64-bit arithmetic. What C leaves undefined is an error. */
#ifndef DSBENCH_ADDRESS_EXPRESSION_H
#define DSBENCH_ADDRESS_EXPRESSION_H

#include "base/limits.h"
#include "isa/lanes.h"

#define LANE_NAME "lane"

typedef enum {
    TERM_NUMBER,
    TERM_LANE,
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
    /* From here on, the result depends on whether an operand has wrapped as unsigned. */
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
    int64_t number; /* of a TERM_NUMBER, or the index of a TERM_NAME */
    uint32_t names; /* a bit for each name that it depends on */
    bool depends_on_lane;
    bool is_unsigned; /* made from a number with a `u` suffix */
    size_t column;
    int64_t values[MAX_WAVE_SIZE];
    LaneSet faults; /* lanes where it has no value */
} Term;

typedef struct {
    const char *text;   /* without white space */
    LIST(Term *) terms; /* operands first, so the last is the whole */
    /* Of the last evaluation, so that the next can skip the terms that stay the same. */
    uint32_t lanes;
    uint32_t name_values[LIMIT_VARIED_NAMES];
} Expression;

/* Reads `text` from the byte `start` on. Errors give the column in the whole text. */
bool expression_parse(Arena *arena, const char *text, size_t start, const Strings *names,
                      Expression *expression, Error *error);

/* The length of the C identifier at `text`, or 0. */
size_t expression_name_length(const char *text);

bool expression_uses(const Expression *expression, size_t name);

/* The values for lanes 0 to lanes - 1, which last until the next call. `name_values` has
 * LIMIT_VARIED_NAMES entries. NULL, with the lane and the column, if one has no value. */
const int64_t *expression_evaluate(Expression *expression, const uint32_t *name_values,
                                   uint32_t lanes, Error *error);

#endif
