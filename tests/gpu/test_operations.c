/* The table of operations against LLVM, since generator, inspector and simulator all trust it. */
#include "../support/support.h"

#include "base/output.h"
#include "base/process.h"
#include "base/text.h"
#include "gpu/isa/instruction.h"
#include "gpu/object/code_object.h"
#include "time/kernel/kernel.h"

#include <string.h>

/* The DS lines that a tool prints for the input; none if it does not know the target. */
static Strings ds_lines(Arena *arena, const char *tool, const char *mode, const Target *target,
                        Bytes input)
{
    const char *triple = text_starts(tool, "llc") ? "-mtriple=amdgcn" : "-triple=amdgcn";
    const Process process = {
        .arguments = (const char *[]){tool, triple, mode,
                                      arena_printf(arena, "-mcpu=%s", target->name), NULL},
        .input = input.data,
        .input_size = input.size,
        .timeout_seconds = 60};
    ProcessResult result;
    Error error = {0};
    process_run(arena, &process, &result, &error);
    Strings lines = {0};
    if (strstr(result.messages.data, "not a recognized processor") != NULL) {
        return lines;
    }
    for (char *line; (line = strsep(&result.output.data, "\n")) != NULL;) {
        if (text_starts(line, "\tds_")) {
            LIST_PUSH(arena, &lines, text_trim(line));
        }
    }
    if (lines.count == 0) {
        fail_msg("%s printed no DS instruction: %s", tool, error.message);
    }
    return lines;
}

/* On the LDS, with all other fields 0. */
static uint32_t ds_word(uint32_t opcode, const Target *target)
{
    return 0x36U << 26 | opcode << (target->family->generation == 9 ? 17 : 18);
}

static const char *ds_bytes(Arena *arena, uint32_t word)
{
    return arena_printf(arena, "[0 0 %u %u 0 0 0 0]\n", word >> 16 & 0xff, word >> 24);
}

static Bytes every_opcode(Arena *arena, const Target *target)
{
    Draft draft;
    FILE *out = draft_open(&draft);
    for (uint32_t opcode = 0; opcode < 256; opcode++) {
        fputs(ds_bytes(arena, ds_word(opcode, target)), out);
    }
    return draft_close(arena, &draft);
}

static void assert_as_printed(Arena *arena, const Target *target, const char *line)
{
    const char *cursor = line;
    Instruction instruction;
    DsOperands printed;
    Error error;
    if (!instruction_parse(&cursor, &instruction, &printed, &error)) {
        fail_msg("%s: %s", target->name, error.message);
    }
    const Operation *operation = instruction.operation;
    const char *name = arena_copy(arena, line, strcspn(line, " "));
    assert_string_equal(operation_name_on(operation, target), name);
    assert_true(operation_exists_on(operation, target));

    const DsOperands generated =
        kernel_operands(sequence_make_exact(arena, &instruction, 1, &error), 0, target);
    assert_int_equal(generated.operand_count, printed.operand_count);
    for (size_t index = 0; index < printed.operand_count; index++) {
        const uint32_t count = generated.operands[index].count;
        assert_int_equal(count == 0 ? 1 : count, printed.operands[index].count);
    }
    /* The name states the rest. */
    const uint32_t bits = operation->type >= TYPE_F16_PAIR ? 16 : operation->bytes * 8;
    static const char *const letters[] = {"ub", "i", "f", "f", "f"};
    const char *width =
        strstr(name, arena_printf(arena, "%c%u", letters[operation->type][0], bits));
    assert_true(width != NULL || (operation->type == TYPE_UNSIGNED &&
                                  strstr(name, arena_printf(arena, "_b%u", bits)) != NULL));
    assert_int_equal(operation->type == TYPE_BF16_PAIR, strstr(name, "bf16") != NULL);
    assert_int_equal(operation->half == HALF_HIGH, strstr(name, "_hi") != NULL);
    assert_int_equal(operation->half != HALF_NONE, strstr(name, "_d16") != NULL);
    assert_int_equal(operation->addressing == ADDRESSING_STRIDE64,
                     strstr(operation_name(operation), "st64") != NULL);
}

/* A mistake here would make scan pass over a kernel without a word. */
static void only_cross_lane_opcodes_are_known_by_their_bytes_to_leave_the_lds_alone(void **state)
{
    LIST_EACH (target, &listed_targets) {
        const char *words = "";
        for (uint32_t opcode = 0; opcode < 256; opcode++) {
            const uint32_t word = ds_word(opcode, target);
            words = code_word_may_use_lds(word, target)
                        ? words
                        : text_join(*state, words, "", ds_bytes(*state, word));
        }
        const Strings lines = ds_lines(*state, "llvm-mc-22", "-disassemble", target,
                                       (Bytes){(char *)words, strlen(words)});
        LIST_EACH (line, &lines) {
            assert_true(strstr(*line, "permute_b32") != NULL || strstr(*line, "swizzle") != NULL);
        }
    }
}

