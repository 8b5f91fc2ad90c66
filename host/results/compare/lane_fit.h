/* How many lanes were on in LLVM's tables? They do not say, and a misaligned access costs a cycle
 * for each active lane. So for each count of lanes that was timed on the same chip, this fits
 *
 *     published seconds = scale * cycles + the table's fixed cost
 *
 * by least squares on relative errors. The scale is the chip's, since its tables share a test. */
#ifndef DSBENCH_RESULTS_COMPARE_LANE_FIT_H
#define DSBENCH_RESULTS_COMPARE_LANE_FIT_H

#include "results/rows/results.h"

/* A row of one of LLVM's tables, and the same case from elsewhere. */
typedef struct {
    const Table *published_table;
    const Row *published;
    const Table *table;
    const Row *row;
} FitPoint;

typedef LIST(FitPoint) FitPoints;

typedef struct {
    uint32_t lanes;
    size_t rows;
    double scale;
    double mean_error; /* as a fraction of the published times */
} LaneFit;

typedef struct {
    const char *target;
    LIST(LaneFit) counts; /* by rising lanes */
    LaneFit best;         /* among the counts with the most rows */
} ChipFit;

typedef LIST(ChipFit) ChipFits;

/* A count with too few rows, or none misaligned, is left out, and so is a chip with no count. */
ChipFits lane_fits(Arena *arena, const FitPoints *points);

/* Whether the cost model expects the two rows of `table` to change places between the few lanes
 * that LLVM's tables probably had and the rows' own. */
bool lanes_explain_winner(const Table *table, const Row *published_winner, const Row *winner);

#endif
