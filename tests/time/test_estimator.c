#include "../support/support.h"

#include "base/random.h"
#include "time/measure/estimator.h"

#include <math.h>

#define HERTZ 2e9
#define PASS_CYCLES 3000.0
#define BARRIER_CYCLES 500.0

static const Clocks wide = {
    .counter_works = true, .counter_period = 0x1p32, .fastest_hertz = 1.25 * HERTZ, .hertz = HERTZ};

/* Each window is off by up to `noise`, and one in three has a pause of 1 ms if `pauses`. */
static Series series_of(Arena *arena, Random *random, int samples, double noise, bool pauses)
{
    Series series = {.passes = {[WINDOW_ONCE] = 1, [WINDOW_SHORT] = 16, [WINDOW_LONG] = 85}};
    for (int index = 0; index < samples; index++) {
        Sample sample;
        for (Window window = 0; window < WINDOW_COUNT; window++) {
            const double error = noise * (random_fraction(random) - random_fraction(random));
            const double pause = pauses && random_below(random, 3) == 0 ? 2e6 : 0;
            const double cycles =
                BARRIER_CYCLES + series.passes[window] * PASS_CYCLES * (1 + error) + pause;
            sample.windows[window] =
                (Elapsed){10e-6 + cycles / HERTZ, cycles, .overlap = 1, .even_pace = 1};
        }
        LIST_PUSH(arena, &series.samples, sample);
    }
    return series;
}

static void stray_low_samples_are_no_cluster(void **state)
{
    (void)state;
    double samples[] = {10,  35,  60,  100, 100, 100.2, 100.1, 99.9,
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

static void what_every_window_costs_cancels(void **state)
{
    Random random = random_from_seed(1);
    const Series series = series_of(*state, &random, FEWEST_SAMPLES, 0, false);
    const LoopCost cost = estimate_cost(&wide, &series);
    assert_true(cost.cycles.value == PASS_CYCLES && cost.problem == TIMING_PROBLEM_NONE);
}

static void a_pass_cannot_cost_more_than_a_window_of_one(void **state)
{
    Random random = random_from_seed(1);
    const Series series = series_of(*state, &random, FEWEST_SAMPLES, 0, false);
    series.samples.items[0].windows[WINDOW_ONCE].cycles = 1;
    assert_int_equal(estimate_cost(&wide, &series).problem, TIMING_PROBLEM_NONE);
    LIST_EACH (sample, &series.samples) {
        sample->windows[WINDOW_ONCE].cycles = PASS_CYCLES / 2;
    }
    assert_int_equal(estimate_cost(&wide, &series).problem, TIMING_PROBLEM_OUT_OF_STEP);
}

/* Two WGPs of a gfx1201 that differ only in their engine, with two groups of 16 waves each. The
 * real-time counter wraps, and ticks once in 20 cycles. */
static Elapsed read_two_units(uint32_t younger_opens, uint32_t group_size)
{
    enum { WGP = 0x10c00, WAVE_AND_SIMD = 0x31f };
    const uint32_t start = UINT32_MAX - 100;
    const uint32_t younger_cycles = 20 * (2000 - younger_opens);
    const GroupRecord records[] = {
        {20000, start, start + 1000, WGP, 0},
        {20000, start, start + 1000, WGP, 1},
        {younger_cycles, start + younger_opens, start + 2000, WGP | WAVE_AND_SIMD, 1},
        {younger_cycles, start + younger_opens, start + 2000, WGP | WAVE_AND_SIMD, 0}};
    Target target;
    assert_true(target_find("gfx1201", &target));
    const Machine machine = machine_default(&target);
    return elapsed_from_records(records, (Shape){4, group_size, .groups_per_unit = 2}, &machine);
}

static void a_unit_is_timed_from_its_first_start_to_its_last_end(void **state)
{
    (void)state;
    const Elapsed waiting = read_two_units(300, 512);
    assert_true(waiting.cycles == 40000 && waiting.ticks == 2000);
    assert_true(waiting.overlap == 1 && waiting.even_pace == 1 && waiting.at_once == 4);
    const Elapsed in_turn = read_two_units(1000, 512);
    assert_true(in_turn.overlap == 0 && in_turn.at_once == 2);
    assert_true(read_two_units(300, 64).even_pace == 0);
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
        TEST(what_every_window_costs_cancels),
        TEST(a_pass_cannot_cost_more_than_a_window_of_one),
        TEST(a_unit_is_timed_from_its_first_start_to_its_last_end),
        TEST(equal_event_times_are_no_finer_than_the_timer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
