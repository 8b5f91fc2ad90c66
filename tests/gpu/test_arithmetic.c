/* The meanings in opcodes.def, against C. The host's compiler gives the right answers, and clang
 * picks whatever scalar and vector instructions it likes for each target. */
#include "../support/support.h"

#include "base/process.h"
#include "base/random.h"
#include "base/text.h"
#include "gpu/interpreter/interpreter.h"
#include "gpu/interpreter/opcode.h"
#include "gpu/object/tools.h"

#include <stdio.h>
#include <string.h>

/* a, b and c have 32 bits, and i, j and k are the same with a sign. x and y have 64 bits, h, g and
 * f 16, and p and q are pairs of 16. Those with capitals are signed too. */
// clang-format off
#define DECLARATIONS \
    typedef uint16_t Pair __attribute__((vector_size(4))); \
    typedef int16_t SignedPair __attribute__((vector_size(4))); \
    const int32_t i = (int32_t)a, j = (int32_t)b, k = (int32_t)c; \
    const uint64_t x = (uint64_t)a << 32 | b, y = (uint64_t)c << 32 | (a ^ c); \
    const int64_t X = (int64_t)x, Y = (int64_t)y; \
    uint16_t h = (uint16_t)a, g = (uint16_t)b, f = (uint16_t)c; \
    int16_t H = (int16_t)a, G = (int16_t)b, F = (int16_t)c; \
    const Pair p = (Pair)a, q = (Pair)b;

#define COMPARISONS(E, one, other) \
    E((one) == (other) ? c : 5) E((one) != (other) ? c : 5) E((one) < (other) ? c : 5) E((one) <= (other) ? c : 5) \
    E((one) > (other) ? c : 5) E((one) >= (other) ? c : 5)
#define BRANCHES(E, one, other) \
    E((one) == (other) ? BRANCH(c) : 5) E((one) != (other) ? BRANCH(c) : 5) E((one) < (other) ? BRANCH(c) : 5) \
    E((one) <= (other) ? BRANCH(c) : 5) E((one) > (other) ? BRANCH(c) : 5) E((one) >= (other) ? BRANCH(c) : 5)
#define EXTREMES(E, one, other, third) \
    E(MIN(one, other)) E(MAX(one, other)) E(MIN(MIN(one, other), third)) E(MAX(MAX(one, other), third)) \
    E(MAX(MIN(one, other), third)) E(MIN(MAX(one, other), third)) E(MIN(MAX(one, 3), 900))

