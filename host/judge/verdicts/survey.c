#include "judge/verdicts/survey.h"

#include "base/text.h"

Batch *survey_batch(Arena *arena, Survey *survey, const Table *table)
{
    const bool cu_mode = table->mode == MODE_CU && target_generation(table->target) >= 10;
    return GROUP_FOR(arena, &survey->batches, arena_printf(arena, "%s %d", table->target, cu_mode),
                     {.target = table->target, .cu_mode = cu_mode});
}

void survey_add(Arena *arena, Survey *survey, const Table *table, Probes probes)
{
    LIST_EACH (probe, &probes) {
        Batch *batch = survey_batch(arena, survey, table);
        const char *name = probe_name(arena, *probe);
        if (map_find(&batch->places, name) == NULL) {
            *MAP_ITEM(arena, &batch->places, name, size_t) = batch->probes.count;
            LIST_PUSH(arena, &batch->probes, *probe);
        }
    }
}

void survey_ask(Arena *arena, Survey *survey, Progress *progress)
{
    for (size_t build = 0; build < BUILD_COUNT && survey->builds[build] != NULL; build++) {
        Llc *llc = survey->builds[build];
        for (size_t index = 0; index < survey->batches.count; index++) {
            Batch *batch = survey->batches.items[index];
            if (progress != NULL) {
                progress_update(progress, llc->path, (double)index / (double)survey->batches.count);
            }
            batch->choices[build] =
                llc_ask(arena, llc, batch->target, batch->cu_mode, &batch->probes);
        }
    }
    if (progress != NULL) {
        progress_clear(progress);
    }
}

const Choice *batch_choice(const Batch *batch, size_t build, Probe probe, Selector selector)
{
    SCRATCH_ARENA(scratch);
    const size_t *place = map_find(&batch->places, probe_name(&scratch, probe));
    return batch->choices[build].items[*place * SELECTOR_COUNT + selector];
}
