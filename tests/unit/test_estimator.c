#include "support.h"

#include "base/random.h"
#include "measure/estimator.h"

#include <math.h>

#define HERTZ 2e9
#define PASS_CYCLES 3000.0

static const Clocks wide = {
    .counter_works = true, .counter_period = 0x1p32, .fastest_hertz = 1.25 * HERTZ, .hertz = HERTZ};

/* Each window is off by up to `noise`, and one in three has a pause of 1 ms if `pauses`. */
static Series series_of(Arena *arena, Random *random, int samples, double noise, bool pauses)
{
    Series series = {.passes = {0, 16, 85}};
    for (int index = 0; index < samples; index++) {
        Sample sample;
        for (Window window = 0; window < WINDOW_COUNT; window++) {
            const double error = noise * (random_fraction(random) - random_fraction(random));
            const double pause = pauses && random_below(random, 3) == 0 ? 2e6 : 0;
            const double cycles = 100 + series.passes[window] * PASS_CYCLES * (1 + error) + pause;
            sample.windows[window] = (Elapsed){10e-6 + cycles / HERTZ, cycles};
        }
        LIST_PUSH(arena, &series.samples, sample);
    }
    return series;
}

static void stray_low_samples_are_no_cluster(void **state)
{
    (void)state;
    const double samples[] = {10,  35,  60,  100, 100, 100.2, 100.1, 99.9,
                              100, 900, 900, 900, 900, 900,   900,   900};
    const Cluster cluster = statistics_lowest_cluster(samples, COUNT_OF(samples), 0);
    assert_int_equal(cluster.count, 6);
    assert_true(cluster.median.value == 100);
}

static void the_interval_covers_the_truth_under_noise_and_pauses(void **state)
{
    Random random = random_from_seed(3);
    int covered = 0;
    for (int trial = 0; trial < 1000; trial++) {
        const Series series = series_of(*state, &random, 40, 0.03, true);
        const Estimate cycles = estimate_cost(&wide, &series).cycles;
        covered += cycles.low <= PASS_CYCLES && PASS_CYCLES <= cycles.high;
    }
    assert_in_range(covered, 940, 990);
}

static void a_pass_cannot_cost_more_than_a_window_of_one(void **state)
{
    Random random = random_from_seed(1);
    Series series = series_of(*state, &random, FEWEST_SAMPLES, 0, false);
    series.most_cycles_per_pass = 1.1 * PASS_CYCLES;
    assert_false(estimate_cost(&wide, &series).inconsistent);
    series.most_cycles_per_pass = 0.9 * PASS_CYCLES;
    assert_true(estimate_cost(&wide, &series).inconsistent);
}

static void equal_event_times_are_no_finer_than_the_timer(void **state)
{
    Random random = random_from_seed(1);
    const Series series = series_of(*state, &random, FEWEST_SAMPLES, 0, false);
    const LoopCost fine = estimate_cost(&(Clocks){.hertz = HERTZ, .timer_step = 10e-9}, &series);
    const LoopCost coarse = estimate_cost(&(Clocks){.hertz = HERTZ, .timer_step = 5e-6}, &series);
    assert_true(fine.event_timed && fabs(fine.cycles.value - PASS_CYCLES) < 0.01);
    assert_true(cost_is_precise(&fine, FEWEST_SAMPLES, WANTED_SPREAD));
    assert_false(cost_is_precise(&coarse, FEWEST_SAMPLES, WANTED_SPREAD));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(stray_low_samples_are_no_cluster),
        TEST(the_interval_covers_the_truth_under_noise_and_pauses),
        TEST(a_pass_cannot_cost_more_than_a_window_of_one),
        TEST(equal_event_times_are_no_finer_than_the_timer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
