/* Works out an expression's terms in order, operands first, each for all lanes at once. A term
 * keeps its values, and is worked out again only when a name in it changes, which makes a sweep
 * fast.
 *
 * So a term is also worked out in lanes where C would skip it. A fault, such as a division by zero,
 * is therefore only marked, and passed up through the operands that C would have evaluated:
 * `lane ? 64 / lane : 0` has a value in lane 0. */
#include "gpu/address/expression.h"

#include <string.h>

const char *const built_in_names[] = {"lane",        "tid",  "threadIdx.x", "threadIdx.y",
                                      "threadIdx.z", "wave", "blockDim.x",  "blockDim.y",
                                      "blockDim.z",  NULL};

/* These change from lane to lane, and from wave to wave. */
#define THREAD_NAMES                                                                               \
    (BUILT_IN_BIT(BUILT_IN_TID) | BUILT_IN_BIT(BUILT_IN_THREAD_X) |                                \
     BUILT_IN_BIT(BUILT_IN_THREAD_Y) | BUILT_IN_BIT(BUILT_IN_THREAD_Z))

#define OVERFLOW "the result overflows 64 bits"
#define WRAP                                                                                       \
    "a value outside 32 bits would wrap as unsigned, which a 'u' suffix and threadIdx are; mask "  \
    "it first"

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

/* Whether two values that differ would be equal in 32 bits. */
static bool differ_only_above_32_bits(int64_t left, int64_t right)
{
    return left != right && (uint32_t)left == (uint32_t)right;
}

static bool wraps_to_false(const Term *term, int64_t value)
{
    return term->is_unsigned && differ_only_above_32_bits(value, 0);
}

static bool has_unsigned_operand(const Term *term)
{
    return term->operands[0]->is_unsigned || term->operands[1]->is_unsigned;
}

/* Whether C, which works such an operator out in 32 unsigned bits, could get another result than we
 * do in 64 signed ones. */
static bool would_wrap(const Term *term, uint32_t lane)
{
    const Term *first = term->operands[0];
    const Term *second = term->operands[1];
    const int64_t left = first->values[lane];
    const int64_t right = second->values[lane];
    switch (term->kind) {
    case TERM_CHOICE:
        return wraps_to_false(first, left);
    case TERM_OR:
    case TERM_AND:
        return wraps_to_false(first, left) || wraps_to_false(second, right);
    case TERM_EQUAL:
    case TERM_UNEQUAL:
        return differ_only_above_32_bits(left, right);
    case TERM_SHIFT_RIGHT:
        return first->is_unsigned && (uint64_t)(left | right) > UINT32_MAX;
    default:
        return term->kind > TERM_SHIFT_RIGHT && (uint64_t)(left | right) > UINT32_MAX;
    }
}

/* NULL, or why an operator has no value in this lane. */
static inline const char *apply(const Term *term, uint32_t lane, int64_t *result)
{
    const int64_t left = term->operands[0]->values[lane];
    const int64_t right = term->operands[1]->values[lane];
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
    for (uint32_t lane = 0; has_unsigned_operand(term) && lane < lanes; lane++) {
        faults |= (LaneSet)would_wrap(term, lane) << lane;
    }
    EACH_LANE (lane, suspects) {
        faults |= (LaneSet)(faulty_operand(term, lane) != NULL) << lane;
    }
    term->faults = faults;
}

/* Threads fill the waves in the order of their numbers, in which x changes fastest. */
static uint32_t built_in_value(BuiltIn built_in, const Bindings *bindings, uint32_t lane)
{
    const uint32_t *block = bindings->block;
    const uint32_t tid = bindings->wave * bindings->wave_size + lane;
    switch (built_in) {
    case BUILT_IN_LANE:
        return lane;
    case BUILT_IN_TID:
        return tid;
    case BUILT_IN_THREAD_X:
        return tid % block[0];
    case BUILT_IN_THREAD_Y:
        return tid / block[0] % block[1];
    case BUILT_IN_THREAD_Z:
        return tid / block[0] / block[1];
    case BUILT_IN_WAVE:
        return bindings->wave;
    default:
        return block[built_in - BUILT_IN_BLOCK_X];
    }
}

/* A term that is the same in every lane is worked out for lane 0, and copied. */
static void evaluate(Term *term, const Bindings *bindings)
{
    const uint32_t lanes =
        (term->names & (THREAD_NAMES | BUILT_IN_BIT(BUILT_IN_LANE))) != 0 ? bindings->wave_size : 1;
    if (term->kind == TERM_NUMBER) {
        term->values[0] = term->number;
    } else if (term->kind == TERM_NAME) {
        term->values[0] = bindings->given.values[term->number];
    } else if (term->kind == TERM_BUILT_IN) {
        for (uint32_t lane = 0; lane < lanes; lane++) {
            term->values[lane] = built_in_value((BuiltIn)term->number, bindings, lane);
        }
    } else {
        evaluate_operator(term, lanes);
    }
    if (lanes == 1) {
        term->faults = term->faults != 0 ? lanes_below(bindings->wave_size) : 0;
        for (uint32_t lane = 1; lane < bindings->wave_size; lane++) {
            term->values[lane] = term->values[0];
        }
    }
}

/* Works out the terms that the new bindings change. */
static void update_terms(Expression *expression, const Bindings *bindings)
{
    const Bindings *last = &expression->last;
    const bool other_group = bindings->wave_size != last->wave_size ||
                             memcmp(bindings->block, last->block, sizeof last->block) != 0;
    NameSet changed = bindings->wave != last->wave ? THREAD_NAMES | BUILT_IN_BIT(BUILT_IN_WAVE) : 0;
    for (uint32_t name = 0; name < LIMIT_VARIED_NAMES; name++) {
        changed |= (NameSet)(bindings->given.values[name] != last->given.values[name]) << name;
    }
    LIST_EACH (term, &expression->terms) {
        if (other_group || ((*term)->names & changed) != 0) {
            evaluate(*term, bindings);
        }
    }
    expression->last = *bindings;
}

/* The error names the first faulty lane, and the term in which its fault arose. */
static bool has_values(const Term *term, LaneSet lanes, Error *error)
{
    if ((term->faults & lanes) == 0) {
        return true;
    }
    const uint32_t lane = lanes_first(term->faults & lanes);
    while (faulty_operand(term, lane) != NULL) {
        term = faulty_operand(term, lane);
    }
    int64_t ignored = 0;
    return FAIL(error, EXIT_BAD_INPUT, "lane %u, column %zu: %s", lane, term->column,
                has_unsigned_operand(term) && would_wrap(term, lane) ? WRAP
                                                                     : apply(term, lane, &ignored));
}

const int64_t *expression_evaluate(Expression *expression, const Bindings *bindings,
                                   LaneSet *active, Error *error)
{
    update_terms(expression, bindings);
    const Term *condition = expression->condition;
    if (condition != NULL) {
        if (!has_values(condition, *active, error)) {
            return NULL;
        }
        for (uint32_t lane = 0; lane < bindings->wave_size; lane++) {
            *active &= ~((LaneSet)(condition->values[lane] == 0) << lane);
        }
    }
    return has_values(expression->address, *active, error) ? expression->address->values : NULL;
}
