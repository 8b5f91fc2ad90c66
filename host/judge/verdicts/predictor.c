#include "judge/verdicts/predictor.h"

#include "base/text.h"
#include "results/rows/predicted.h"

Predictor *predictor_make(Arena *arena)
{
    Predictor *predictor = NEW_COPY(arena, Predictor, {arena, .catalog = catalog_builtin(arena)});
    Error error;
    if (!bank_file_load(arena, NULL, &predictor->banks, &error)) {
        note("%s", error.message);
        abort(); /* the files are compiled in, so no user meets this */
    }
    return predictor;
}

const Row *predictor_row(Predictor *predictor, const Table *table, Axes axes,
                         const Sequence *sequence)
{
    SCRATCH_ARENA(scratch);
    axes.bits = sequence->bytes * 8;
    const char *key = arena_printf(&scratch, "%s %u %u %s %s", table->target, table->wave_size,
                                   table->mode, axes_key(&scratch, &axes, 0), sequence->text);
    Row *row = MAP_ITEM(predictor->arena, &predictor->rows, key, Row);
    if (row->sequence == NULL) {
        *row = row_blank();
        row->label = sequence->label;
        row->sequence = sequence;
        row->axes = axes;
        row->status = STATUS_UNPRICED;
        Machine machine;
        if (table_machine(table, &machine)) {
            *row = predicted_row(&predictor->banks, &machine, row);
        }
    }
    return row;
}

const Sequences *predictor_rivals(Predictor *predictor, Probe probe)
{
    SCRATCH_ARENA(scratch);
    Sequences *rivals =
        MAP_ITEM(predictor->arena, &predictor->rivals, probe_name(&scratch, probe), Sequences);
    if (rivals->count == 0) {
        *rivals = rivals_of(predictor->arena, &predictor->catalog, probe);
    }
    return rivals;
}
