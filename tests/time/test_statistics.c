#include "../support/support.h"

#include "base/random.h"
#include "results/rows/cells.h"
#include "time/measure/estimator.h"

#include <math.h>

/* The ranks are those of the sign test's tables. */
static void the_interval_uses_the_textbook_order_statistics(void **state)
{
    static const uint32_t cases[][2] = {{6, 1}, {8, 1}, {9, 2}, {20, 6}, {100, 40}, {2000, 956}};
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        const uint32_t count = cases[index][0];
        double *samples = NEW(*state, double, count);
        for (uint32_t sample = 0; sample < count; sample++) {
            samples[sample] = count - sample;
        }
        const Estimate estimate = statistics_median(samples, count);
        assert_true(estimate.value == (count + 1) / 2.0);
        assert_int_equal((uint32_t)estimate.low, cases[index][1]);
        assert_int_equal((uint32_t)estimate.high, count + 1 - cases[index][1]);
    }
}

static void the_interval_covers_a_skewed_median(void **state)
{
    (void)state;
    Random random = random_from_seed(7);
    int covered = 0;
    for (int trial = 0; trial < 2000; trial++) {
        double samples[9];
        for (size_t index = 0; index < COUNT_OF(samples); index++) {
            samples[index] = -log(1 - random_fraction(&random));
        }
        const Estimate estimate = statistics_median(samples, COUNT_OF(samples));
        covered += estimate.low <= M_LN2 && M_LN2 <= estimate.high;
    }
    assert_in_range(covered, 1900, 1950); /* 96.1% in theory */
}

static void a_trend_needs_halves_that_do_not_touch(void **state)
{
    (void)state;
    assert_true(fabs(statistics_trend((double[]){10, 10, 10, 10, 11, 11, 11, 11}, 8) - 0.1) < 1e-9);
    assert_true(statistics_trend((double[]){10, 10, 10, 12, 11, 11, 11, 11}, 8) == 0);
}

static int printed_order(const char *left, const char *right)
{
    return estimates_differ(estimate_from_print(strtod(left, NULL), left),
                            estimate_from_print(strtod(right, NULL), right), DEFAULT_TOLERANCE);
}

static void times_differ_only_past_the_tolerance_and_the_intervals(void **state)
{
    (void)state;
    assert_int_equal(printed_order("4.0", "3.8"), 1);
    assert_int_equal(printed_order("3.8", "4.0"), -1);
    assert_int_equal(printed_order("4.2", "4.0"), 0);   /* exactly 5% */
    assert_int_equal(printed_order("1.1", "1.0"), 0);   /* 10%, but both reach 1.05 */
    assert_int_equal(printed_order("1.10", "1.00"), 1); /* the same, printed more finely */
    assert_int_equal(printed_order("15", "14"), 1);     /* a spreadsheet dropped the .0 */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_interval_uses_the_textbook_order_statistics),
        TEST(the_interval_covers_a_skewed_median),
        TEST(a_trend_needs_halves_that_do_not_touch),
        TEST(times_differ_only_past_the_tolerance_and_the_intervals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
