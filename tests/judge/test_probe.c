#include "../support/support.h"

#include "judge/llvm/probe.h"

static const Sequence *read_body(Arena *arena, const char *body, Error *error)
{
    const Listing listing = listing_parse(arena, arena_printf(arena, "probe: ; @probe\n%s", body));
    return probe_read(arena, listing_find(&listing, "probe"),
                      (Probe){ACCESS_READ, 64, 4, PROBE_VECTOR, 0}, error);
}

static void addresses_are_followed_through_copies_and_additions(void **state)
{
    static const char *const bodies[] = {
        "\tv_mov_b32_e32 v2, v0\n\tds_read_b32 v0, v0\n\tds_read_b32 v1, v2 offset:4\n",
        "\tv_add_u32_e32 v1, vcc, 4, v0\n\tds_read_b32 v1, v1\n\tds_read_b32 v0, v0 ; comment\n",
        ("\tv_dual_add_nc_u32 v0, 4, v0 :: v_dual_mov_b32 v1, v0\n"
         "\tds_load_b32 v0, v0\n\tds_load_b32 v1, v1\n")};
    for (size_t index = 0; index < COUNT_OF(bodies); index++) {
        Error error;
        const Sequence *sequence = read_body(*state, bodies[index], &error);
        assert_non_null(sequence);
        assert_string_equal(sequence->label, "ds_read_b32 * 2");
    }
}

static void what_cannot_be_followed_is_not_guessed(void **state)
{
    static const char *const cases[][2] = {
        {"\tds_read_b32 v0, v0\n\tds_read_b32 v1, v0 offset:4\n", "cannot tell which address"},
        {"\tv_xor_b32_e32 v0, 4, v0\n\tds_read_b64 v[0:1], v0\n", "cannot tell which address"},
        {"\tds_read_b32 v1, v0\n", "does not move exactly"},
        {"\ts_setpc_b64 s[30:31]\n", "not 0"}};
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        Error error;
        assert_null(read_body(*state, cases[index][0], &error));
        assert_contains(error.message, cases[index][1]);
    }
}

static void a_memcpy_is_the_trips_of_its_first_loop_that_move_16_bytes(void **state)
{
    static const char *const cases[][2] = {
        {"\tds_read_u16 v4, v0\n", "ds_read_u16 * 8"},
        {"\tds_read_b64 v[4:5], v0\n", "ds_read_b64 * 2"},
        {"\tds_read_b128 v[8:11], v0 offset:16\n\tds_read_b128 v[4:7], v0\n", "ds_read_b128"},
        /* The loop for the odd bytes must not pass for the main one. */
        {"\tv_and_b32_e32 v4, -16, v1\n\tv_add_u32_e32 v4, v4, v0\n\tds_read_u8 v4, v4\n", NULL}};
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        const Listing listing = listing_parse(
            *state, arena_printf(*state,
                                 "probe:\n\ts_cbranch_execz .LBB0_2\n.LBB0_1:\n%s"
                                 "\ts_cbranch_execnz .LBB0_1\n.LBB0_2:\n\tds_read_u8 v4, v0\n",
                                 cases[index][0]));
        const Sequence *sequence =
            probe_read(*state, listing_find(&listing, "probe"),
                       (Probe){ACCESS_READ, 128, 2, PROBE_MEMCPY, 0}, &(Error){0});
        if (cases[index][1] == NULL) {
            assert_null(sequence);
        } else {
            assert_non_null(sequence);
            assert_string_equal(sequence->label, cases[index][1]);
        }
    }
}

static void a_pair_is_moved_only_by_its_own_bytes(void **state)
{
    static const struct {
        const char *text;
        bool moves;
    } cases[] = {{"ds_read2_b32 offset1:72", true},
                 {"ds_read_b32; ds_read_b32 offset:288", true},
                 {"ds_read2_b32 offset1:71", false},
                 {"ds_read_u16; ds_read_u16 offset:100; ds_read_b32 offset:288", false},
                 {"ds_write2_b32 offset1:72", false},
                 {"ds_read_b64", false}};
    const Probe pair = probes_for_pairs(*state, ACCESS_READ, 64, 4).items[0];
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        Error error;
        const Sequence *sequence = sequence_parse(*state, cases[index].text, &error);
        assert_non_null(sequence);
        assert_int_equal(probe_is_moved_by(pair, sequence), cases[index].moves);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(addresses_are_followed_through_copies_and_additions),
        TEST(what_cannot_be_followed_is_not_guessed),
        TEST(a_memcpy_is_the_trips_of_its_first_loop_that_move_16_bytes),
        TEST(a_pair_is_moved_only_by_its_own_bytes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
