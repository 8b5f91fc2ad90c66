/* What a run says of itself against published cycles. No simulated run can reach this. */
#include "../support/support.h"

#include "results/files/files.h"
#include "results/pages/results_pages.h"

#include <string.h>

static const char *words_for(Arena *arena, const char *source, const char *target)
{
    const char *setup = arena_printf(arena, "1,%s,%s,wgp,latency,1,counter", source, target);
    char *csv = arena_printf(arena,
                             "format_version,source,target,mode,metric,waves,clock_source,label,"
                             "direction,bits,align,offset,status,seconds,cycles_per_access\n"
                             "%s,ds_read_b32,read,32,4,0,ok,21.0,32\n"
                             "%s,ds_read_b64,read,64,8,0,ok,22.0,34\n"
                             "%s,ds_write_b32,write,32,4,0,ok,11.0,17\n"
                             "%s,ds_write_b32,write,32,2,2,ok,22.0,34\n",
                             setup, setup, setup, setup);
    Results results = {0};
    Error error;
    assert_true(results_parse(arena, "run", (Bytes){csv, strlen(csv)}, NULL, &results, &error));
    return published_cycles_words(arena, results.items[0]);
}

static void a_real_run_says_how_many_rows_agree(void **state)
{
    const char *words = words_for(*state, "measured", "gfx1201");
    assert_ptr_equal(strstr(words, "2 of 3 rows agree"), words);
    assert_non_null(strstr(words, "j0nsh1n/rdna4-study"));
}

static void the_simulator_and_other_chips_say_nothing(void **state)
{
    assert_string_equal(words_for(*state, "simulated", "gfx1201"), "");
    assert_string_equal(words_for(*state, "measured", "gfx1200"), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(a_real_run_says_how_many_rows_agree),
                                       TEST(the_simulator_and_other_chips_say_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
