/* Two sets of results, row by row. Times are compared only between runs of one device; otherwise
 * ratios within cells are. Cycles that were published for a chip are compared with its own. */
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

/* Either cell may be NULL. Winners are among the sequences that both cells timed, and
 * only among rivals: an atomic does not win against another operation. */
typedef struct {
    const Cell *old_cell;
    const Cell *new_cell;
    const Cell *cell; /* the new one, or else the old */
    bool by_ratio;
    const Table *published_cycles; /* that of either cell, if the pair is held against them */
    Winners winners;
    const Row *old_winner;
    const Row *new_winner;
    const Row *reference; /* the old winner, or else the fastest old row */
} CellPair;

typedef struct {
    const CellPair *pair;
    const Row *old_row;
    const Row *new_row;
    Estimate old_value; /* seconds, cycles or a ratio to the reference; 0 if there is none */
    Estimate new_value;
    Change change;
    bool in_cycles; /* both sides counted them, so their clocks do not matter */
} Difference;

/* The new row, or else the old. */
const Row *difference_row(const Difference *difference);
bool difference_is_one_sided(const Difference *difference);

/* Whether a row of real hardware was held against published cycles. */
bool difference_checks_hardware(const Difference *difference);

/* New wrong data, a slower time, or hardware that is off the published cycles either way. */
bool difference_is_finding(const Difference *difference);

/* New rows that only their address pattern keeps from a counterpart, and the first such cells. */
typedef struct {
    size_t rows;
    const Cell *old_cell;
    const Cell *new_cell;
} PatternGap;

typedef struct {
    LIST(const CellPair *) pairs;
    LIST(Difference) differences;
    PatternGap gap;
} Comparison;

bool table_is_published_cycles(const Table *table);

/* A published row that states no pattern is taken as shared. */
Comparison compare_results(Arena *arena, const Results *old_results, const Results *new_results,
                           double tolerance);

/* Refuses a comparison of times that count different numbers of accesses. */
bool comparison_check_units(const Comparison *comparison, Error *error);

/* False if no case has results on both sides that could be compared. */
bool comparison_judged_something(const Comparison *comparison);

/* A difference that is one, or a changed winner. */
bool comparison_has_finding(const Comparison *comparison);

#endif
