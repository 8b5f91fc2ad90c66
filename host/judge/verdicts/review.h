/* All the findings on one rank table, llc or patch. */
#ifndef DSBENCH_JUDGE_VERDICTS_REVIEW_H
#define DSBENCH_JUDGE_VERDICTS_REVIEW_H

#include "judge/llvm/llc.h"
#include "judge/verdicts/finding.h"

typedef struct {
    Findings findings;       /* settled */
    const Results *results;  /* that they rest on */
    const char *ranks_title; /* whose ranks were judged; or else: */
    const Llc *llc;
    const Llc *baseline; /* NULL unless the findings are on a patch */
    bool has_test_files; /* --emit-tests writes one for each loss */
} Review;

#endif
