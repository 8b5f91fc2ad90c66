/* There are two searches. In a read or a write, lanes of one group save a cycle by sharing a dword,
 * and the first search looks for that. In an atomic they do not, so the second splits the lanes
 * between two banks, which takes several times as many patterns. */
#include "time/discovery/gauge.h"

#include <string.h>

/* The search by sharing.
 *
 * All lanes stay in one bank, and some share dwords. A dword then saves a cycle for each of its
 * lanes, less one for each group that they are in, so one pattern asks about many lanes at once.
 *
 * The search keeps every way to group the first lanes that agrees with the readings so far. It
 * takes in more lanes while there is room, and otherwise times a pattern on which those guesses
 * differ. */

/* More of either saves few patterns, and costs the host more time. */
enum { MOST_GUESSES = 1024, PROPOSALS = 96 };

typedef struct {
    uint8_t group_of[MAX_WAVE_SIZE]; /* groups are numbered in the order of their first lanes */
    uint8_t groups;
} Guess;

typedef struct {
    Gauge *gauge;
    uint32_t lanes; /* those that the guesses cover */
    size_t count;
    Guess guesses[MOST_GUESSES];
    /* The pattern being made, and what it means under each guess. */
    uint8_t row_of[MAX_WAVE_SIZE];
    LaneSet sharing;
    uint64_t groups_in_row[MAX_WAVE_SIZE][MOST_GUESSES];
    uint8_t saved[MOST_GUESSES];
} Search;

/* The next lane is in one of a guess's groups, or starts another. False if there is no room. */
static bool take_lane(Search *search)
{
    size_t total = 0;
    for (size_t index = 0; index < search->count; index++) {
        total += search->guesses[index].groups + 1U;
    }
    if (search->lanes == search->gauge->wave_size || total > MOST_GUESSES) {
        return false;
    }
    for (size_t index = search->count, next = total; index-- > 0;) {
        const Guess parent = search->guesses[index];
        for (uint8_t group = 0; group <= parent.groups; group++) {
            Guess *child = &search->guesses[--next];
            *child = parent;
            child->group_of[search->lanes] = group;
            child->groups = group == parent.groups ? (uint8_t)(group + 1) : parent.groups;
        }
    }
    search->count = total;
    search->lanes++;
    return true;
}

/* Gives each lane a row of its own. Returns the lanes on whose group the guesses differ. */
static LaneSet start_pattern(Search *search)
{
    LaneSet undecided = 0;
    for (uint32_t lane = 0; lane < MAX_WAVE_SIZE; lane++) {
        search->row_of[lane] = (uint8_t)lane;
    }
    for (uint32_t lane = 0; lane < search->lanes; lane++) {
        for (size_t index = 0; index < search->count; index++) {
            const uint8_t group = search->guesses[index].group_of[lane];
            search->groups_in_row[lane][index] = UINT64_C(1) << group;
            undecided |= (LaneSet)(group != search->guesses[0].group_of[lane]) << lane;
        }
    }
    search->sharing = 0;
    memset(search->saved, 0, search->count);
    return undecided;
}

static uint32_t saved_if_joined(const Search *search, size_t guess, uint32_t lane, uint32_t row)
{
    return search->saved[guess] +
           (uint32_t)(search->groups_in_row[row][guess] >> search->guesses[guess].group_of[lane] &
                      1);
}

/* The pairs of guesses that the pattern would not tell apart, if the lane joined the row. */
static size_t confusion_if_joined(const Search *search, uint32_t lane, uint32_t row)
{
    const uint32_t range = gauge_range(search->gauge);
    size_t with_reading[MAX_WAVE_SIZE + 1] = {0};
    for (size_t index = 0; index < search->count; index++) {
        const uint32_t saved = saved_if_joined(search, index, lane, row);
        with_reading[MIN(saved, range)]++;
    }
    size_t pairs = 0;
    for (uint32_t reading = 0; reading <= range; reading++) {
        pairs += with_reading[reading] * with_reading[reading];
    }
    return pairs;
}

static void join(Search *search, uint32_t lane, uint32_t row)
{
    for (size_t index = 0; index < search->count; index++) {
        search->saved[index] = (uint8_t)saved_if_joined(search, index, lane, row);
        search->groups_in_row[row][index] |= search->groups_in_row[lane][index];
    }
    search->row_of[lane] = (uint8_t)row;
    search->sharing |= UINT64_C(1) << lane | UINT64_C(1) << row;
}

/* Lets lanes share at random, and keeps each change that tells more guesses apart. Any two guesses
 * differ on some pair of lanes, so going on until one change is kept comes to an end. */
