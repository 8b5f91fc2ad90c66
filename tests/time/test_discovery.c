/* Discovery against made-up chips, whose times come from the bank model. */
#include "../support/support.h"

#include "time/discovery/discovery.h"

#include <math.h>
#include <string.h>

typedef struct {
    Layout layout;
    Instruction instruction;
    uint32_t wave_size;
    double scale;
    double fixed;
    double floor;
    double noise;            /* the largest relative error, either way */
    uint32_t hashed_from;    /* if not 0, address bits from here on change the bank */
    bool groups_follow_data; /* lanes are grouped by their addresses */
    size_t fails_after;
    size_t timed; /* patterns */
    Random random;
} Chip;

static bool time_pattern(void *context, const LaneAddresses *pattern, double *time, Error *error)
{
    Chip *chip = context;
    if (chip->fails_after > 0 && --chip->fails_after == 0) {
        return FAIL(error, EXIT_UNUSABLE, "gone");
    }
    chip->timed++;
    LaneAddresses seen = *pattern;
    for (uint32_t lane = 0; lane < chip->wave_size; lane++) {
        if (chip->hashed_from != 0) {
            seen.lanes[lane] ^= (seen.lanes[lane] >> chip->hashed_from & 1) * 16;
        }
        if (chip->groups_follow_data) {
            seen.lanes[lane] = pattern->lanes[(lane + pattern->lanes[1] / 16) % chip->wave_size];
        }
    }
    const BankCost cost =
        bank_cost(&chip->layout, &chip->instruction, seen.lanes, lanes_below(chip->wave_size));
    assert_int_not_equal(cost.verdict, BANK_MISALIGNED);
    const double exact =
        fmax(chip->floor, chip->fixed + chip->scale * (cost.base_cycles + cost.extra_cycles));
    *time = exact * (1 + chip->noise * (2 * random_fraction(&chip->random) - 1));
    return true;
}

/* Each lane goes to any of up to 16 groups, so their sizes differ. */
static Chip random_chip(uint32_t seed, const char *mnemonic)
{
    Chip chip = {.instruction = instruction_make(operation_find(mnemonic, strlen(mnemonic))),
                 .wave_size = seed % 2 == 0 ? 64 : 32,
                 .scale = seed % 5 == 0 ? 0.5 : 1,
                 .random = random_from_seed(seed)};
    chip.layout = (Layout){.banks = 16U << seed % 3, .cycles = 1};
    LaneSet groups[16] = {0};
    const uint32_t count = 1 + random_below(&chip.random, chip.wave_size / 4);
    for (uint32_t lane = 0; lane < chip.wave_size; lane++) {
        groups[random_below(&chip.random, count)] |= UINT64_C(1) << lane;
    }
    for (uint32_t group = 0; group < count; group++) {
        if (groups[group] != 0) {
            chip.layout.groups[chip.layout.group_count++] = groups[group];
        }
    }
    layout_sort_groups(&chip.layout);
    return chip;
}

static Discovery explore(Chip *chip)
{
    Random random = random_from_seed(random_below(&chip->random, 1000000));
    Discovery discovery;
    Error error;
    chip->timed = 0;
    assert_true(discover((Oracle){time_pattern, chip}, &chip->instruction, chip->wave_size, &random,
                         &discovery, &error));
    return discovery;
}

static size_t assert_recovered(Chip *chip)
{
    const Discovery discovery = explore(chip);
    if (discovery.misfit != NULL) {
        fail_msg("%s", discovery.misfit);
    }
    assert_true(layout_equal(&discovery.layout, &chip->layout));
    return chip->timed;
}

static const char *const mnemonics[] = {"ds_read_u8",   "ds_write_b32", "ds_read_b64",
                                        "ds_write_b96", "ds_read_b128", "ds_read2_b64",
                                        "ds_write_b16"};

static Chip plain_chip(uint32_t seed)
{
    return random_chip(seed, mnemonics[seed % COUNT_OF(mnemonics)]);
}

static void random_layouts_are_recovered_from_few_patterns(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 30; seed++) {
        Chip chip = plain_chip(seed);
        assert_in_range(assert_recovered(&chip), DISCOVERY_CHECKS, 190);
    }
}

static void a_floor_a_fixed_cost_and_noise_change_nothing(void **state)
{
    (void)state;
    for (uint32_t seed = 100; seed < 130; seed++) {
        Chip chip = plain_chip(seed);
        chip.fixed = seed % 4 * 1.7;
        chip.floor = random_fraction(&chip.random) * 0.85 * chip.wave_size * chip.scale;
        chip.noise = 0.004;
        assert_recovered(&chip);
    }
}

static void atomics_are_recovered_though_their_lanes_share_nothing(void **state)
{
    (void)state;
    for (uint32_t seed = 200; seed < 260; seed++) {
        Chip chip = random_chip(seed, seed % 4 < 2 ? "ds_add_u32" : "ds_max_rtn_u64");
        chip.floor = random_fraction(&chip.random) * 0.4 * chip.wave_size * chip.scale;
        chip.noise = 0.002;
        assert_recovered(&chip);
    }
}

static void heavy_noise_gives_the_right_layout_or_none(void **state)
{
    (void)state;
    for (uint32_t seed = 300; seed < 320; seed++) {
        Chip chip = plain_chip(seed);
        chip.noise = 0.02 * (1 + seed % 10);
        const Discovery discovery = explore(&chip);
        assert_true(discovery.misfit != NULL || layout_equal(&discovery.layout, &chip.layout));
    }
}

static void no_layout_fits_a_chip_that_breaks_the_rule(void **state)
{
    (void)state;
    for (uint32_t seed = 400; seed < 412; seed++) {
        Chip chip = plain_chip(seed);
        chip.floor = seed % 3 == 0 ? 200 : 0;
        chip.hashed_from = seed % 3 == 1 ? 9 + seed % 4 : 0;
        chip.groups_follow_data = seed % 3 == 2;
        assert_true(explore(&chip).misfit != NULL ||
                    (chip.groups_follow_data && chip.layout.group_count == 1));
    }
}

static void a_failing_oracle_ends_the_search(void **state)
{
    (void)state;
    for (size_t calls = 1; calls < 45; calls += 4) {
        Chip chip = plain_chip(2);
        chip.fails_after = calls;
        Discovery discovery;
        Error error;
        assert_false(discover((Oracle){time_pattern, &chip}, &chip.instruction, chip.wave_size,
                              &chip.random, &discovery, &error));
        assert_string_equal(error.message, "gone");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(random_layouts_are_recovered_from_few_patterns),
                                       TEST(a_floor_a_fixed_cost_and_noise_change_nothing),
                                       TEST(atomics_are_recovered_though_their_lanes_share_nothing),
                                       TEST(heavy_noise_gives_the_right_layout_or_none),
                                       TEST(no_layout_fits_a_chip_that_breaks_the_rule),
                                       TEST(a_failing_oracle_ends_the_search)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
