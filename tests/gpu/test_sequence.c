#include "../support/support.h"

#include "base/map.h"
#include "base/random.h"
#include "gpu/isa/catalog.h"
#include "gpu/isa/paste.h"
#include "time/kernel/kernel.h"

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
        {"ds_read_b32 offset:010; ds_read_b32 offset:0b100",
         "ds_read_b32 offset:4; ds_read_b32 offset:8"},
        {"ds_read2st64_b32", "ds_read2st64_b32 offset1:1"},
        {"ds_read_i8 offset:4; ds_store_b32", "ds_read_i8 offset:4; ds_write_b32"},
        {"ds_max_num_f32 offset:4; ds_cmpstore_rtn_b32 v0, v1, v2, v3",
         "ds_max_f32 offset:4; ds_cmpst_rtn_b32"},
        {"ds_add_u32 * 2 + ds_bpermute_b32", "ds_add_u32; ds_add_u32 offset:4; ds_bpermute_b32"},
        {"ds_swizzle_b32 offset:0x041f", "ds_swizzle_b32 offset:swizzle(SWAP,1)"},
        {"ds_swizzle_b32 offset:swizzle( BITMASK_PERM, ppiii )",
         "ds_swizzle_b32 offset:swizzle(REVERSE,8)"},
        {"ds_read2_b32 v[0:1], v0", "ds_read2_b32 offset1:0"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        assert_string_equal(parsed(state, cases[index][0])->text, cases[index][1]);
    }
}

static void an_exact_sequence_keeps_its_order_and_forms_beside_its_footprint(void **state)
{
    Error error;
    const Sequence *exact =
        sequence_parse_exact(*state, "ds_load_i8 offset:1; ds_read_u8_d16", &error);
    assert_string_equal(exact->text, "ds_read_i8 offset:1; ds_read_u8_d16");
    assert_string_equal(exact->footprint->label, "ds_read_u8 * 2");
    const Sequence *mixed = parsed(state, "ds_write_b32 offset:4; ds_read_b32");
    assert_int_equal(mixed->direction, ACCESS_MIXED);
    assert_ptr_equal(mixed->footprint, mixed);
}

static void a_target_has_its_own_spelling_and_refuses_what_it_lacks(void **state)
{
    Target target;
    Error error;
    assert_true(target_find("gfx1201", &target));
    const Sequence *sequence = parsed(state, "ds_min_f32 + ds_cmpst_b32 * 2");
    assert_string_equal(sequence_label_on(*state, sequence, &target),
                        "ds_min_num_f32 + ds_cmpstore_b32 * 2");
    assert_true(sequence_check_target(*state, sequence, &target, &error));
    assert_false(
        sequence_check_target(*state, parsed(state, "ds_read_b32; ds_add_f64"), &target, &error));
    assert_contains(error.message, "gfx1201 has no ds_add_f64; it is on gfx90a, gfx942, gfx950");
}

static void only_plain_accesses_may_be_misaligned_or_rivals(void **state)
{
    Error error;
    assert_true(sequence_check_address(parsed(state, "ds_read_b128"), 1, &error));
    assert_true(
        sequence_check_address(parsed(state, "ds_read_u8; ds_add_u64 offset:8"), 8, &error));
    assert_false(sequence_check_address(parsed(state, "ds_add_u32 offset:2"), 2, &error));
    assert_contains(error.message, "needs an offset that is a multiple of 4, not 2");
    assert_false(
        sequence_check_address(parsed(state, "ds_read_u8; ds_add_u64 offset:4"), 8, &error));
    assert_contains(error.message, "ds_add_u64 needs addresses aligned by 8, and would get 12");
    assert_false(sequence_check_address(parsed(state, "ds_read_b96_tr_b6"), 8, &error));
    assert_false(sequence_check_address(parsed(state, "ds_read_addtid_b32 offset:2"), 2, &error));

    const Catalog catalog = catalog_builtin(*state);
    Sequences rivals = {0};
    assert_int_equal(
        catalog_add_rivals(*state, &catalog, parsed(state, "ds_read_b64_tr_b8"), &rivals), 0);
    assert_int_equal(catalog_add_rivals(*state, &catalog, parsed(state, "ds_read_b32"), &rivals),
                     2);
    assert_false(parsed(state, "ds_add_u32")->is_packed);
}

