/* A part of C's grammar, read by precedence climbing:
 *
 *     whole   = choice ("if" choice)?
 *     choice  = binary ("?" choice ":" choice)?
 *     binary  = operand (OPERATOR operand)*
 *     operand = ("+" | "-" | "~" | "!") operand | "(" choice ")" | NUMBER | NAME
 *             | "swizzle" "(" choice "," choice "," choice "," choice ")"
 *
 * As it goes, the parser copies the text without its white space, to name the pattern by. The limit
 * on nesting bounds the recursion. A fault skips the rest of the text, so the rules run to their
 * ends without checking for one. */
#include "gpu/address/expression.h"

#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <strings.h>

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
    const char *at; /* never at white space */
    const Strings *names;
    Expression *expression;
    char *compact; /* the end of expression->text so far */
    int nesting;
    bool has_failed;
    Error *error;
} ExpressionParser;

/* Moves past a token and the white space after it, but never past the end. */
static void advance(ExpressionParser *parser, size_t length)
{
    length = strnlen(parser->at, length);
    parser->compact = mempcpy(parser->compact, parser->at, length);
    parser->at += length;
    do {
        parser->at += strspn(parser->at, TEXT_SPACE "\r");
    } while (text_skip_any_case(&parser->at, "\u00a0"));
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
    Term *term = NEW_COPY(parser->arena, Term, made);
    term->column = (size_t)(at - parser->text) + 1;
    for (size_t index = 0; index < COUNT_OF(made.operands) && made.operands[index] != NULL;
         index++) {
        const Term *operand = made.operands[index];
        term->names |= operand->names;
        term->is_unsigned |= operand->is_unsigned && takes_type_from(made.kind, index);
    }
    LIST_PUSH(parser->arena, &parser->expression->terms, term);
    return term;
}

static const Term *add_number(ExpressionParser *parser, const char *at, int64_t number)
{
    return add_term(parser, at, (Term){.kind = TERM_NUMBER, .number = number});
}

static const Term *add_operator(ExpressionParser *parser, const char *at, const Term *left,
                                TermKind kind, const Term *right)
{
    return add_term(parser, at, (Term){.kind = kind, .operands = {left, right}});
}

/* Only the first fault is reported. The result stands in for the term that is missing. */
static const Term *fail(ExpressionParser *parser, const char *message)
{
    if (!parser->has_failed) {
        error_set(parser->error, EXIT_BAD_INPUT, "column %td: %s", parser->at - parser->text + 1,
                  message);
    }
    parser->has_failed = true;
    parser->at += strlen(parser->at);
    return add_number(parser, parser->at, 0);
}

static const Term *expected(ExpressionParser *parser, const char *what)
{
    /* Enough to recognise, and only whole characters. */
    size_t length = strnlen(parser->at, 20);
    while (((unsigned char)parser->at[length] & 0xc0) == 0x80) {
        length++;
    }
    const char *found =
        length == 0 ? "the end" : arena_printf(parser->arena, "'%.*s'", (int)length, parser->at);
    return fail(parser, arena_printf(parser->arena, "expected %s, and found %s", what, found));
}

