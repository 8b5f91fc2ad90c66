/* The rows to judge, and all else that it takes to judge a choice: the same access in other tables,
 * and the cost model. */
#ifndef DSBENCH_JUDGE_VERDICTS_TIMINGS_H
#define DSBENCH_JUDGE_VERDICTS_TIMINGS_H

#include "judge/verdicts/predictor.h"

typedef struct {
    Results judged;
    Results all; /* those, and then the background: rows of other targets, which are only cited */
    double tolerance;
    Map alike; /* see timings_alike */
    Predictor *predictor;
} Timings;

typedef LIST(const Cell *) CellList;

Timings timings_make(Predictor *predictor, Results judged, Results background, double tolerance);

/* The cells of the same access, on every target and in both patterns. Of runs that repeat one
 * another it holds only the fullest cell. */
const CellList *timings_alike(const Timings *timings, const Cell *cell);

/* The cell's twin among those, dense for shared and the reverse. From the same run if it has one,
 * otherwise from another run on the same device. NULL if there is none. */
const Cell *cell_in_other_pattern(const CellList *alike, const Cell *cell);

#endif
