/* First, which rows and cells say anything of LLVM's choices, and what is known of their addresses.
 * Then the verdict on two rows of one cell, which differ only if their intervals say so too. */
#include "analysis/verdict.h"

#include "base/text.h"

#include <string.h>

/* Printed decimals are not exact in binary, and 4.95 must still touch 4.95. */
#define ROUNDING (1 + 1e-9)

const char *const verdict_names[VERDICT_COUNT] = {"wrong-data", "contradicted",  "failed",
                                                  "fallback",   "unmeasured",    "tie",
                                                  "confirmed",  "not-applicable"};

static bool clearly_slower(Estimate slow, Estimate fast, double tolerance)
{
    return slow.value > fast.value * (1 + tolerance) * ROUNDING && slow.low > fast.high * ROUNDING;
}

int estimates_differ(Estimate left, Estimate right, double tolerance)
{
    return (int)clearly_slower(left, right, tolerance) -
           (int)clearly_slower(right, left, tolerance);
}

bool row_is_plain_throughput(const Row *row)
{
    return row->sequence != NULL && row->sequence->is_plain &&
           row->axes.metric == METRIC_THROUGHPUT && row->axes.lanes == 0;
}

bool row_is_one_access(const Row *row)
{
    return row_is_plain_throughput(row) && row->sequence->is_packed;
}

static bool is_spelled_as_footprint(const Sequence *sequence)
{
    return text_equal(sequence->text, sequence->footprint->text);
}

const Row *cell_find_footprint(const Cell *cell, const Sequence *sequence)
{
    const Row *found = NULL;
    EACH (row, cell->rows, cell->count) {
        if (!row_is_plain_throughput(*row) ||
            !text_equal((*row)->sequence->footprint->text, sequence->footprint->text)) {
            continue;
        }
        if (is_spelled_as_footprint((*row)->sequence)) {
            return *row;
        }
        found = better_row(found, *row);
    }
    return found;
}

bool row_competes(const Cell *cell, const Row *row)
{
    return row_is_plain_throughput(row) && (is_spelled_as_footprint(row->sequence) ||
                                            cell_find_footprint(cell, row->sequence) == row);
}

bool cell_is_judged(const Cell *cell)
{
    if (table_is_instructions(cell->table)) {
        return false;
    }
    EACH (row, cell->rows, cell->count) {
        if (row_is_one_access(*row)) {
            return true;
        }
    }
    return false;
}

PatternKind cell_pattern(const Cell *cell)
{
    return row_pattern_kind(cell->table, cell->rows[0]);
}

bool table_is_inferred_conflict_free(const Table *table)
{
    static const char *const reviews[] = {"D123634", "D123524", "D123956"};
    static const char *const chips[] = {"gfx900", "gfx1030", NULL};
    bool named = false;
    ARRAY_EACH (review, reviews) {
        named |= strncasecmp(table->name, *review, strlen(*review)) == 0;
    }
    return named && table->source == SOURCE_PUBLISHED && text_choice(table->target, chips) >= 0;
}

bool cell_is_inferred_conflict_free(const Cell *cell)
{
    return cell_pattern(cell) == ADDRESSES_UNSTATED && table_is_inferred_conflict_free(cell->table);
}

Axes cell_inferred_axes(const Cell *cell)
{
    Axes axes = *cell->axes;
    axes.stride = cell_pattern(cell) == ADDRESSES_UNSTATED ? 0 : axes.stride;
    return axes;
}

bool table_has_misaligned_bug(const Table *table)
{
    Target target;
    return target_find(table->target, &target) && target.family->misaligned_bug &&
           table->mode != MODE_CU;
}

const Row *better_row(const Row *best, const Row *row)
{
    if (best == NULL || row == NULL) {
        return best == NULL ? row : best;
    }
    if (row_is_comparable(best)) {
        return row_is_comparable(row) && row->seconds.value < best->seconds.value ? row : best;
    }
    return row_is_comparable(row) || row_is_wrong(best) ? row : best;
}

Judgement judge(const Cell *cell, const Row *chosen, const Row *rival, double tolerance)
{
    Judgement judgement = {cell, chosen, rival, VERDICT_UNMEASURED, 0, NULL};
    if (row_is_wrong(chosen)) {
        judgement.verdict = VERDICT_WRONG_DATA;
    } else if (row_is_comparable(chosen) && row_is_wrong(rival)) {
        judgement.verdict = VERDICT_CONFIRMED;
    } else if (row_is_comparable(chosen) && row_is_comparable(rival)) {
        static const Verdict by_order[] = {VERDICT_CONFIRMED, VERDICT_TIE, VERDICT_CONTRADICTED};
        judgement.verdict =
            by_order[1 + estimates_differ(chosen->seconds, rival->seconds, tolerance)];
        judgement.ratio = chosen->seconds.value / rival->seconds.value;
    }
    return judgement;
}

bool verdict_is_loss(Verdict verdict)
{
    return verdict <= VERDICT_CONTRADICTED;
}

bool verdict_is_decided(Verdict verdict)
{
    return verdict_is_loss(verdict) || verdict == VERDICT_TIE || verdict == VERDICT_CONFIRMED;
}
