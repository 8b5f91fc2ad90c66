/* The C compiler is the reference: each expression is both compiled here and parsed. */
#include "../support/support.h"

#include "gpu/address/expression.h"

#include <string.h>

#pragma GCC diagnostic ignored "-Wparentheses"
#pragma GCC diagnostic ignored "-Wint-in-bool-context"

static const char *pad_name[] = {"pad"};
static const Strings names = {pad_name, 1};

static Expression parsed(Arena *arena, const char *text)
{
    Expression expression;
    Error error;
    if (!expression_parse(arena, text, 0, &names, &expression, &error)) {
        fail_msg("%s: %s", text, error.message);
    }
    return expression;
}

static const int64_t *evaluated(Expression *expression, uint32_t pad, Error *error)
{
    const Bindings bindings = {{{pad}}, {MAX_WAVE_SIZE, 1, 1}, MAX_WAVE_SIZE, .wave = 0};
    LaneSet active = lanes_below(MAX_WAVE_SIZE);
    return expression_evaluate(expression, &bindings, &active, error);
}

/* CuTe's Swizzle<B,M,S>, a bit at a time. */
static int64_t swizzle(int64_t bits, int64_t base, int64_t shift, int64_t value)
{
    int64_t result = value;
    for (int64_t bit = base; bit < base + bits; bit++) {
        result ^= (value >> (bit + shift)) % 2 << bit;
    }
    return result;
}

enum { PADS = 3 };

static void assert_values(Arena *arena, const char *text, int64_t expected[PADS][MAX_WAVE_SIZE])
{
    Expression forms[2] = {parsed(arena, text)};
    forms[1] = parsed(arena, forms[0].text);
    for (uint32_t index = 0; index < 2 * PADS; index++) {
        Error error;
        const int64_t *found = evaluated(&forms[index % 2], index / 2, &error);
        if (found == NULL || memcmp(found, expected[index / 2], sizeof expected[0]) != 0) {
            fail_msg("%s differs from C", forms[index % 2].text);
        }
    }
}

/* clang-format off */
#define EXPRESSIONS(X) \
    X(lane % 16 * (128 + pad) + lane / 16 * 16) \
    X(1 + lane << 2 + pad) \
    X((~lane >> 1U) / 3 + (1U ? -lane : 0) / 2) \
    X(lane & 7 == 7) \
    X(lane | 5 ^ lane >> 1 & 3 + pad) \
    X(100 - lane - pad - 64 / 4 / 2) \
    X((lane - 40) / 7 * 100 + (lane - 40) % 7 + (lane - 40 >> 2)) \
    X(lane < 9 == pad >= 1 != lane > 30 <= pad) \
    X(lane - -pad + - -lane + +3 + ~lane * !pad - !!lane) \
    X(lane < 8 ? 1 : lane < 16 ? pad ? 2 : 3 : 4 + lane) \
    X(lane > 3 || pad && lane) \
    X(lane ? 64 / lane : 0) \
    X(lane == 0 || 64 % lane) \
    X(pad && lane / pad) \
    X(swizzle(3, 4 - pad, 3, lane * 136) + swizzle (pad, 0, 2, swizzle(1, 1, 1, lane))) \
    X(010 + 0x1F + 5L + (lane & 15U) * 4U)
/* clang-format on */

#define IN_C(expression) values[count++][pad][lane] = (int64_t)(expression);
#define AS_TEXT(expression) #expression,

static const char *const texts[] = {EXPRESSIONS(AS_TEXT)};

/* NOLINTNEXTLINE(readability-function-cognitive-complexity): these are data. */
static void work_out(int64_t lane, int64_t pad, int64_t values[][PADS][MAX_WAVE_SIZE])
{
    size_t count = 0;
    EXPRESSIONS(IN_C) /* NOLINT: odd expressions are the point. */
}

static void expressions_mean_what_they_do_in_c(void **state)
{
    int64_t values[COUNT_OF(texts)][PADS][MAX_WAVE_SIZE];
    for (int64_t index = 0; index < (int64_t)PADS * MAX_WAVE_SIZE; index++) {
        work_out(index % MAX_WAVE_SIZE, index / MAX_WAVE_SIZE, values);
    }
    for (size_t index = 0; index < COUNT_OF(texts); index++) {
        assert_values(*state, texts[index], values[index]);
    }
}

static void faults_name_their_place(void **state)
{
    static const char *const cases[][2] = {
        {"", "column 1: expected a number, a name or '(', and found the end"},
        {"lane * row", "column 8: unknown name 'row'"},
        {"(lane + 1", "column 10: expected an operator or ')'"},
        {"lane ? 1", "column 9: expected an operator or ':'"},
        {"lane 4", "column 6: expected an operator"},
        {"lane // 4", "column 6: expected '/'"},
        {"--lane", "column 1: expected no assignment"},
        {"lane--4", "column 5: expected no assignment"},
        {"lane++ + 4", "column 5: expected no assignment"},
        {"lane * 2654435761u >> 27", "lane 2, column 20: a value outside 32 bits would wrap"},
        {"lane * 1.5", "column 8: expected a whole number"},
        {"08", "octal"},
        {"9223372036854775808", "overflows"},
        {"4 + 64 / (lane - 5)", "lane 5, column 8: division by zero"},
        {"lane < 9 ? 1 : 1 % pad", "lane 9, column 18: division by zero"},
        {"lane > 2 && 1 / pad", "lane 3, column 15: division by zero"},
        {"0 * (1 / 0)", "lane 0, column 8: division by zero"},
        {"lane << 62", "lane 2, column 6: the result overflows"},
        {"1 >> lane + 1", "lane 63, column 3: a shift must be by 0 to 63"},
        {"lane * 0x7fffffffffffffff", "lane 2, column 6: the result overflows"},
        {"(-0x7fffffffffffffff - 1) % -1", "overflows"},
        {"(lane - 1u) == 4294967295 ? 4096 : 0", "lane 0, column 13: a value outside 32 bits"},
        {"!(lane * 0x80000000u)", "lane 2, column 1: a value outside 32 bits"},
        {"lane * 0x80000000u ? 4 : 0", "lane 2, column 20: a value outside 32 bits"},
        {"1 && lane * 0x80000000u", "lane 2, column 3: a value outside 32 bits"},
        {"(threadIdx.x - 1) % 32", "lane 0, column 19: a value outside 32 bits"},
        {"64 / (lane - 5) if lane != 4", "lane 5, column 4: division by zero"},
        {"lane if 1 / lane", "lane 0, column 11: division by zero"},
        {"lane if", "column 8: expected a number"},
        {"lane if 1 if 1", "column 11: expected an operator"},
        {"swizzle(3, 4, lane)", "column 19: expected the four arguments"},
        {"Swizzle<3,4,4>(lane)", "as swizzle(B, M, S, x)"},
        {"lane * sizeof(float)", "write the size in bytes"},
        {"min(lane, 4)", "the only function is swizzle"},
        {"blockIdx.x", "unknown name 'blockIdx.x'; threadIdx and blockDim have .x"},
        {"(lane - 1u) % 32", "lane 0, column 13: a value outside 32 bits would wrap"}};
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        Expression expression;
        Error error;
        assert_false(expression_parse(*state, cases[index][0], 0, &names, &expression, &error) &&
                     evaluated(&expression, 0, &error) != NULL);
        assert_contains(error.message, cases[index][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(expressions_mean_what_they_do_in_c),
                                       TEST(faults_name_their_place)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
