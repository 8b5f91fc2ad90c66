/* Turns times into counts of bank cycles, with nothing known of the layout or of the time scale.
 *
 * When every lane has a dword of its own in one bank, an instruction takes one bank cycle for each
 * lane, whatever the groups. That pattern is the top of the scale, and any other is read as the
 * cycles that it saves. Working down from the top keeps readings clear of a floor, and cancels any
 * fixed cost. */
#ifndef DSBENCH_TIME_DISCOVERY_GAUGE_H
#define DSBENCH_TIME_DISCOVERY_GAUGE_H

#include "base/random.h"
#include "gpu/banks/model.h"

/* Addresses this far apart share a bank, for any count of banks up to 128. */
enum { BANK_ROW_BYTES = 512 };

typedef struct {
    uint32_t lanes[MAX_WAVE_SIZE];
} LaneAddresses;

/* Times the instruction on one pattern, in any one unit. False ends the search. */
typedef struct {
    bool (*time)(void *context, const LaneAddresses *pattern, double *time, Error *error);
    void *context;
} Oracle;

typedef struct {
    Oracle oracle;
    const Instruction *instruction;
    uint32_t wave_size;
    Random *random;
    Error *error;
    uint32_t least_repeats;
    /* gauge_calibrate finds these out. */
    uint32_t banks;
    uint32_t repeats;         /* of each pattern, against noise */
    uint32_t careful_repeats; /* of one that sets the scale, or whose first reading is in doubt */
    double top;
    double bottom;      /* the least time seen, which may be a floor */
    double step;        /* the time of one bank cycle, at each of the instruction's addresses */
    double step_weight; /* how many readings it rests on */
    const char *misfit; /* why no layout fits; NULL after a failure means that the oracle failed */
} Gauge;

/* Lane N at the start of row N: the top of the scale. */
LaneAddresses gauge_worst_pattern(void);

/* The same with some lanes moved to another bank. */
LaneAddresses gauge_split_pattern(const Gauge *gauge, LaneSet moved);

/* So many of the lanes in `among`, at random. */
LaneSet gauge_random_lanes(const Gauge *gauge, LaneSet among, uint32_t count);

bool gauge_calibrate(Gauge *gauge);

/* The most cycles that a pattern can be seen to save. */
uint32_t gauge_range(const Gauge *gauge);

/* The mean of so many timings. */
bool gauge_time(Gauge *gauge, const LaneAddresses *pattern, uint32_t repeats, double *time);

/* A surer time, for a pattern whose first was in doubt. */
bool gauge_time_again(Gauge *gauge, const LaneAddresses *pattern, double *time);

/* The cycles that the pattern saves, or the range if it saves more. */
bool gauge_read(Gauge *gauge, const LaneAddresses *pattern, uint32_t *saved);

/* Records why no layout fits, and is false. */
bool gauge_misfit(Gauge *gauge, const char *reason);

/* grouping.c: finds which lanes the LDS serves together. */

/* Fills the layout from a calibrated gauge. False after a misfit, or if the oracle fails. */
bool grouping_find(Gauge *gauge, Layout *layout);

#endif