#define EXPRESSIONS(E) \
    E(a + b) E(a - b) E(7 - a) E(a + 1000) E(a - 20000) E(a + b + c) E(a * b) E(a * 1000) E(a * b + c) \
    E((uint64_t)a * b) E((uint64_t)a * b + x) E((int64_t)i * j) E((int64_t)i * j + y) E(-1000) \
    E((a & 0xfffff) * (b & 0xfffff)) E((a & 0xfffff) * (b & 0xfffff) + c) \
    E((uint64_t)(a >> 8) * (b >> 8)) E((int64_t)(i >> 8) * (j >> 8)) E((uint32_t)(i >> 9) * (uint32_t)(j >> 9) + c) \
    E(a > b ? a - b : 0) E(a + b < a ? ~0U : a + b) E(MAX(a, b) - MIN(a, b) + c) E(i < 0 ? 0 - a : a) \
    E(a & b) E(a | b) E(a ^ b) E(~a) E(a & ~b) E(a | ~b) E(~(a ^ b)) E(~(a & b)) E(~(a | b)) \
    E((a & b) | (~a & c)) E(a | b | c) E(a ^ b ^ c) E((a & b) | c) E((a ^ b) + c) E(a | 0x40000000) \
    E((a ^ b) & ~c) E(a & ~0x20000U) E(a | 0x20000) \
    E(a << (b & 31)) E(a >> (b & 31)) E((uint32_t)(i >> (b & 31))) E(a << (b & 31) | a >> (-b & 31)) \
    E((a << 1) + b) E((a << 2) + b) E((a << 3) + b) E((a << 4) + b) E((a + b) << 3) E(a << 5 | b) \
    E(a >> 3 & 0x3ff) E((uint32_t)((int32_t)(a << 7) >> 20)) E((uint32_t)(int32_t)(signed char)a) E((uint32_t)H) \
    E(((1U << (a & 31)) - 1) << (b & 31)) E((uint32_t)(x >> 7)) E(__builtin_bswap32(a)) \
    E((a >> 8 & 0xff) + (b >> 16)) E((uint32_t)((signed char)(a >> 16) * (j >> 16))) E((a + b) << 16 | (c & 0xffff)) \
    E((a & 0xff00) | b >> 24 | (c & 0xff) << 16) \
    E(__builtin_popcount(a) + b) E(__builtin_popcount(~a)) E(__builtin_popcountll(x)) E(__builtin_clrsb(i)) \
    E(__builtin_clz(a | 1)) E(__builtin_ctz(a | 1U << 31)) E(__builtin_clzll(x | 1)) E(__builtin_ctzll(x | 1ULL << 63)) \
    EXTREMES(E, a, b, c) EXTREMES(E, i, j, k) EXTREMES(E, h, g, f) EXTREMES(E, H, G, F) \
    COMPARISONS(E, a, b) COMPARISONS(E, i, j) COMPARISONS(E, x, y) COMPARISONS(E, X, Y) \
    COMPARISONS(E, h, g) COMPARISONS(E, H, G) COMPARISONS(E, a, 40000) COMPARISONS(E, i, -1000) \
    COMPARISONS(E, (float)i, (float)b) BRANCHES(E, a, b) BRANCHES(E, i, j) BRANCHES(E, H, G) BRANCHES(E, x, y) \
    E((a & 8) != 0 ? b : c) E((a & 8) == 0 ? b : c) E(a < b && b < c ? a : 9) E(a < b || i < k ? a : 9) \
    E(x + y) E(x - y) E(x + 0xffffffff) E(x - 3) E(x * y) E(x & y) E(x | y) E(x ^ ~y) E(~x) E((x << 2) + y) \
    E(~(x & y)) E(~(x | y)) E(x & ~y) E(x | ~y) E(MIN(x, y)) E(MAX(x, y)) E(MIN(X, Y)) E(MAX(X, Y)) \
    E(x << (a & 63)) E(x >> (a & 63)) E(X >> (a & 63)) E(x == y ? x : 12) E((int64_t)(x << 40) >> 40) \
    E((uint16_t)(h + g)) E((uint16_t)(h - g)) E((uint16_t)(1U * h * g)) E((uint16_t)(1U * h * g + f)) \
    E((uint16_t)(h << (g & 15))) E(h >> (g & 15)) E((uint16_t)(H >> (g & 15))) E(1U * h * g + c) \
    E((uint16_t)(h % 24)) E((uint16_t)(H / 7)) E((unsigned char)a % 24) E((uint16_t)((h ^ g) + f)) \
    E((uint32_t)(p + q)) E((uint32_t)(p - q)) E((uint32_t)(p * q)) E((uint32_t)(p * q + p)) E((uint32_t)(p + 3)) \
    E((uint32_t)(p << (q & 15))) E((uint32_t)(p >> (q & 15))) E((uint32_t)((SignedPair)p >> 3)) \
    E((uint32_t)(p + (Pair){q[1], q[0]})) \
    E(a / 24) E(i % 100) E(a / (b | 1)) E(a % (b >> 9 | 1)) E((i >> 1) / (j | 1)) E(h / (g | 1)) E(H % (G | 1)) \
    E((a >> 10) / (b >> 22 | 1)) E((a & 0xff) / (b >> 8 & 0xff | 1)) E(x / (y >> 20 | 1)) E((X >> 1) % (Y | 1)) \
    E((uint32_t)((float)h * 0.75F)) E((int32_t)((float)H - (float)g)) E((uint32_t)((float)h + (float)g)) \
    E((a & 1) != 0 ? BRANCH(a * c) : BRANCH(b - c)) E(a < b ? (b < c ? BRANCH(a) : BRANCH(b)) + 1 : c) \
    E(LOOP(a & 3, b))
// clang-format on

/* On the device these cannot be speculated, so lanes part ways. */
#define BRANCH(value) (value)
#define LOOP(count, step) ((count) * (step))
static const char prelude[] =
    "typedef unsigned short uint16_t; typedef short int16_t; typedef unsigned uint32_t;\n"
    "typedef int int32_t; typedef unsigned long uint64_t; typedef long int64_t;\n"
    "#define BRANCH(value) ({ __asm__ volatile(\"s_nop 0\"); value; })\n"
    "#define LOOP(count, step) ({ uint32_t sum = 0; for (uint32_t n = 0; n < (count); n++) "
    "{ sum += step; __asm__ volatile(\"s_nop 0\" : \"+v\"(sum)); } sum; })\n"
    "#define FIRST(value) value = __builtin_amdgcn_readfirstlane(value);\n"
    "#define HIDE(value) __asm__(\"\" : \"+v\"(value));\n";

