#include "base/text.h"
#include "cli/commands.h"
#include "cli/job.h"

static bool execute(const Arguments *arguments, Error *error)
{
    Job job = {0};
    if (!job_plan(arguments, &job, error)) {
        return false;
    }
    if (arguments_has(arguments, OPTION_DRY_RUN)) {
        job_print_cases(&job);
        return true;
    }
    Rig *rig = &job.rig;
    const bool sound =
        rig_open(rig, &job.hardware.runtime, &job.plan, error) && job_verify(&job, error);
    if (sound) {
        const size_t count = rig->trials.count;
        printf("%zu of %zu case%s moved the right bytes on %s%s.\n", count - rig_wrong_count(rig),
               count, text_plural(count), text_one_line(arguments->arena, rig->device.target_id),
               job.hardware.runtime.simulated ? " (simulated)" : "");
    }
    return job_finish(&job, sound, error);
}

const Command command_verify = {"verify",
                                "",
                                "Check with tiny launches that every case moves the right bytes",
                                ACCEPTS(CASE_OPTIONS),
                                EXAMPLES("dsbench verify --bits 32,64,96,128",
                                         "dsbench verify --simulate gfx900 --offset 0-15"),
                                .run = execute};
