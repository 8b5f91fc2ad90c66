/* A search has three steps: calibrate a gauge, which also finds the count of banks; find the lane
 * groups; and check the layout against random patterns that the search never saw. */
#include "time/discovery/discovery.h"

#include "time/discovery/gauge.h"

#include <math.h>

/* In bank cycles: how far a time may be from its prediction, and how far above the bottom of the
 * scale a real chip may round the corner between its floor and its banks. */
#define TOLERANCE 0.5
#define CORNER 2.0

enum { MOST_PLACES = 4, DRAWS_FOR_A_VISIBLE_PATTERN = 50 };

/* So many lanes go to random rows, at a few random places; the rest all take the first place. */
static LaneAddresses random_pattern(const Gauge *gauge, uint32_t scattered)
{
    Random *random = gauge->random;
    const uint32_t alignment = bank_alignment(gauge->instruction);
    const uint32_t place_count = 1 + random_below(random, MOST_PLACES);
    const uint32_t rows = 2 + random_below(random, gauge->wave_size - 1);
    uint32_t places[MOST_PLACES];
    for (size_t index = 0; index < MOST_PLACES; index++) {
        places[index] = random_below(random, BANK_ROW_BYTES / alignment) * alignment;
    }
    const LaneSet moved = gauge_random_lanes(gauge, lanes_below(gauge->wave_size), scattered);
    LaneAddresses pattern = gauge_worst_pattern();
    for (uint32_t lane = 0; lane < gauge->wave_size; lane++) {
        pattern.lanes[lane] += places[0];
        if ((moved >> lane & 1) != 0) {
            pattern.lanes[lane] = random_below(random, rows) * BANK_ROW_BYTES;
            pattern.lanes[lane] += places[random_below(random, place_count)];
        }
    }
    return pattern;
}

static double predicted_saving(const Gauge *gauge, const Layout *layout,
                               const LaneAddresses *pattern)
{
    const BankCost cost =
        bank_cost(layout, gauge->instruction, pattern->lanes, lanes_below(gauge->wave_size));
    return gauge->wave_size -
           (double)bank_cost_cycles(cost) / (double)instruction_addresses(gauge->instruction);
}

/* As scattered as it can be and still show above the floor. */
static LaneAddresses visible_pattern(const Gauge *gauge, const Layout *layout, double visible)
{
    LaneAddresses pattern = random_pattern(gauge, gauge->wave_size);
    for (uint32_t draws = DRAWS_FOR_A_VISIBLE_PATTERN; draws > 0; draws--) {
        const double saving = predicted_saving(gauge, layout, &pattern);
        if (saving > 0 && saving <= visible) {
            break;
        }
        pattern =
            random_pattern(gauge, 1 + (gauge->wave_size - 1) * draws / DRAWS_FOR_A_VISIBLE_PATTERN);
    }
    return pattern;
}

static bool check(Gauge *gauge, const Layout *layout)
{
    const double visible = fmax(gauge_range(gauge) - CORNER, 1);
    LaneAddresses patterns[DISCOVERY_CHECKS];
    double predicted[DISCOVERY_CHECKS];
    double times[DISCOVERY_CHECKS];
    double squares = gauge->step_weight;
    double products = gauge->step_weight * gauge->step;
    for (size_t index = 0; index < DISCOVERY_CHECKS; index++) {
        patterns[index] = visible_pattern(gauge, layout, visible);
        if (!gauge_time(gauge, &patterns[index], gauge->repeats, &times[index])) {
            return false;
        }
        predicted[index] = predicted_saving(gauge, layout, &patterns[index]);
        squares += predicted[index] * predicted[index];
        products += predicted[index] * (gauge->top - times[index]);
    }
    /* These savings are larger than the search's, so the step is fitted again. */
    const double step = products / squares;
    for (size_t index = 0; index < DISCOVERY_CHECKS; index++) {
        const double expected = gauge->top - step * predicted[index];
        if (fabs(times[index] - expected) > TOLERANCE * step &&
            !gauge_time_again(gauge, &patterns[index], &times[index])) {
            return false;
        }
        if (fabs(times[index] - expected) > TOLERANCE * step) {
            return gauge_misfit(gauge,
                                "the only layout that gave its times failed on fresh patterns");
        }
    }
    return true;
}

static bool search(Gauge *gauge, Layout *layout)
{
    return gauge_calibrate(gauge) && grouping_find(gauge, layout) && check(gauge, layout);
}

bool discover(Oracle oracle, const Instruction *instruction, uint32_t wave_size, Random *random,
              Discovery *discovery, Error *error)
{
    Gauge gauge = {oracle, instruction, wave_size, random, error, .least_repeats = 1};
    bool found = search(&gauge, &discovery->layout);
    if (!found && gauge.misfit != NULL) {
        /* One misreading spoils a search, so a second one reads everything more often. */
        gauge.misfit = NULL;
        gauge.least_repeats = 2 * (gauge.repeats + 1);
        found = search(&gauge, &discovery->layout);
    }
    discovery->misfit = gauge.misfit;
    return found || gauge.misfit != NULL;
}
