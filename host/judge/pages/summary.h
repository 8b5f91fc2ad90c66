/* The summary that ends a page of findings or choices, and is all that --brief prints: losses
 * grouped by what a maintainer would change, worst first, on one screen. */
#ifndef DSBENCH_JUDGE_PAGES_SUMMARY_H
#define DSBENCH_JUDGE_PAGES_SUMMARY_H

#include "base/map.h"
#include "base/page/screen.h"

typedef struct {
    const char *cause; /* the same words for losses that one change would end */
    const char *target;
    uint32_t bits;
    uint32_t align;
    const char *evidence;
    bool flagged;          /* one of its rows is */
    const char *exception; /* where it does not hold, or NULL */
    const char *test;      /* the file of its reproducer, if one is written */
    const char *command;   /* the command that times it, or NULL */
} SummaryLoss;

typedef struct {
    uint32_t bits;
    uint32_t alignments; /* each is a power of two, and so a bit of its own */
} WidthAffected;

typedef struct {
    SummaryLoss worst;
    size_t count;
    size_t flagged;
    Strings targets;
    GROUPS(WidthAffected) widths;
    const char *exception; /* the first */
} SummaryCause;

typedef struct {
    const char *headline;
    GROUPS(SummaryCause) causes;
    const char *remainder; /* what else was found, and where to see it */
    Strings notes;         /* on reading it, which a page with two summaries gives once */
    Strings gaps;          /* why some things were not judged */
    const char *caveats;   /* may be NULL */
} Summary;

/* The worst loss must come first. */
void summary_add(Arena *arena, Summary *summary, SummaryLoss loss);

/* If the causes are too many for a screen, they say less, the least of them first. */
void summary_write(Page *page, const Summary *summary);

#endif
