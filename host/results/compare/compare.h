/* Two sets of results, row by row. Times are compared only between runs of one device; otherwise
 * ratios within cells are. Cycles that were published for a chip are compared with its own. */
#ifndef DSBENCH_RESULTS_COMPARE_COMPARE_H
#define DSBENCH_RESULTS_COMPARE_COMPARE_H

#include "results/compare/lane_fit.h"
#include "results/rows/cells.h"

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
    WINNERS_DIFFER_BY_LANES, /* from LLVM's, as the model expects with more lanes on */
    WINNERS_COUNT
} Winners;

/* What the rows of two cells are compared by. */
typedef enum {
    BASIS_TIME,             /* runs of one device: seconds, or cycles where both counted them */
    BASIS_RATIO,            /* other tables: each time as a ratio to that of the old winner */
    BASIS_PUBLISHED_CYCLES, /* a GPU's cycles, against those published for its chip */
    BASIS_MODELLED_CYCLES,  /* simulated or predicted ones against the same: no evidence */
    BASIS_COUNT
} Basis;

/* Either cell may be NULL. Winners are among the sequences that both cells timed, and
 * only among rivals: an atomic does not win against another operation. */
typedef struct {
    const Cell *old_cell;
    const Cell *new_cell;
    const Cell *cell; /* the new one, or else the old */
    Basis basis;
    Winners winners;
    const Row *old_winner;
    const Row *new_winner;
    bool set_aside; /* another count of lanes fits LLVM's table better, and is judged instead */
} CellPair;

typedef struct {
    const CellPair *pair;
    const Row *old_row;
    const Row *new_row;
    Estimate old_value; /* seconds, cycles or a ratio, by the basis; 0 if there is none */
    Estimate new_value;
    Change change;
    bool in_cycles; /* both sides counted them, so their clocks do not matter */
} Difference;

/* The new row, or else the old. */
const Row *difference_row(const Difference *difference);
bool difference_is_one_sided(const Difference *difference);

/* New wrong data, a slower time, or hardware that is off the published cycles either way. */
bool difference_is_finding(const Difference *difference);

/* New rows that only their address pattern keeps from a counterpart, and the first such cells. */
typedef struct {
    size_t rows;
    const Cell *old_cell;
    const Cell *new_cell;
} PatternGap;

typedef struct {
    LIST(CellPair *) pairs;
    LIST(Difference) differences;
    size_t winners[WINNERS_COUNT]; /* how many pairs have each */
    PatternGap gap;
    ChipFits fits;
    const Table *cycles_source; /* NULL unless a GPU's rows were held against published cycles */
    bool judged_something;      /* some case has results on both sides that could be compared */
    bool has_finding;           /* a difference that is one, or a changed winner */
} Comparison;

bool table_is_published_cycles(const Table *table);

/* A published row that states no pattern is taken as shared. */
Comparison compare_results(Arena *arena, const Results *old_results, const Results *new_results,
                           double tolerance);

/* Refuses a comparison of times that count different numbers of accesses. */
bool comparison_check_units(const Comparison *comparison, Error *error);

#endif
