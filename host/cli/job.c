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
    return session_plan(arguments->arena, &hardware->device, &hardware->machine, &job->plan,
                        &job->session, error);
}

static const char *describe_case(const Job *job, const Trial *trial, int label_width)
{
    Arena *arena = job->session.arena;
    const Row row = case_row(&trial->item);
    /* The plan leaves the waves at 0 unless they were asked for. */
    const Table table = {.waves = job->plan.cases.items[0].axes.waves == 0 ? row.axes.waves : 0};
    return arena_printf(arena, "%-*s %s", label_width, row.label,
                        words_case(arena, &table, &row, label_width > 0 ? 2 : 0));
}

void job_print_cases(const Job *job)
{
    LIST_EACH (trial, &job->session.trials) {
        puts(describe_case(job, trial, COMMIT_LABEL_WIDTH));
    }
    const Machine *machine = &job->session.machine;
    printf("\n%zu case%s on %s, wave%u, %s mode.\n", job->session.trials.count,
           text_plural(job->session.trials.count), machine->target.name, machine->wave_size,
           mode_unit_name(machine->mode));
}

bool job_verify(Job *job, Error *error)
{
    const bool verified = rounds_verify(&job->session, &job->method, error);
    progress_clear(&job->progress);
    LIST_EACH (trial, &job->session.trials) {
        if (trial->fault != NULL) {
            note("wrong-data: %s: %s", describe_case(job, trial, 0), trial->fault);
        }
    }
    return verified;
}

bool job_finish(Job *job, bool sound, Error *error)
{
    Error later;
    if (!session_close(&job->session, sound ? error : &later) || !sound) {
        return false;
    }
    const size_t wrong = session_wrong_count(&job->session);
    const Machine *machine = &job->session.machine;
    return wrong == 0 || FAIL(error, EXIT_FINDING, "%zu of %zu cases moved wrong data%s", wrong,
                              job->session.trials.count,
                              machine->target.family->misaligned_bug && machine->mode == MODE_WGP
                                  ? "; gfx101x is known for that in WGP mode, so try --mode cu"
                                  : "");
}
