/* Gathers probes by target and mode, and asks an llc and its baseline about them. */
#ifndef DSBENCH_JUDGE_VERDICTS_SURVEY_H
#define DSBENCH_JUDGE_VERDICTS_SURVEY_H

#include "base/map.h"
#include "base/progress.h"
#include "judge/llvm/llc.h"
#include "results/rows/results.h"

enum { BUILD_NOW, BUILD_BEFORE, BUILD_COUNT };

/* The probes of one target and mode, which llc compiles together. */
typedef struct {
    const char *target;
    bool cu_mode;
    Probes probes;
    Map places;                   /* of those probes, by name */
    Choices choices[BUILD_COUNT]; /* as llc_ask gives them */
} Batch;

/* What to ask an llc and its baseline, and then their answers. */
typedef struct {
    Llc *builds[BUILD_COUNT]; /* without a baseline, the second is NULL */
    GROUPS(Batch) batches;
} Survey;

/* The batch that compiles for the table's target and mode. */
Batch *survey_batch(Arena *arena, Survey *survey, const Table *table);

void survey_add(Arena *arena, Survey *survey, const Table *table, Probes probes);

/* `progress` may be NULL. */
void survey_ask(Arena *arena, Survey *survey, Progress *progress);

/* What one build's selector made of a probe that was added. */
const Choice *batch_choice(const Batch *batch, size_t build, Probe probe, Selector selector);

#endif
