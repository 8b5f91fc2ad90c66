/* The options and files of `ranks`, `audit`, `choices` and `report`. */
#ifndef DSBENCH_JUDGE_COMMANDS_JUDGE_INPUTS_H
#define DSBENCH_JUDGE_COMMANDS_JUDGE_INPUTS_H

#include "judge/pages/exports.h"
#include "judge/verdicts/finding.h"
#include "results/commands/inputs.h"

#define JUDGING_OPTIONS OPTION_TARGET, OPTION_TOLERANCE, OPTION_ALLOW_SIMULATED
#define LLC_OPTIONS OPTION_LLC, OPTION_TRIPLE, OPTION_MATTR, OPTION_TIMEOUT
#define PATCH_OPTIONS OPTION_LLC_OPTION, OPTION_BASELINE, OPTION_BASELINE_OPTION

/* The rows to judge. Their background is what --target leaves out, and the published rows of any
 * target that has no others. `page` is where the verdicts go, or NULL for a file. */
bool inputs_timings(const Arguments *arguments, const Page *page, Timings *timings, Error *error);

/* Refuses simulated rows without --allow-simulated, and says how many rows get no verdict. */
bool inputs_check_judgeable(const Arguments *arguments, const Results *results,
                            bool (*is_covered)(const Row *row), Error *error);

/* --check: fails with EXIT_FINDING on a finding, and with EXIT_BAD_INPUT if no verdict was decided.
 * `noun` is what a finding is called. */
bool inputs_check_verdicts(const Arguments *arguments, Tally tally, const char *noun, Error *error);

/* The table, and what to call it. */
bool inputs_rank_table(const Arguments *arguments, RankTable *ranks, const char **title,
                       Error *error);

bool inputs_llc(const Arguments *arguments, Llc *llc, Error *error);

/* What `audit` and `choices` both take. It must not move, since `baseline` points into it. */
typedef struct {
    Llc llc;
    Llc *baseline; /* NULL without --baseline or --baseline-option */
    Llc old_llc;
    ExportPaths exports;
} LlcInputs;

bool inputs_llcs(const Arguments *arguments, LlcInputs *inputs, Error *error);

#endif