static void require(ExpressionParser *parser, char symbol, const char *what)
{
    if (*parser->at != symbol) {
        expected(parser, what);
    }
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
        return fail(parser, "this number overflows 64 bits");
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

/* What to write in place of a name that a kernel's source would have. */
static const char *name_advice(Arena *arena, const char *name, const char *after)
{
    if (strcasecmp(name, "swizzle") == 0) {
        return "write Swizzle<B,M,S>(x) as swizzle(B, M, S, x)";
    }
    if (text_equal(name, "sizeof")) {
        return "write the size in bytes, such as 4 for a float";
    }
    if (*after == '(') {
        return "the only function is swizzle(B, M, S, x), and the lane's number is 'lane'";
    }
    if (strchr(name, '.') != NULL || text_equal(name, "threadIdx") ||
        text_equal(name, "blockDim")) {
        return "threadIdx and blockDim have .x, .y and .z; write a number for anything else";
    }
    return arena_printf(arena,
                        "use lane, tid, wave or threadIdx.x, or give it values with --vary "
                        "%.40s=LIST (the best wins) or --sum %.40s=LIST (a loop's steps)",
                        name, name);
}

/* The user's names hide the built-in ones. */
static const Term *parse_name(ExpressionParser *parser)
{
    const char *start = parser->at;
    size_t length = expression_name_length(start);
    if (length == 0) {
        return expected(parser, "a number, a name or '('");
    }
    length += start[length] == '.' ? 1 + expression_name_length(start + length + 1) : 0;
    const char *name = arena_copy(parser->arena, start, length);
    for (size_t index = 0; index < parser->names->count; index++) {
        if (text_equal(name, parser->names->items[index])) {
            advance(parser, length);
            return add_term(parser, start,
                            (Term){TERM_NAME, .number = (int64_t)index, .names = 1U << index});
        }
    }
    for (BuiltIn built_in = 0; built_in_names[built_in] != NULL; built_in++) {
        if (text_equal(name, built_in_names[built_in])) {
            advance(parser, length);
            return add_term(parser, start,
                            (Term){TERM_BUILT_IN, .number = built_in,
                                   .names = BUILT_IN_BIT(built_in),
                                   .is_unsigned = strchr(name, '.') != NULL});
        }
    }
    return fail(parser, arena_printf(parser->arena, "unknown name '%.40s'; %s", name,
                                     name_advice(parser->arena, name, start + length)));
}

static bool is_word(const char *at, const char *word)
{
    return expression_name_length(at) == strlen(word) && text_starts(at, word);
}

/* NOLINTBEGIN(misc-no-recursion): parse_nested bounds the depth. */
static const Term *parse_choice(ExpressionParser *parser);

/* What `parse` reads after the symbol at the cursor, one level deeper. */
static const Term *parse_nested(ExpressionParser *parser, const Term *(*parse)(ExpressionParser *))
{
    if (parser->nesting == LIMIT_EXPRESSION_NESTING) {
        return fail(parser,
                    arena_printf(parser->arena, "the nesting is deeper than the limit of %d",
                                 LIMIT_EXPRESSION_NESTING));
    }
    advance(parser, 1);
    parser->nesting++;
    const Term *term = parse(parser);
    parser->nesting--;
    return term;
}

/* x ^ (x >> S & ((1 << B) - 1) << M) */
static const Term *parse_swizzle(ExpressionParser *parser)
{
    enum { BITS, BASE, SHIFT, VALUE, ARGUMENTS };
    const char *at = parser->at;
    advance(parser, strlen("swizzle"));
    const Term *given[ARGUMENTS];
    for (size_t index = 0; index < ARGUMENTS; index++) {
        given[index] = parse_nested(parser, parse_choice);
        require(parser, index == VALUE ? ')' : ',', "the four arguments of swizzle(B, M, S, x)");
    }
    advance(parser, 1);
    const Term *one = add_number(parser, at, 1);
    const Term *mask = add_operator(parser, at, one, TERM_SHIFT_LEFT, given[BITS]);
    mask = add_operator(parser, at, mask, TERM_SUBTRACT, one);
    mask = add_operator(parser, at, mask, TERM_SHIFT_LEFT, given[BASE]);
    const Term *shifted = add_operator(parser, at, given[VALUE], TERM_SHIFT_RIGHT, given[SHIFT]);
    const Term *flips = add_operator(parser, at, shifted, TERM_BIT_AND, mask);
    return add_operator(parser, at, given[VALUE], TERM_BIT_XOR, flips);
}

static const Term *parse_operand(ExpressionParser *parser);

static const Term *parse_unary(ExpressionParser *parser, TermKind kind, int64_t constant)
{
    const char *start = parser->at;
    /* Without white space, `4 - -4` would read back as a decrement. */
    const bool needs_brackets = strchr("+-", *start) != NULL &&
                                parser->compact > parser->expression->text &&
                                parser->compact[-1] == *start;
    parser->compact = stpcpy(parser->compact, needs_brackets ? "(" : "");
    const Term *left = add_number(parser, start, constant);
    const Term *right = parse_nested(parser, parse_operand);
    parser->compact = stpcpy(parser->compact, needs_brackets ? ")" : "");
    return add_operator(parser, start, left, kind, right);
}

static const Term *parse_operand(ExpressionParser *parser)
{
    const char *start = parser->at;
    if (is_increment(start)) {
        return expected(parser, "no assignment");
    }
    ARRAY_EACH (unary, unary_operators) {
        if (*start == unary->symbol) {
            return parse_unary(parser, unary->kind, unary->constant);
        }
    }
    const char *after_name = start + expression_name_length(start);
    if (is_word(start, "swizzle") && after_name[strspn(after_name, TEXT_SPACE)] == '(') {
        return parse_swizzle(parser);
    }
    if (*start != '(') {
        return isdigit((unsigned char)*start) ? parse_number(parser) : parse_name(parser);
    }
    const Term *inner = parse_nested(parser, parse_choice);
    require(parser, ')', "an operator or ')'");
    advance(parser, 1);
    return inner;
}

static const Operator *operator_at(const char *at)
{
    ARRAY_EACH (binary, binary_operators) {
        if (text_starts(at, binary->symbol)) {
            return binary;
        }
    }
    return NULL;
}

static const Term *parse_binary(ExpressionParser *parser, int least_precedence)
{
    const Term *left = parse_operand(parser);
    for (;;) {
        const char *start = parser->at;
        const Operator *found = operator_at(start);
        if (found == NULL || found->precedence < least_precedence) {
            return left;
        }
        if (is_increment(start)) {
            return expected(parser, "no assignment");
        }
        if (text_starts(start, "//")) {
            return expected(parser, "'/', which divides whole numbers in C");
        }
        advance(parser, strlen(found->symbol));
        const Term *right = parse_binary(parser, found->precedence + 1);
        left = add_operator(parser, start, left, found->kind, right);
    }
}

static const Term *parse_choice(ExpressionParser *parser)
{
    const Term *condition = parse_binary(parser, 1);
    const char *start = parser->at;
    if (*start != '?') {
        return condition;
    }
    const Term *chosen = parse_nested(parser, parse_choice);
    require(parser, ':', "an operator or ':'");
    const Term *otherwise = parse_nested(parser, parse_choice);
    return add_term(parser, start, (Term){TERM_CHOICE, .operands = {condition, chosen, otherwise}});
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
    /* Each byte may gain a pair of brackets. */
    parser.compact = NEW(arena, char, 3 * strlen(parser.at) + 1);
    *expression = (Expression){.text = parser.compact};
    advance(&parser, 0);
    expression->address = parse_choice(&parser);
    expression->names = expression->address->names;
    if (is_word(parser.at, "if")) {
        const char *at = parser.at;
        *parser.compact++ = ' ';
        advance(&parser, strlen("if"));
        *parser.compact++ = ' ';
        const Term *value = parse_choice(&parser);
        expression->condition =
            add_operator(&parser, at, value, TERM_UNEQUAL, add_number(&parser, at, 0));
        expression->names |= value->names;
    }
    require(&parser, '\0', "an operator");
    return !parser.has_failed;
}
