#include "cli/job.h"

#include "base/text.h"
#include "cli/selection.h"
#include "render/words.h"

bool job_plan(const Arguments *arguments, Method method, Job *job, Error *error)
{
    job->progress = progress_start();
    if (method.progress == NULL) {
        method.progress = progress_update;
        method.progress_context = &job->progress;
    }
    if (!selection_plan(arguments, &job->plan, error)) {
        return false;
    }
    Hardware *hardware = &job->hardware;
    if (!hardware_open(arguments, hardware, error)) {
        if (!arguments_has(arguments, OPTION_DRY_RUN) || error->status != EXIT_UNUSABLE ||
            hardware->runtime.simulated || !hardware_assume_typical(arguments, hardware, error)) {
            return false;
        }
        note("no usable GPU here, so this plans for a %s; --simulate names another",
             hardware->device.processor);
    }
    job->meter = meter_open(arguments->arena, &hardware->runtime, &hardware->device,
                            &hardware->machine, method);
    return meter_plan(&job->meter, &job->plan.cases, &job->trials, error);
}

static const char *describe_case(const Job *job, const Trial *trial, int label_width)
{
    Arena *arena = job->meter.arena;
    const Row row = case_row(&trial->item);
    /* The plan leaves the waves at 0 unless they were asked for. */
    const Table table = {.waves = job->plan.cases.items[0].axes.waves == 0 ? row.axes.waves : 0};
    return arena_printf(arena, "%-*s %s", label_width, row.label,
                        words_case(arena, &table, &row, label_width > 0 ? 2 : 0));
}

void job_print_cases(const Job *job)
{
    LIST_EACH (trial, &job->trials) {
        puts(describe_case(job, trial, COMMIT_LABEL_WIDTH));
    }
    const Machine *machine = &job->meter.machine;
    printf("\n%zu case%s on %s, wave%u, %s mode.\n", job->trials.count,
           text_plural(job->trials.count), machine->target.name, machine->wave_size,
           mode_unit_name(machine->mode));
}

bool job_verify(Job *job, Error *error)
{
    const bool verified = meter_verify(&job->meter, &job->trials, error);
    progress_clear(&job->progress);
    LIST_EACH (trial, &job->trials) {
        if (trial->fault != NULL) {
            note("wrong-data: %s: %s", describe_case(job, trial, 0), trial->fault);
        }
    }
    return verified;
}

bool job_finish(Job *job, bool succeeded, Error *error)
{
    Error later;
    if (!meter_close(&job->meter, succeeded ? error : &later) || !succeeded) {
        return false;
    }
    const size_t wrong = trials_with_faults(&job->trials);
    const Machine *machine = &job->meter.machine;
    return wrong == 0 || FAIL(error, EXIT_FINDING, "%zu of %zu cases moved wrong data%s", wrong,
                              job->trials.count,
                              machine->target.family->misaligned_bug && machine->mode == MODE_WGP
                                  ? "; gfx101x is known for that in WGP mode, so try --mode cu"
                                  : "");
}
