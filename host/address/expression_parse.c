/* C's expression grammar, by precedence climbing. The limit on nesting bounds the recursion. */
#include "address/expression.h"

#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

typedef struct {
    const char *symbol;
    TermKind kind;
    int precedence;
} Operator;

/* A symbol comes before those that it starts with. */
static const Operator binary_operators[] = {
    {"||", TERM_OR, 1},       {"&&", TERM_AND, 2},        {"|", TERM_BIT_OR, 3},
    {"^", TERM_BIT_XOR, 4},   {"&", TERM_BIT_AND, 5},     {"==", TERM_EQUAL, 6},
    {"!=", TERM_UNEQUAL, 6},  {"<<", TERM_SHIFT_LEFT, 8}, {">>", TERM_SHIFT_RIGHT, 8},
    {"<=", TERM_AT_MOST, 7},  {">=", TERM_AT_LEAST, 7},   {"<", TERM_LESS, 7},
    {">", TERM_GREATER, 7},   {"+", TERM_ADD, 9},         {"-", TERM_SUBTRACT, 9},
    {"*", TERM_MULTIPLY, 10}, {"/", TERM_DIVIDE, 10},     {"%", TERM_REMAINDER, 10}};

/* Each unary operator is a binary one with a constant on its left. */
static const struct {
    char symbol;
    TermKind kind;
    int64_t constant;
} unary_operators[] = {
    {'+', TERM_ADD, 0}, {'-', TERM_SUBTRACT, 0}, {'~', TERM_BIT_XOR, -1}, {'!', TERM_EQUAL, 0}};

typedef struct {
    Arena *arena;
    const char *text;
    const char *at; /* never at white space; after a failure, at the fault */
    const Strings *names;
    Expression *expression;
    char *compact; /* the end of expression->text so far */
    int nesting;
    Error *error;
} ExpressionParser;

static void advance(ExpressionParser *parser, size_t length)
{
    parser->compact = mempcpy(parser->compact, parser->at, length);
    const char *end = parser->at += length;
    do {
        parser->at += strspn(parser->at, TEXT_SPACE "\r");
    } while (text_skip_any_case(&parser->at, "\u00a0"));
    if (length > 0 && parser->at > end && strchr("+-", end[-1]) != NULL && *parser->at == end[-1]) {
        *parser->compact++ = ' '; /* or it would read back as ++ or -- */
    }
}

static bool is_increment(const char *at)
{
    return text_starts(at, "++") || text_starts(at, "--");
}

/* Whether an operator's result is unsigned when this operand is. */
static bool takes_type_from(TermKind kind, size_t operand)
{
    if (kind == TERM_SHIFT_LEFT || kind == TERM_SHIFT_RIGHT) {
        return operand == 0;
    }
    if (kind == TERM_CHOICE) {
        return operand > 0;
    }
    /* A comparison or a logical operator gives an int. */
    return kind != TERM_OR && kind != TERM_AND && kind != TERM_EQUAL && kind != TERM_UNEQUAL &&
           kind < TERM_LESS;
}

static const Term *add_term(ExpressionParser *parser, const char *at, Term made)
{
    Term *term = NEW(parser->arena, Term, 1);
    *term = made;
    term->column = (size_t)(at - parser->text) + 1;
    for (size_t index = 0; index < COUNT_OF(made.operands) && made.operands[index] != NULL;
         index++) {
        const Term *operand = made.operands[index];
        term->names |= operand->names;
        term->depends_on_lane |= operand->depends_on_lane;
        term->is_unsigned |= operand->is_unsigned && takes_type_from(made.kind, index);
    }
    LIST_PUSH(parser->arena, &parser->expression->terms, term);
    return term;
}

static const Term *expected(ExpressionParser *parser, const char *what)
{
    /* Enough to recognise, and only whole characters. */
    size_t length = strnlen(parser->at, 20);
    while (((unsigned char)parser->at[length] & 0xc0) == 0x80) {
        length++;
    }
    error_set(parser->error, EXIT_BAD_INPUT, "expected %s, and found %s", what,
              length == 0 ? "the end"
                          : arena_printf(parser->arena, "'%.*s'", (int)length, parser->at));
    return NULL;
}

size_t expression_name_length(const char *text)
{
    size_t length = 0;
    while (text[length] == '_' || isalpha((unsigned char)text[length]) ||
           (length > 0 && isdigit((unsigned char)text[length]))) {
        length++;
    }
    return length;
}

static const Term *parse_number(ExpressionParser *parser)
{
    const char *start = parser->at;
    const bool binary = start[0] == '0' && tolower((unsigned char)start[1]) == 'b' &&
                        (start[2] == '0' || start[2] == '1');
    char *end = NULL;
    errno = 0;
    const int64_t number = binary ? strtoll(start + 2, &end, 2) : strtoll(start, &end, 0);
    if (errno == ERANGE) {
        error_set(parser->error, EXIT_BAD_INPUT, "this number overflows 64 bits");
        return NULL;
    }
    const size_t suffix = strspn(end, "uUlL");
    if (suffix > 3 || isalnum((unsigned char)end[suffix]) || end[suffix] == '.') {
        return expected(parser, "a whole number as C writes it (a leading 0 means octal)");
    }
    advance(parser, (size_t)(end - start) + suffix);
    return add_term(
        parser, start,
        (Term){.kind = TERM_NUMBER, .number = number, .is_unsigned = strcspn(end, "uU") < suffix});
}

