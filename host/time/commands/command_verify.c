#include "base/options/command.h"
#include "base/text.h"
#include "time/commands/job.h"

static bool execute(const Arguments *arguments, Error *error)
{
    Job job = {0};
    if (!job_plan(arguments, (Method){0}, &job, error)) {
        return false;
    }
    if (arguments_has(arguments, OPTION_DRY_RUN)) {
        job_print_cases(&job);
        return true;
    }
    const bool verified = meter_load(&job.meter, &job.trials, error) && job_verify(&job, error);
    if (verified) {
        const size_t count = job.trials.count;
        printf("%zu of %zu case%s moved the right bytes on %s%s.\n",
               count - trials_with_faults(&job.trials), count, text_plural(count),
               text_one_line(arguments->arena, job.meter.device.target_id),
               job.hardware.runtime.simulated ? " (simulated)" : "");
    }
    return job_finish(&job, verified, error);
}

const Command command_verify = {"verify",
                                "",
                                "Check with tiny launches that every case moves the right bytes",
                                ACCEPTS(CASE_OPTIONS),
                                EXAMPLES("dsbench verify --bits 32,64,96,128",
                                         "dsbench verify --simulate gfx900 --offset 0-15"),
                                .run = execute};
