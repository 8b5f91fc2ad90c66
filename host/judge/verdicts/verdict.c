/* First, which rows and cells say anything of LLVM's choices. Then the verdict on two rows of
 * one cell. */
#include "judge/verdicts/verdict.h"

#include "base/text.h"

const char *const verdict_names[VERDICT_COUNT] = {"wrong-data", "contradicted",  "failed",
                                                  "fallback",   "unmeasured",    "tie",
                                                  "confirmed",  "not-applicable"};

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

static int axes_against_cell(const void *axes, const void *cell)
{
    return axes_compare(axes, ((const Cell *)cell)->axes);
}

const Cell *table_find_cell(const Table *table, const Axes *axes)
{
    return bsearch(axes, table->cells.items, table->cells.count, sizeof(Cell), axes_against_cell);
}

bool cell_is_predicted(const Cell *cell)
{
    return cell->table->source == SOURCE_PREDICTED;
}

size_t results_count_predicted(const Results *results)
{
    size_t count = 0;
    LIST_EACH (table, results) {
        count += (*table)->source == SOURCE_PREDICTED;
    }
    return count;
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

bool table_has_misaligned_bug(const Table *table)
{
    Target target;
    return target_find(table->target, &target) && target.family->misaligned_bug &&
           table->mode != MODE_CU;
}

static bool is_unpriced(const Row *row)
{
    return row != NULL && row->status == STATUS_UNPRICED;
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
    } else if (is_unpriced(chosen) || is_unpriced(rival)) {
        judgement.reason = "the cost model has no figure";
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