static const Term *parse_name(ExpressionParser *parser)
{
    const char *start = parser->at;
    const size_t length = expression_name_length(start);
    if (length == 0) {
        return expected(parser, "a number, a name or '('");
    }
    const char *name = arena_copy(parser->arena, start, length);
    Term term = {.kind = TERM_LANE, .depends_on_lane = true};
    for (size_t index = 0; index < parser->names->count; index++) {
        if (text_equal(name, parser->names->items[index])) {
            term = (Term){.kind = TERM_NAME, .number = (int64_t)index, .names = 1U << index};
        }
    }
    if (term.kind == TERM_LANE && !text_equal(name, LANE_NAME)) {
        error_set(parser->error, EXIT_BAD_INPUT,
                  "unknown name '%.40s'; use '" LANE_NAME
                  "', or give it values with --vary %.40s=LIST",
                  name, name);
        return NULL;
    }
    advance(parser, length);
    return add_term(parser, start, term);
}

/* NOLINTBEGIN(misc-no-recursion): parse_nested bounds the depth. */
static const Term *parse_choice(ExpressionParser *parser);

/* What `parse` reads after the symbol at the cursor, one level deeper. */
static const Term *parse_nested(ExpressionParser *parser, const Term *(*parse)(ExpressionParser *))
{
    if (parser->nesting == LIMIT_EXPRESSION_NESTING) {
        error_set(parser->error, EXIT_BAD_INPUT, "the nesting is deeper than the limit of %d",
                  LIMIT_EXPRESSION_NESTING);
        return NULL;
    }
    advance(parser, 1);
    parser->nesting++;
    const Term *term = parse(parser);
    parser->nesting--;
    return term;
}

static const Term *parse_operand(ExpressionParser *parser)
{
    const char *start = parser->at;
    if (is_increment(start)) {
        return expected(parser, "no assignment");
    }
    for (size_t index = 0; index < COUNT_OF(unary_operators); index++) {
        if (*start == unary_operators[index].symbol) {
            const Term *left =
                add_term(parser, start,
                         (Term){.kind = TERM_NUMBER, .number = unary_operators[index].constant});
            const Term *right = parse_nested(parser, parse_operand);
            const Term term = {.kind = unary_operators[index].kind, .operands = {left, right}};
            return right != NULL ? add_term(parser, start, term) : NULL;
        }
    }
    if (*start != '(') {
        return isdigit((unsigned char)*start) ? parse_number(parser) : parse_name(parser);
    }
    const Term *inner = parse_nested(parser, parse_choice);
    if (inner == NULL || *parser->at != ')') {
        return inner == NULL ? NULL : expected(parser, "an operator or ')'");
    }
    advance(parser, 1);
    return inner;
}

static const Operator *operator_at(const char *at)
{
    for (size_t index = 0; index < COUNT_OF(binary_operators); index++) {
        if (text_starts(at, binary_operators[index].symbol)) {
            return &binary_operators[index];
        }
    }
    return NULL;
}

static const Term *parse_binary(ExpressionParser *parser, int least_precedence)
{
    const Term *left = parse_operand(parser);
    while (left != NULL) {
        const char *start = parser->at;
        const Operator *found = operator_at(start);
        if (found == NULL || found->precedence < least_precedence) {
            break;
        }
        if (is_increment(start)) {
            return expected(parser, "no assignment");
        }
        if (text_starts(start, "//")) {
            return expected(parser, "'/', which divides whole numbers in C");
        }
        advance(parser, strlen(found->symbol));
        const Term *right = parse_binary(parser, found->precedence + 1);
        const Term term = {.kind = found->kind, .operands = {left, right}};
        left = right != NULL ? add_term(parser, start, term) : NULL;
    }
    return left;
}

static const Term *parse_choice(ExpressionParser *parser)
{
    const Term *condition = parse_binary(parser, 1);
    const char *start = parser->at;
    if (condition == NULL || *start != '?') {
        return condition;
    }
    const Term *chosen = parse_nested(parser, parse_choice);
    if (chosen == NULL || *parser->at != ':') {
        return chosen == NULL ? NULL : expected(parser, "an operator or ':'");
    }
    const Term *otherwise = parse_nested(parser, parse_choice);
    const Term term = {.kind = TERM_CHOICE, .operands = {condition, chosen, otherwise}};
    return otherwise != NULL ? add_term(parser, start, term) : NULL;
}
/* NOLINTEND(misc-no-recursion) */

bool expression_parse(Arena *arena, const char *text, size_t start, const Strings *names,
                      Expression *expression, Error *error)
{
    ExpressionParser parser = {arena, text, text + start, names, expression, .error = error};
    if (strnlen(parser.at, LIMIT_EXPRESSION_BYTES + 1) > LIMIT_EXPRESSION_BYTES) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "column %zu: the expression is longer than the limit of %d bytes",
                    start + LIMIT_EXPRESSION_BYTES + 1, LIMIT_EXPRESSION_BYTES);
    }
    parser.compact = NEW(arena, char, strlen(parser.at) + 1);
    *expression = (Expression){.text = parser.compact};
    advance(&parser, 0);
    const Term *whole = parse_choice(&parser);
    if (whole != NULL && *parser.at != '\0') {
        whole = expected(&parser, "an operator");
    }
    return whole != NULL || FAIL_WITHIN(error, "column %td", parser.at - text + 1);
}
