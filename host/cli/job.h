/* What verify and run both do: plan the cases, ready the device, and verify. */
#ifndef DSBENCH_CLI_JOB_H
#define DSBENCH_CLI_JOB_H

#include "cli/hardware.h"
#include "cli/progress.h"

#define CASE_OPTIONS                                                                               \
    OPTION_BITS, OPTION_ALIGN, OPTION_DIRECTION, OPTION_OFFSET, OPTION_SEQUENCE, OPTION_SEQUENCES, \
        OPTION_RIVALS, OPTION_STRIDE, OPTION_ADDRESSES, OPTION_WAVES, OPTION_LATENCY, OPTION_WAVE, \
        OPTION_MODE, OPTION_DEVICE, RUNTIME_OPTIONS, OPTION_DRY_RUN

/* Its parts point at one another, so it must not move. */
typedef struct {
    Plan plan;
    Hardware hardware;
    Rig rig;
    Progress progress;
    Method method;
} Job;

/* Launches nothing. With --dry-run it needs no device. */
bool job_plan(const Arguments *arguments, Job *job, Error *error);

/* For --dry-run. */
void job_print_cases(const Job *job);

/* The rig must be open. Says which cases moved wrong data. */
bool job_verify(Job *job, Error *error);

/* Closes the rig. `sound` is how the work went; the first error is the one reported, and after
 * that, wrong data. */
bool job_finish(Job *job, bool sound, Error *error);

#endif
