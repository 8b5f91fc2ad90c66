#include "support.h"

#include "base/map.h"
#include "base/random.h"
#include "isa/catalog.h"
#include "kernel/source.h"

static const Sequence *parsed(void **state, const char *text)
{
    Error error = {0};
    const Sequence *sequence = sequence_parse(*state, text, &error);
    assert_string_equal(error.message, "");
    return sequence;
}

static void spellings_mean_the_same_sequence(void **state)
{
    static const char *const cases[][2] = {
        {"ds_write2_b32 * 2", "ds_write2_b32 offset1:1; ds_write2_b32 offset0:2 offset1:3"},
        {"ds_write_b32 + ds_write_b64", "ds_write_b32; ds_write_b64 offset:4"},
        {"ds_store_2addr_b64", "ds_write2_b64 offset1:1"},
        {"ds_load_2addr_stride64_b32 v[0:1], v2 offset1:2", "ds_read2st64_b32 offset1:2"},
        {"ds_read_b32 v1, v0 offset:0x8 // 1508: D86C\n ds_read_b64 v[2:3], v0",
         "ds_read_b64; ds_read_b32 offset:8"},
        {"ds_read_i8 offset:1; DS_READ_U8_D16_HI", "ds_read_u8; ds_read_u8 offset:1"},
        {"ds_read2_b32 v[0:1], v0 offset0:1", "ds_read2_b32 offset1:1"},
        {"ds_read2_b32 v[0:1], v0", "ds_read2_b32 offset1:0"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        assert_string_equal(parsed(state, cases[index][0])->text, cases[index][1]);
    }
}

static void two_address_offsets_count_elements(void **state)
{
    assert_int_equal(parsed(state, "ds_read_b64 offset:3")->extent, 11);
    assert_int_equal(parsed(state, "ds_read2_b64 offset1:3")->extent, 32);
    const Sequence *strided = parsed(state, "ds_read2st64_b64 offset1:3");
    assert_int_equal(strided->extent, 3 * 64 * 8 + 8);
    assert_int_equal(strided->dense_stride, 8);
    assert_false(strided->is_packed);
}

static void tuples_start_at_even_registers(void **state)
{
    const Sequence *sequence = parsed(state, "ds_read_b32 + ds_read_b96 + ds_read_b64");
    assert_int_equal(sequence->first_words[1], 2);
    assert_int_equal(sequence->first_words[2], 6);
}

static void refusals_give_the_position_and_the_reason(void **state)
{
    static const char *const cases[][2] = {
        {"ds_add_u32", "column 1: 'ds_add_u32' is not"},
        {"ds_read_b32; s_endpgm", "column 14: 's_endpgm' is not"},
        {"ds_read_b32; ds_write_b32", "column 14: a sequence either reads or writes"},
        {"ds_read_b32 gds", "column 13: expected a register"},
        {"ds_read_b32\"); evil(", "column 12: expected a register"},
        {"ds_read_b32 offset:65536", "column 20: the offset must be a number from 0 to 65535"},
        {"ds_read2_b32 offset1:256", "from 0 to 255"},
        {"ds_read_b32 offset:-4", "column 20"},
        {"ds_read_b32 offset0:1", "takes offset:N"},
        {"ds_read_b32 offset:4 offset:8", "given twice"},
        {"ds_read2_b128", "is not"},
        {"ds_write_u8", "is not"},
        {"ds_read_b8", "is not"},
        {"ds_read_b32 offset:4 * 2", "do not go with offsets"},
        {"ds_read_b32 + ds_read2_b64", "cannot address bytes 4 and 12"},
        {"ds_read_u8 * 33", "limit of 32"},
        {"ds_read_b128 * 13", "52 registers"},
        {" ; ", "1 to 32 DS instructions"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        Error error;
        assert_null(sequence_parse(*state, cases[index][0], &error));
        assert_int_equal(error.status, EXIT_BAD_INPUT);
        assert_contains(error.message, cases[index][1]);
    }
}

static const Sequence *random_sequence(Arena *arena, Random *random)
{
    static const uint32_t widths[] = {4, 8, 1, 2, 12, 16};
    Instruction instructions[4];
    const size_t count = 1 + random_below(random, COUNT_OF(instructions));
    const Direction direction = random_below(random, 2);
    for (size_t index = 0; index < count; index++) {
        const Addressing addressing = random_below(random, 3);
        const uint32_t bytes = widths[random_below(random, addressing == ADDRESSING_ONE ? 6 : 2)];
        const uint32_t unit = bytes * (addressing == ADDRESSING_STRIDE64 ? 64 : 1);
        instructions[index] = instruction_make(operation_plain(direction, addressing, bytes));
        for (size_t slot = 0; slot < instruction_addresses(&instructions[index]); slot++) {
            instructions[index].offsets[slot] = random_below(random, 3) * unit;
        }
    }
    Error error;
    return sequence_make(arena, instructions, count, &error);
}

static void random_sequences_round_trip_and_never_share_a_kernel_name(void **state)
{
    Random random = random_from_seed(1);
    Map texts_by_name = {0};
    for (int round = 0; round < 5000; round++) {
        const Sequence *sequence = random_sequence(*state, &random);
        assert_string_equal(parsed(state, sequence->text)->text, sequence->text);
        assert_string_equal(parsed(state, sequence->label)->text, sequence->text);
        void **text =
            map_slot(*state, &texts_by_name, kernel_name(*state, (Kernel){sequence, false}));
        *text = *text != NULL ? *text : (void *)sequence->text;
        assert_string_equal(*text, sequence->text);
    }
}

static void built_in_sequences_each_move_one_access(void **state)
{
    const Catalog catalog = catalog_builtin(*state);
    assert_int_equal(catalog.defaults.count, 6);
    LIST_EACH (sequence, &catalog.all) {
        assert_true((*sequence)->is_packed);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(spellings_mean_the_same_sequence),
        TEST(two_address_offsets_count_elements),
        TEST(tuples_start_at_even_registers),
        TEST(refusals_give_the_position_and_the_reason),
        TEST(random_sequences_round_trip_and_never_share_a_kernel_name),
        TEST(built_in_sequences_each_move_one_access),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
