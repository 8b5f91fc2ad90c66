/* Two sets of results, row by row. Times are compared only between runs of one device; otherwise
 * ratios within cells are. */
#ifndef DSBENCH_ANALYSIS_COMPARE_H
#define DSBENCH_ANALYSIS_COMPARE_H

#include "analysis/verdict.h"

typedef enum {
    CHANGE_WRONG_DATA, /* and it was not before */
    CHANGE_SLOWER,
    CHANGE_FASTER,
    CHANGE_CANNOT_TELL,
    CHANGE_SAME,
    CHANGE_REFERENCE, /* what the ratios of its cell are taken to */
    CHANGE_ONLY_OLD,
    CHANGE_ONLY_NEW,
    CHANGE_COUNT
} Change;
extern const char *const change_names[CHANGE_COUNT];

/* A side's winners are the sequences that are not clearly slower than its fastest. */
typedef enum {
    WINNERS_UNKNOWN,
    WINNERS_AGREE,
    WINNERS_OVERLAP,
    WINNERS_DIFFER,
    WINNERS_COUNT
} Winners;

/* Either cell may be NULL. Winners are among the sequences that both cells timed. */
typedef struct {
    const Cell *old_cell;
    const Cell *new_cell;
    const Cell *cell; /* the new one, or else the old */
    bool by_ratio;
    Winners winners;
    const Row *old_winner;
    const Row *new_winner;
} CellPair;

typedef struct {
    const CellPair *pair;
    const Row *old_row;
    const Row *new_row;
    Estimate old_value; /* seconds, or a ratio to the old winner; 0 if there is none */
    Estimate new_value;
    Change change;
} Difference;

typedef struct {
    LIST(const CellPair *) pairs;
    LIST(Difference) differences;
} Comparison;

Comparison compare_results(Arena *arena, const Results *old_results, const Results *new_results,
                           double tolerance);

bool comparison_has_common_rows(const Comparison *comparison);

/* A slower time, new wrong data or a changed winner. */
bool comparison_has_finding(const Comparison *comparison);

#endif
