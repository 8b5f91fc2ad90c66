/* Every term is worked out for every lane, and a fault is passed up only through operands that C
 * would have evaluated. So `lane ? 64 / lane : 0` has a value in lane 0. */
#include "address/expression.h"

#include <string.h>

#define OVERFLOW "the result overflows 64 bits"

static const char *shift(TermKind kind, int64_t left, int64_t right, int64_t *result)
{
    if (right < 0 || right > 63) {
        return "a shift must be by 0 to 63 bits";
    }
    if (kind == TERM_SHIFT_RIGHT) {
        *result = left >> right;
        return NULL;
    }
    return __builtin_mul_overflow(left, UINT64_C(1) << right, result) ? OVERFLOW : NULL;
}

static const char *divide(TermKind kind, int64_t left, int64_t right, int64_t *result)
{
    if (right == 0) {
        return "division by zero";
    }
    if (left == INT64_MIN && right == -1) {
        return OVERFLOW;
    }
    *result = kind == TERM_DIVIDE ? left / right : left % right;
    return NULL;
}

/* The operators that cannot fail. */
static int64_t combine(TermKind kind, int64_t left, int64_t right)
{
    switch (kind) {
    case TERM_OR:
        return left != 0 || right != 0;
    case TERM_AND:
        return left != 0 && right != 0;
    case TERM_BIT_OR:
        return left | right;
    case TERM_BIT_XOR:
        return left ^ right;
    case TERM_BIT_AND:
        return left & right;
    case TERM_EQUAL:
        return left == right;
    case TERM_UNEQUAL:
        return left != right;
    case TERM_LESS:
        return left < right;
    case TERM_AT_MOST:
        return left <= right;
    case TERM_GREATER:
        return left > right;
    default:
        return left >= right;
    }
}

/* Whether C, working in 32 unsigned bits, could get another result than these 64 signed ones. */
static bool would_wrap(const Term *term, int64_t left, int64_t right)
{
    const bool is_unsigned = term->operands[0]->is_unsigned ||
                             (term->operands[1]->is_unsigned && term->kind != TERM_SHIFT_RIGHT);
    return is_unsigned && term->kind >= TERM_SHIFT_RIGHT && (uint64_t)(left | right) > UINT32_MAX;
}

/* NULL, or why an operator has no value in this lane. */
static inline const char *apply(const Term *term, uint32_t lane, int64_t *result)
{
    const int64_t left = term->operands[0]->values[lane];
    const int64_t right = term->operands[1]->values[lane];
    if (would_wrap(term, left, right)) {
        return "a value outside 32 bits would wrap as unsigned; remove the 'u', or mask it first";
    }
    switch (term->kind) {
    case TERM_CHOICE:
        *result = left != 0 ? right : term->operands[2]->values[lane];
        return NULL;
    case TERM_ADD:
        return __builtin_add_overflow(left, right, result) ? OVERFLOW : NULL;
    case TERM_SUBTRACT:
        return __builtin_sub_overflow(left, right, result) ? OVERFLOW : NULL;
    case TERM_MULTIPLY:
        return __builtin_mul_overflow(left, right, result) ? OVERFLOW : NULL;
    case TERM_SHIFT_LEFT:
    case TERM_SHIFT_RIGHT:
        return shift(term->kind, left, right, result);
    case TERM_DIVIDE:
    case TERM_REMAINDER:
        return divide(term->kind, left, right, result);
    default:
        *result = combine(term->kind, left, right);
        return NULL;
    }
}

/* The first operand that C evaluates in this lane and that has no value there, or NULL. */
static const Term *faulty_operand(const Term *term, uint32_t lane)
{
    const Term *first = term->operands[0];
    if ((first->faults >> lane & 1) != 0) {
        return first;
    }
    const bool holds = first->values[lane] != 0;
    if (term->kind == (holds ? TERM_OR : TERM_AND)) {
        return NULL;
    }
    const Term *second = term->operands[term->kind == TERM_CHOICE && !holds ? 2 : 1];
    return (second->faults >> lane & 1) != 0 ? second : NULL;
}

static void evaluate_operator(Term *term, uint32_t lanes)
{
    LaneSet suspects = term->operands[0]->faults | term->operands[1]->faults |
                       (term->kind == TERM_CHOICE ? term->operands[2]->faults : 0);
    LaneSet faults = 0;
    for (uint32_t lane = 0; lane < lanes; lane++) {
        faults |= (LaneSet)(apply(term, lane, &term->values[lane]) != NULL) << lane;
    }
    for (; suspects != 0; suspects &= suspects - 1) {
        faults |= faulty_operand(term, lanes_first(suspects)) != NULL ? suspects & -suspects : 0;
    }
    term->faults = faults;
}

static void evaluate(Term *term, const uint32_t *name_values, uint32_t lanes)
{
    if (term->kind == TERM_LANE) {
        for (uint32_t lane = 0; lane < lanes; lane++) {
            term->values[lane] = lane;
        }
    } else if (term->kind >= TERM_CHOICE) {
        evaluate_operator(term, term->depends_on_lane ? lanes : 1);
    } else {
        term->values[0] = term->kind == TERM_NAME ? name_values[term->number] : term->number;
    }
    if (!term->depends_on_lane) {
        term->faults = term->faults != 0 ? lanes_below(lanes) : 0;
        for (uint32_t lane = 1; lane < lanes; lane++) {
            term->values[lane] = term->values[0];
        }
    }
}

static const Term *whole(const Expression *expression)
{
    return expression->terms.items[expression->terms.count - 1];
}

bool expression_uses(const Expression *expression, size_t name)
{
    return (whole(expression)->names >> name & 1) != 0;
}

const int64_t *expression_evaluate(Expression *expression, const uint32_t *name_values,
                                   uint32_t lanes, Error *error)
{
    uint32_t changed = 0;
    for (uint32_t name = 0; name < LIMIT_VARIED_NAMES; name++) {
        changed |= (uint32_t)(name_values[name] != expression->name_values[name]) << name;
    }
    LIST_EACH (term, &expression->terms) {
        if (lanes != expression->lanes || ((*term)->names & changed) != 0) {
            evaluate(*term, name_values, lanes);
        }
    }
    expression->lanes = lanes;
    memcpy(expression->name_values, name_values, sizeof expression->name_values);
    const Term *term = whole(expression);
    if (term->faults == 0) {
        return term->values;
    }
    const uint32_t lane = lanes_first(term->faults);
    while (faulty_operand(term, lane) != NULL) {
        term = faulty_operand(term, lane);
    }
    int64_t ignored = 0;
    error_set(error, EXIT_BAD_INPUT, "lane %u, column %zu: %s", lane, term->column,
              apply(term, lane, &ignored));
    return NULL;
}