#define TEXT_OF(...) #__VA_ARGS__
#define EXPANDED_TEXT(...) TEXT_OF(__VA_ARGS__)
#define AS_TEXT(expression) #expression,
static const char *const expressions[] = {EXPRESSIONS(AS_TEXT)};

enum { EXPRESSION_COUNT = COUNT_OF(expressions), CASES = 64, INPUTS = 3 };

typedef struct {
    uint32_t inputs[INPUTS][CASES];
    uint64_t results[EXPRESSION_COUNT][CASES];
} Answers;

/* NOLINTBEGIN: C's own conversions are what is tested, and every `?` counts as complexity */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-conversion"
#pragma GCC diagnostic ignored "-Wparentheses"
static void evaluate_on_host(Answers *answers, size_t lane)
{
    const uint32_t a = answers->inputs[0][lane];
    const uint32_t b = answers->inputs[1][lane];
    const uint32_t c = answers->inputs[2][lane];
    DECLARATIONS
#define AS_VALUE(expression) (uint64_t)(expression),
    const uint64_t values[] = {EXPRESSIONS(AS_VALUE)};
    for (size_t index = 0; index < EXPRESSION_COUNT; index++) {
        answers->results[index][lane] = values[index];
    }
}
#pragma GCC diagnostic pop
/* NOLINTEND */

static const Answers *make_answers(Arena *arena)
{
    static const uint32_t edges[] = {0, 1, INT32_MAX, 1U << 31, UINT32_MAX};
    Answers *answers = NEW(arena, Answers, 1);
    Random random = random_from_seed(1);
    for (size_t lane = 0; lane < CASES; lane++) {
        for (size_t row = 0; row < INPUTS; row++) {
            const size_t edge = (row == 1 ? lane / 5 : lane) % COUNT_OF(edges);
            const bool is_edge = lane < 25 && (row < 2 || lane % 2 == 0);
            answers->inputs[row][lane] = is_edge ? edges[edge] : random_below(&random, UINT32_MAX);
        }
        answers->inputs[0][lane] = lane == 25   ? 40000
                                   : lane == 26 ? (uint32_t)-1000
                                                : answers->inputs[0][lane];
        evaluate_on_host(answers, lane);
    }
    return answers;
}

/* Two functions for each expression: one for each lane's inputs, and one for the first lane's.
 * Hiding where 16-bit values came from keeps their arithmetic at 16 bits. */
static Listing compile(Arena *arena, const char *compiler, const Machine *machine)
{
    char *source = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&source, &size);
    fprintf(stream, "%s#define MIN(a, b) %s\n#define MAX(a, b) %s\n", prelude,
            EXPANDED_TEXT(MIN(a, b)), EXPANDED_TEXT(MAX(a, b)));
    for (size_t index = 0; index < 2 * (size_t)EXPRESSION_COUNT; index++) {
        fprintf(
            stream, "uint64_t f%zu(uint32_t a, uint32_t b, uint32_t c) { %s %s %s return %s; }\n",
            index, index % 2 == 0 ? "" : "FIRST(a) FIRST(b) FIRST(c)", EXPANDED_TEXT(DECLARATIONS),
            index % 2 == 0 ? "HIDE(h) HIDE(g) HIDE(f) HIDE(H) HIDE(G) HIDE(F)" : "",
            expressions[index / 2]);
    }
    fclose(stream);
    const char *const arguments[] = {compiler,
                                     "--target=amdgcn-amd-amdhsa",
                                     arena_printf(arena, "-mcpu=%s", machine->target.name),
                                     machine->wave_size == 64 ? "-mwavefrontsize64"
                                                              : "-mno-wavefrontsize64",
                                     "-nogpulib",
                                     "-O1",
                                     "-w",
                                     "-xc",
                                     "-c",
                                     "-",
                                     "-o",
                                     "-",
                                     NULL};
    ProcessResult result;
    Listing listing = {0};
    Error error;
    if (!process_run(
            arena,
            &(Process){arguments, .input = source, .input_size = size, .timeout_seconds = 300},
            &result, &error) ||
        !tool_disassemble(arena, result.output, &machine->target, machine->wave_size, &listing,
                          &error)) {
        fail_msg("%s", error.message);
    }
    free(source);
    return listing;
}

