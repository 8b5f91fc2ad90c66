/* How a chip serves one DS instruction: how many banks it has, which lanes go together, and
 * the constants of its cost. */
#ifndef DSBENCH_GPU_BANKS_LAYOUT_H
#define DSBENCH_GPU_BANKS_LAYOUT_H

#include "gpu/banks/cost_file.h"
#include "gpu/isa/lanes.h"

/* With fewer banks, one lane's 128 bits would conflict with themselves. */
enum { FEWEST_BANKS = 4, MOST_BANKS_IN_LAYOUT = 256 };

typedef struct {
    uint32_t banks;                /* a power of two */
    uint32_t group_count;          /* 0 if the lanes are served one by one */
    LaneSet groups[MAX_WAVE_SIZE]; /* in the order of their first lanes */
    uint32_t cycles;               /* for each group, or with no groups for each active lane */
    Evidence evidence;             /* EVIDENCE_NONE: nothing is known, and the rest is empty */
    const char *credit;
    bool is_users; /* from a user's bank file, not the built-in one */
    CostConstants costs;
} Layout;

void layout_sort_groups(Layout *layout);

/* Reads "0-3 20-23|4-7 16-19|...", which must hold each of 32 or 64 lanes once, or "serial". */
bool layout_parse_groups(Arena *arena, const char *text, Layout *layout, Error *error);
const char *layout_groups_text(Arena *arena, const Layout *layout);

/* Groups for 32 lanes repeat from lane 32 in a wave of 64; a wave of 32 drops the lanes beyond. */
Layout layout_for_wave(const Layout *layout, uint32_t wave_size);

/* In banks and groups, whatever the evidence. */
bool layout_equal(const Layout *left, const Layout *right);

#endif
