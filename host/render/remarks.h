/* What a page of verdicts says besides its grid: the findings, how far each reaches, and what is
 * left to measure. */
#ifndef DSBENCH_RENDER_REMARKS_H
#define DSBENCH_RENDER_REMARKS_H

#include "analysis/timings.h"
#include "page/page.h"

typedef struct {
    size_t counts[VERDICT_COUNT];
    size_t holds[HOLDS_COUNT]; /* of the findings */
    bool has_addresses[ADDRESSES_LISTED + 1];
    Points findings;
    Strings reasons;  /* why some cells were not judged */
    Strings commands; /* that would measure what is missing */
    Map said;
    Map quoted; /* the judgements that a finding cites as its other pattern */
} Remarks;

/* Counts the verdict, and notes its reason or its command once. `emitted` may be NULL. */
void remarks_add(Arena *arena, Remarks *remarks, const Judgement *judgement,
                 const Sequence *emitted);

/* Lists a finding, with its scope and `advice`, which may be empty, below it. If its twin in the
 * other pattern is listed already, that gains the lines which it lacks. */
void remarks_add_finding(Arena *arena, Remarks *remarks, const char *sentence, const char *advice,
                         const Judgement *judgement, const Scope *scope);

/* The findings after `lead_in`, what the patterns mean, and why some cells were not judged. */
void remarks_write_findings(Page *page, const Remarks *remarks, const char *lead_in);
void remarks_write_gaps(Page *page, const Remarks *remarks);

/* A finding in the other pattern, in an array and on other chips: a sentence for each. */
Strings scope_sentences(Arena *arena, const Judgement *judgement, const Scope *scope);

/* "dense: tie", for a grid's column; empty with no rows of the other pattern. */
const char *words_other_pattern(Arena *arena, const Judgement *judgement, const Scope *scope,
                                const char *(*name)(Verdict));

#define SCOPE_COLUMNS                                                                              \
    "pattern_name", "holds", "other_pattern_verdict", "other_pattern_ratio",                       \
        "predicted_chosen_ways", "predicted_rival_ways", "wins_on"
void add_scope_fields(Arena *arena, Grid *grid, const Judgement *judgement, const Scope *scope);

#endif
