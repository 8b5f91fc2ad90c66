/* All lanes stay in one bank, and some share dwords. A dword then saves a cycle for each of its
 * lanes, less one for each group that they are in, so one pattern asks about many lanes at once.
 *
 * The search keeps every way to group the first lanes that agrees with the readings so far. It
 * takes in more lanes while there is room, and otherwise times a pattern on which those guesses
 * differ. */
#include "discovery/grouping.h"

#include <string.h>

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
        with_reading[saved < range ? saved : range]++;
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

bool grouping_by_sharing(Gauge *gauge, Layout *layout)
{
    Arena arena = {0};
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
    arena_free(&arena);
    return fits;
}