/* Whether the function returns the answers to the cases from `first` on, in so many lanes. */
static bool agrees(const Program *program, uint32_t wave_size, const Answers *answers,
                   size_t expression, uint32_t first, uint32_t lanes)
{
    Arena arena = {0};
    Wave wave = wave_make(&arena, program, wave_size, program->vectors, NULL);
    for (uint32_t input = 0; input < INPUTS; input++) {
        vector_set_varying(&wave.vectors[input], lanes_below(lanes), 0);
        wave.vectors[input].varies = lanes > 1;
        memcpy(wave.vectors[input].lanes, &answers->inputs[input][first], lanes * sizeof(uint32_t));
    }
    wave_set_exec(&wave, lanes_below(lanes));
    StepKind kind = STEP_DONE;
    for (int steps = 0; steps < 2000 && (kind == STEP_DONE || kind == STEP_BRANCHED); steps++) {
        kind = interpreter_step(&wave, &(Hooks){0}).kind;
    }
    const Vector *words = wave.vectors;
    bool right = kind == STEP_JUMP && (lanes_below(lanes) & ~(vector_known_lanes(&words[0]) &
                                                              vector_known_lanes(&words[1]))) == 0;
    for (uint32_t lane = 0; right && lane < lanes; lane++) {
        right = (vector_lane(&words[0], lane) | (uint64_t)vector_lane(&words[1], lane) << 32) ==
                answers->results[expression][first + lane];
    }
    arena_free(&arena);
    return right;
}

static bool agrees_in_all_cases(const Program *program, uint32_t wave_size, const Answers *answers,
                                size_t function)
{
    const uint32_t lanes = function % 2 == 0 ? wave_size : 1;
    bool right = true;
    for (uint32_t first = 0; right && first < CASES; first += lanes) {
        right = agrees(program, wave_size, answers, function / 2, first, lanes);
    }
    return right;
}

typedef enum { ROW_UNUSED, ROW_USED, ROW_GUARDED } Coverage;

static size_t index_of(const Opcode *row)
{
    size_t index = 0;
    while (opcode_names[index].opcode != row) {
        index++;
    }
    return index;
}

static void compute_wrongly(LaneValues *values, uint32_t count)
{
    memcpy(values->results[0], values->sources[1], count * sizeof(uint64_t));
    memset(values->results[1], 0, count * sizeof(uint64_t));
}

/* Gives each row that the function uses a wrong meaning, to see whether the answers show it. */
static void try_wrong_rows(Program *program, uint32_t wave_size, const Answers *answers,
                           size_t function, Coverage *coverage)
{
    LIST_EACH (op, &program->ops) {
        const Opcode *row = op->opcode;
        if (op->kind != OP_ALU || (row->traits & (READS_LANE | WRITES_LANE)) != 0) {
            continue;
        }
        Coverage *covered = &coverage[index_of(row)];
        if (*covered != ROW_GUARDED) {
            Opcode wrong = *row;
            wrong.compute = compute_wrongly;
            op->opcode = &wrong;
            *covered =
                agrees_in_all_cases(program, wave_size, answers, function) ? ROW_USED : ROW_GUARDED;
            op->opcode = row;
        }
    }
}

static void compiled_arithmetic_gives_the_hosts_answers_and_a_wrong_row_does_not(void **state)
{
    static const struct {
        const char *compiler;
        const char *processor;
        uint32_t wave_size;
    } builds[] = {{"clang-14", "gfx900", 64},
                  {"clang-22", "gfx950", 64},
                  {"clang-22", "gfx1151", 64},
                  {"clang-22", "gfx1250", 32}};
    const Answers *answers = make_answers(*state);
    Coverage *coverage = NEW(*state, Coverage, opcode_name_count);
    for (size_t build = 0; build < COUNT_OF(builds); build++) {
        Machine machine = {.wave_size = builds[build].wave_size};
        assert_true(target_find(builds[build].processor, &machine.target));
        const Listing listing = compile(*state, builds[build].compiler, &machine);
        const Decoder *decoder = decoder_make(*state, &machine);
        for (size_t function = 0; function < 2 * (size_t)EXPRESSION_COUNT; function++) {
            Program program = program_decode(
                *state, decoder, listing_find(&listing, arena_printf(*state, "f%zu", function)));
            if (!agrees_in_all_cases(&program, machine.wave_size, answers, function)) {
                fail_msg("%s, %s: %s", machine.target.name, function % 2 == 0 ? "vector" : "scalar",
                         expressions[function / 2]);
            }
            try_wrong_rows(&program, machine.wave_size, answers, function, coverage);
        }
    }
    size_t guarded = 0;
    for (size_t index = 0; index < opcode_name_count; index++) {
        if (coverage[index] == ROW_USED) {
            fail_msg("a wrong %s goes unnoticed", opcode_names[index].name);
        }
        guarded += coverage[index] == ROW_GUARDED;
    }
    assert_in_range(guarded, 200, opcode_name_count);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(compiled_arithmetic_gives_the_hosts_answers_and_a_wrong_row_does_not)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