static void each_target_has_what_llvm_mc_knows_but_the_stated_exclusions(void **state)
{
    size_t checked = 0;
    LIST_EACH (target, &listed_targets) {
        const Strings lines =
            ds_lines(*state, "llvm-mc-22", "-disassemble", target, every_opcode(*state, target));
        size_t known = 0;
        LIST_EACH (line, &lines) {
            if (operation_exclusion(*line, strcspn(*line, " ")) == NULL) {
                assert_as_printed(*state, target, *line);
                known++;
            }
        }
        size_t listed = 0;
        LIST_EACH (operation, &listed_operations) {
            listed += operation_exists_on(operation, target);
        }
        /* A chip newer than LLVM 22 shares its Isa with one that is checked. */
        if (lines.count > 0) {
            assert_int_equal(listed, known);
            checked |= 1U << target->family->isa;
        }
    }
    LIST_EACH (target, &listed_targets) {
        assert_true(checked >> target->family->isa & 1);
    }
}

static void every_swizzle_is_spelled_as_llvm_mc_spells_it(void **state)
{
    Numbers patterns = {0};
    Draft draft;
    FILE *out = draft_open(&draft);
    for (uint32_t number = 1; number <= UINT16_MAX; number += number < SWIZZLE_QUAD ? 7 : 1) {
        char digits[8];
        snprintf(digits, sizeof digits, "%u", number);
        const char *cursor = digits;
        uint32_t pattern = 0;
        Error refused;
        if (swizzle_parse(&cursor, &pattern, &refused) && pattern != 0) {
            LIST_PUSH(*state, &patterns, pattern);
            fprintf(out, "ds_swizzle_b32 v0, v0 offset:%u\n", number);
        }
    }
    const Strings lines = ds_lines(*state, "llvm-mc-22", "-assemble", listed_targets.items,
                                   draft_close(*state, &draft));
    assert_int_equal(lines.count, patterns.count);
    for (size_t index = 0; index < lines.count; index++) {
        const char *printed = strstr(lines.items[index], "swizzle(");
        const char *ours = swizzle_text(*state, patterns.items[index]);
        /* Masks that do the same may be printed in either form. */
        assert_true(text_equal(printed, ours) || strstr(printed, "BITMASK_PERM") != NULL);
        const char *spellings[] = {printed, ours};
        for (size_t spelling = 0; spelling < COUNT_OF(spellings); spelling++) {
            uint32_t pattern = 0;
            Error error;
            assert_true(swizzle_parse(&spellings[spelling], &pattern, &error));
            assert_int_equal(pattern, patterns.items[index]);
        }
    }
}

static void compare_and_swap_takes_its_inputs_in_the_order_that_llc_gives_them(void **state)
{
    static const char *const names[] = {"gfx900",  "gfx950",  "gfx1030",
                                        "gfx1100", "gfx1201", "gfx1250"};
    char *module = arena_string(
        *state, "define void @f(ptr addrspace(3) %p, i32 %expected, i32 %new) {\n"
                "  cmpxchg ptr addrspace(3) %p, i32 %expected, i32 %new monotonic monotonic\n"
                "  ret void\n}\n");
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        Target target;
        assert_true(target_find(names[index], &target));
        const Strings lines =
            ds_lines(*state, "llc-22", "-O2", &target, (Bytes){module, strlen(module)});
        const char *line = lines.count == 1 ? lines.items[0] : "";
        Error error;
        const Sequence *sequence = sequence_parse(*state, line, &error);
        assert_non_null(sequence);
        /* Its arguments arrive in v0, v1 and v2, and a kernel's inputs are in the same order. */
        const DsOperands ours = kernel_operands(sequence, 0, &target);
        assert_contains(line, ours.operands[1].first < ours.operands[2].first ? " v0, v1, v2"
                                                                              : " v0, v2, v1");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(only_cross_lane_opcodes_are_known_by_their_bytes_to_leave_the_lds_alone),
        TEST(each_target_has_what_llvm_mc_knows_but_the_stated_exclusions),
        TEST(every_swizzle_is_spelled_as_llvm_mc_spells_it),
        TEST(compare_and_swap_takes_its_inputs_in_the_order_that_llc_gives_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