static void pastes_keep_their_meaning(void **state)
{
#define FIRST "ds_read_b32 v1, v0 offset:4"
#define SECOND "ds_read_b32 v2, v0 offset:8"
    static const struct {
        const char *text;
        size_t others;
        size_t commented_out;
        bool several_bases;
    } cases[] = {
        {.text = FIRST "; " SECOND},
        {.text = FIRST " ; " SECOND " ; 4-byte Folded Reload"},
        {.text = "\t" SECOND " // 0020: D86C0008\r\n\t" FIRST " ; encoding: [0x04]\r\n"},
        {.text = "=> 0x7ff0 <f(int*, int)+20>:\t" FIRST "\r   0x7ff8 <+28>:\t" SECOND},
        {.text = "\x1b[1;32m" FIRST "\x1b[m\n" SECOND},
        {.text = "> > 12  " FIRST "\n> > 13\xc2\xa0" SECOND},
        {.text =
             "```asm\n0000 <ds_kernel>:\n.LBB0_1: ; %loop\n.loc 1 2\n" FIRST "\n" SECOND "\n```"},
        {FIRST "\n; ds_read_b64 v[2:3], v0\n" SECOND " ; ds_read_u8 v2, v0", .commented_out = 2},
        {FIRST "; s_waitcnt lgkmcnt(0); " SECOND, .others = 1},
        {"v_mov_b32 v0, 0\n" FIRST "\ns_nop 0 ; wait\n" SECOND "\nv_mov_b32 v0, v1", .others = 3},
        {FIRST "\nds_read_b32 v2, v5 offset:8", .several_bases = true},
        {"ds_read_b32 v0, v0 offset:4\n" SECOND, .several_bases = true},
        {FIRST "\nv_add_u32 v0, 64, v0\n" SECOND, .others = 1, .several_bases = true},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        Paste paste = {0};
        char *text = arena_string(*state, cases[index].text);
        assert_true(paste_clean(&paste, text));
        assert_string_equal(parsed(state, text)->text,
                            "ds_read_b32 offset:4; ds_read_b32 offset:8");
        assert_int_equal(paste.others, cases[index].others);
        assert_int_equal(paste.commented_out, cases[index].commented_out);
        assert_int_equal(paste.several_bases, cases[index].several_bases);
    }
    /* A slip is never taken for a comment. */
    static const char *const slips[] = {"ds_read_b32; read b32", FIRST "; sd_read_b32 v2, v0",
                                        "ds_read_b32 v1, v0\noffset: 4", "ds_read_b32; .5"};
    for (size_t index = 0; index < COUNT_OF(slips); index++) {
        Error error;
        assert_null(sequence_from_paste(*state, slips[index], &error));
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
        {"ds_add_u16", "column 1: 'ds_add_u16' is not"},
        {"ds_read_b32\n ds_append", "line 2, column 2: dsbench leaves out ds_append: it counts"},
        {"ds_direct_load v1", "dsbench leaves out ds_direct_load: it is an LDS-direct"},
        {"ds_read_b32 offset:08", "octal"},
        {"ds_swizzle_b32 offset:swizzle(SWAP,3)", "takes a group size of 1, 2, 4, 8 or 16"},
        {"ds_swizzle_b32 offset:swizzle(BROADCAST,4,4)", "a lane in it"},
        {"ds_swizzle_b32 offset:swizzle(QUAD_PERM,0,1,2)", "four lanes"},
        {"ds_swizzle_b32 offset:swizzle(BITMASK_PERM,\"01pi\")", "five of"},
        {"ds_swizzle_b32 offset:swizzle(SPIN,1)", "a swizzle is QUAD_PERM"},
        {"ds_swizzle_b32 offset:0xc021", "no swizzle(MODE,...) spells 0xc021"},
        {"ds_read_b32; s_endpgm", "column 14: 's_endpgm' is not"},
        {"ds_read_b32 gds", "column 13: dsbench leaves out the GDS"},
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
    enum { ABOUT_ALL_PLAIN_ONES = 40 };

    Instruction instructions[4];
    const size_t count = 1 + random_below(random, COUNT_OF(instructions));
    const uint32_t among =
        random_below(random, 2) == 0 ? ABOUT_ALL_PLAIN_ONES : (uint32_t)listed_operations.count;
    for (Instruction *instruction = instructions; instruction < instructions + count;
         instruction++) {
        *instruction = instruction_make(&listed_operations.items[random_below(random, among)]);
        const Addressing addressing = instruction->operation->addressing;
        const uint32_t unit = instruction->bytes * (addressing == ADDRESSING_STRIDE64 ? 64 : 1);
        for (size_t slot = 0;
             addressing != ADDRESSING_PATTERN && slot < instruction_addresses(instruction);
             slot++) {
            instruction->offsets[slot] = random_below(random, 3) * unit;
        }
        instruction->pattern = addressing == ADDRESSING_PATTERN ? random_below(random, 32) : 0;
    }
    Error error;
    return sequence_make_exact(arena, instructions, count, &error);
}

static void random_sequences_round_trip_and_never_share_a_kernel_name(void **state)
{
    Random random = random_from_seed(1);
    Map texts_by_name = {0};
    for (int round = 0; round < 5000; round++) {
        const Sequence *sequence = random_sequence(*state, &random);
        Error error;
        assert_string_equal(sequence_parse_exact(*state, sequence->text, &error)->text,
                            sequence->text);
        assert_string_equal(sequence_parse_exact(*state, sequence->label, &error)->text,
                            sequence->text);
        assert_string_equal(sequence_from_paste(*state, sequence->label, &error)->text,
                            sequence->footprint->text);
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
        TEST(an_exact_sequence_keeps_its_order_and_forms_beside_its_footprint),
        TEST(a_target_has_its_own_spelling_and_refuses_what_it_lacks),
        TEST(only_plain_accesses_may_be_misaligned_or_rivals),
        TEST(pastes_keep_their_meaning),
        TEST(two_address_offsets_count_elements),
        TEST(tuples_start_at_even_registers),
        TEST(refusals_give_the_position_and_the_reason),
        TEST(random_sequences_round_trip_and_never_share_a_kernel_name),
        TEST(built_in_sequences_each_move_one_access),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