static LaneAddresses make_pattern(Search *search)
{
    const LaneSet undecided = start_pattern(search);
    size_t least = search->count * search->count;
    for (size_t tried = 0; tried < PROPOSALS || search->sharing == 0; tried++) {
        const uint32_t doubtful = lanes_first(gauge_random_lanes(search->gauge, undecided, 1));
        const uint32_t other = random_below(search->gauge->random, search->lanes);
        const bool other_is_free = (search->sharing >> other & 1) == 0;
        const uint32_t lane = other_is_free ? other : doubtful;
        const uint32_t row = search->row_of[other_is_free ? doubtful : other];
        if (lane == row || (search->sharing >> lane & 1) != 0) {
            continue;
        }
        const size_t confusion = confusion_if_joined(search, lane, row);
        if (confusion < least) {
            least = confusion;
            join(search, lane, row);
        }
    }
    LaneAddresses pattern;
    for (uint32_t lane = 0; lane < MAX_WAVE_SIZE; lane++) {
        pattern.lanes[lane] = search->row_of[lane] * (uint32_t)BANK_ROW_BYTES;
    }
    return pattern;
}

/* Times a pattern, and drops the guesses that its reading contradicts. */
static bool strike_out(Search *search)
{
    const uint32_t range = gauge_range(search->gauge);
    if (range == 0) {
        return gauge_misfit(search->gauge, "a floor hides nearly every conflict");
    }
    const LaneAddresses pattern = make_pattern(search);
    uint32_t reading = 0;
    if (!gauge_read(search->gauge, &pattern, &reading)) {
        return false;
    }
    size_t kept = 0;
    for (size_t index = 0; index < search->count; index++) {
        if (reading < range ? search->saved[index] == reading : search->saved[index] >= range) {
            search->guesses[kept++] = search->guesses[index];
        }
    }
    search->count = kept;
    return kept > 0 || gauge_misfit(search->gauge, "no grouping of the lanes gives its times");
}

static bool group_by_sharing(Gauge *gauge, Layout *layout)
{
    SCRATCH_ARENA(arena);
    Search *search = NEW(&arena, Search, 1);
    search->gauge = gauge;
    search->count = 1;
    bool fits = true;
    while (fits && (search->lanes < gauge->wave_size || search->count > 1)) {
        fits = take_lane(search) || strike_out(search);
    }
    layout->group_count = search->guesses[0].groups;
    for (uint32_t lane = 0; lane < search->lanes; lane++) {
        layout->groups[search->guesses[0].group_of[lane]] |= UINT64_C(1) << lane;
    }
    return fits;
}

/* The search by splitting.
 *
 * With the lanes in two banks, each group saves as many cycles as it has lanes in the emptier one.
 * Half of a single group thus saves half of its size, and half of several groups often less. Moving
 * each lane to where it saves less then gathers every group in one bank or the other. */

/* Several groups look like one in at most two trials of three. */
enum { TRIALS = 12 };

static bool read_split(Gauge *gauge, LaneSet moved, uint32_t *saved)
{
    const LaneAddresses pattern = gauge_split_pattern(gauge, moved);
    return gauge_read(gauge, &pattern, saved);
}

/* Moves lanes into or out of `part`, which saves so many cycles, until it is whole groups. */
static bool gather(Gauge *gauge, LaneSet block, uint32_t saved, LaneSet *part)
{
    for (LaneSet rest = block; rest != 0 && saved > 0; rest &= rest - 1) {
        const LaneSet changed = *part ^ (rest & -rest);
        uint32_t now = 0;
        if (!read_split(gauge, changed, &now)) {
            return false;
        }
        if (now < saved) {
            saved = now;
            *part = changed;
        }
    }
    return (saved == 0 && *part != 0 && *part != block) ||
           gauge_misfit(gauge, "no grouping of the lanes gives its times");
}

/* `block` is made of whole groups. `part` becomes some of them, or empty if there is just one. */
static bool find_part(Gauge *gauge, LaneSet block, LaneSet *part)
{
    const uint32_t half = lanes_count(block) / 2;
    for (int trial = 0; trial < TRIALS && half > 0; trial++) {
        uint32_t saved = 0;
        *part = gauge_random_lanes(gauge, block, half);
        if (!read_split(gauge, *part, &saved)) {
            return false;
        }
        if (saved < half && saved < gauge_range(gauge)) {
            return gather(gauge, block, saved, part);
        }
    }
    *part = 0;
    return half <= gauge_range(gauge) ||
           gauge_misfit(gauge, "a floor hides too many of its conflicts");
}

static bool group_by_splitting(Gauge *gauge, Layout *layout)
{
    layout->groups[0] = lanes_below(gauge->wave_size);
    layout->group_count = 1;
    for (uint32_t index = 0; index < layout->group_count;) {
        LaneSet part = 0;
        if (!find_part(gauge, layout->groups[index], &part)) {
            return false;
        }
        if (part == 0) {
            index++;
        } else {
            layout->groups[index] &= ~part;
            layout->groups[layout->group_count++] = part;
        }
    }
    layout_sort_groups(layout);
    return true;
}

bool grouping_find(Gauge *gauge, Layout *layout)
{
    *layout = (Layout){.banks = gauge->banks, .cycles = 1, .credit = ""};
    return gauge->instruction->direction == ACCESS_ATOMIC ? group_by_splitting(gauge, layout)
                                                          : group_by_sharing(gauge, layout);
}
