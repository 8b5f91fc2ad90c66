/* What verify and run both do: plan the cases, ready the device, and verify. */
#ifndef DSBENCH_TIME_COMMANDS_JOB_H
#define DSBENCH_TIME_COMMANDS_JOB_H

#include "base/options/arguments.h"
#include "base/progress.h"
#include "time/commands/hardware.h"
#include "time/measure/meter.h"
#include "time/plan/plan.h"

#define CASE_OPTIONS                                                                               \
    OPTION_BITS, OPTION_ALIGN, OPTION_DIRECTION, OPTION_PATTERN, OPTION_OFFSET, OPTION_SEQUENCE,   \
        OPTION_SEQUENCES, OPTION_INSTRUCTIONS, OPTION_RIVALS, OPTION_STRIDE, OPTION_ADDRESSES,     \
        OPTION_VARY, OPTION_BANKS, OPTION_LANE_COUNTS, OPTION_WAVES, OPTION_LATENCY, OPTION_WAVE,  \
        OPTION_MODE, OPTION_DEVICE, RUNTIME_OPTIONS, OPTION_DRY_RUN

/* Its parts point at one another, so it must not move. */
typedef struct {
    Selection selection;
    BankFile banks;
    Plan plan;
    Hardware hardware;
    Meter meter;
    Trials trials;
    Progress progress;
} Job;

/* Launches nothing. With --dry-run or --predict it needs no device. A method with no progress
 * handler gets the job's own. */
bool job_plan(const Arguments *arguments, Method method, Job *job, Error *error);

/* The planned cases, from the cost model alone. */
Table *job_predict(const Job *job);

/* For --dry-run. */
void job_print_cases(const Job *job);

/* Says which cases moved wrong data. */
bool job_verify(Job *job, Error *error);

/* Closes the meter. The first error is the one reported, and after that, wrong data. */
bool job_finish(Job *job, bool succeeded, Error *error);

/* selection.c: the options of verify and run that choose cases. */

/* Reads the files that they name too. Needs no device, so bad usage is reported first. */
bool selection_read(const Arguments *arguments, Selection *selection, Error *error);

/* `machine` may be NULL, to look only for the mistakes that would be ones on any device. */
bool selection_plan(const Arguments *arguments, Selection *selection, const Machine *machine,
                    Plan *plan, Error *error);

/* advice.c: what a run found, what to doubt, and what to do about it. */

/* `peak_was_explained` if the table has already said WGP_PEAK_REMARK. */
void advise_on_run(const Meter *meter, const Trials *trials, const Table *table,
                   bool peak_was_explained);

#endif
