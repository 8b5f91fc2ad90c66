#include "cli/job.h"

#include "base/text.h"
#include "cli/selection.h"
#include "render/words.h"

bool job_plan(const Arguments *arguments, Job *job, Error *error)
{
    job->progress = progress_start();
    job->method.progress = progress_update;
    job->method.progress_context = &job->progress;
    if (!selection_plan(arguments, &job->plan, error)) {
        return false;
    }
    Hardware *hardware = &job->hardware;
    if (!hardware_open(arguments, hardware, error)) {
        if (!arguments_has(arguments, OPTION_DRY_RUN) || error->status != EXIT_UNUSABLE ||
            hardware->runtime.simulated || !hardware_imagine(arguments, hardware, error)) {
            return false;
        }
        note("no usable GPU here, so this plans for a %s; --simulate names another",
             hardware->device.processor);
    }
    return rig_plan(arguments->arena, &hardware->device, &hardware->machine, &job->plan, &job->rig,
                    error);
}

static const char *describe_case(const Job *job, const Trial *trial, int label_width)
{
    Arena *arena = job->rig.arena;
    const Row row = case_row(&trial->item);
    /* The plan leaves the waves at 0 unless they were asked for. */
    const Table table = {.waves = job->plan.cases.items[0].axes.waves == 0 ? row.axes.waves : 0};
    return arena_printf(arena, "%-*s %s", label_width, row.label,
                        words_case(arena, &table, &row, label_width > 0 ? 2 : 0));
}

void job_print_cases(const Job *job)
{
    LIST_EACH (trial, &job->rig.trials) {
        puts(describe_case(job, trial, COMMIT_LABEL_WIDTH));
    }
    const Machine *machine = &job->rig.machine;
    printf("\n%zu case%s on %s, wave%u, %s mode.\n", job->rig.trials.count,
           text_plural(job->rig.trials.count), machine->target.name, machine->wave_size,
           mode_unit_name(machine->mode));
}

bool job_verify(Job *job, Error *error)
{
    const bool verified = rounds_verify(&job->rig, &job->method, error);
    progress_clear(&job->progress);
    LIST_EACH (trial, &job->rig.trials) {
        if (trial->fault != NULL) {
            note("wrong-data: %s: %s", describe_case(job, trial, 0), trial->fault);
        }
    }
    return verified;
}

bool job_finish(Job *job, bool sound, Error *error)
{
    Error later;
    if (!rig_close(&job->rig, sound ? error : &later) || !sound) {
        return false;
    }
    const size_t wrong = rig_wrong_count(&job->rig);
    const Machine *machine = &job->rig.machine;
    return wrong == 0 || FAIL(error, EXIT_FINDING, "%zu of %zu cases moved wrong data%s", wrong,
                              job->rig.trials.count,
                              machine->target.family->misaligned_bug && machine->mode == MODE_WGP
                                  ? "; gfx101x is known for that in WGP mode, so try --mode cu"
                                  : "");
}
