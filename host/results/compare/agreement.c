#include "results/compare/agreement.h"

#include "base/text.h"
#include "results/rows/predicted.h"

#include <math.h>

static int worst_first(const void *left_item, const void *right_item)
{
    const ModelMiss *left = left_item;
    const ModelMiss *right = right_item;
    return FIRST_ORDER(ORDER(fabs(log(right->ratio)), fabs(log(left->ratio))),
                       axes_compare(&left->row->axes, &right->row->axes));
}

/* With few waves the loop's own wait and branch count too, and the model leaves those out. */
static bool has_comparable_cycles(const Row *row)
{
    return row_is_comparable(row) && row->cycles != 0 &&
           !text_equal(row->clock_source, CLOCK_NOMINAL) && !row_has_flag(row, FLAG_FEW_WAVES);
}

ModelAgreement model_agreement(Arena *arena, const Table *table)
{
    ModelAgreement agreement = {0};
    Machine machine;
    BankFile banks;
    if (table->source == SOURCE_PUBLISHED || table->source == SOURCE_PREDICTED ||
        !table_machine(table, &machine) || !bank_file_load(arena, NULL, &banks, &(Error){0})) {
        return agreement;
    }
    LIST_EACH (item, &table->rows) {
        const Row *row = *item;
        /* The run's own prediction comes first, since it may rest on a user's bank file. */
        RowPrediction prediction = row->prediction;
        if (prediction.lds_cycles == 0 && has_comparable_cycles(row)) {
            prediction = predicted_row(&banks, &machine, row).prediction;
        }
        if (prediction.lds_cycles == 0 || !has_comparable_cycles(row)) {
            agreement.unjudged++;
            continue;
        }
        const double ratio = row->cycles / prediction.lds_cycles;
        if (fabs(1 / ratio - 1) <= MODEL_TOLERANCE) {
            agreement.agreeing++;
        } else {
            LIST_PUSH(arena, &agreement.misses, (ModelMiss){row, prediction, ratio});
        }
    }
    LIST_SORT(&agreement.misses, worst_first);
    return agreement;
}
