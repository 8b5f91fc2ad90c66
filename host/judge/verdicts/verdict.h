/* Judging one choice against its rival. Pure functions; docs/validating.md gives the rules. */
#ifndef DSBENCH_JUDGE_VERDICTS_VERDICT_H
#define DSBENCH_JUDGE_VERDICTS_VERDICT_H

#include "results/rows/cells.h"

/* Worst first. */
typedef enum {
    VERDICT_WRONG_DATA,
    VERDICT_CONTRADICTED,
    VERDICT_FAILED,   /* llc gave no answer */
    VERDICT_FALLBACK, /* GlobalISel handed the probe to SelectionDAG */
    VERDICT_UNMEASURED,
    VERDICT_TIE,
    VERDICT_CONFIRMED,
    VERDICT_NOT_APPLICABLE,
    VERDICT_COUNT
} Verdict;

extern const char *const verdict_names[VERDICT_COUNT];

typedef struct {
    size_t counts[VERDICT_COUNT];
} Tally;

typedef struct {
    const Cell *cell;
    const Row *chosen; /* NULL if the cell has no such row */
    const Row *rival;
    Verdict verdict;
    double ratio;       /* chosen over rival; 0 unless both have times */
    const char *reason; /* why there is nothing to judge; NULL otherwise */
} Judgement;

/* The throughput of ordinary reads, or of ordinary writes, with every lane on. No other row says
 * anything of LLVM's choices. */
bool row_is_plain_throughput(const Row *row);

/* A plain row that moves one contiguous access, whole or split. */
bool row_is_one_access(const Row *row);

/* The cell's row with the same footprint as `sequence`, or NULL. Of several, such as a signed and
 * an unsigned read, the one that is spelled as the footprint is. */
const Row *cell_find_footprint(const Cell *cell, const Sequence *sequence);

/* Whether the row is plain and is the one that counts for its footprint. */
bool row_competes(const Cell *cell, const Row *row);

/* NULL if the table has no cell with these axes. */
const Cell *table_find_cell(const Table *table, const Axes *axes);

bool cell_is_predicted(const Cell *cell);
size_t results_count_predicted(const Results *results);

/* Whether the cell holds a contiguous access. An instruction table times no rivals, and is left
 * out. */
bool cell_is_judged(const Cell *cell);

/* gfx101x in WGP mode, which is the default and so counts where the mode is unknown. */
bool table_has_misaligned_bug(const Table *table);

/* Either row may be NULL. */
Judgement judge(const Cell *cell, const Row *chosen, const Row *rival, double tolerance);

/* Wrong data or a contradiction: what --check fails on. */
bool verdict_is_loss(Verdict verdict);

/* Whether times or wrong data decided it. --check needs one such verdict to pass. */
bool verdict_is_decided(Verdict verdict);

#endif
