/* `run`: verify, measure, save, print and advise. Samples are precious, so whatever ends the run
 * (a failure, a hang, Ctrl-C or a kill) finds them saved: at checkpoints between launches, and once
 * more on the way out. */
#include "base/clock.h"
#include "base/interrupt.h"
#include "base/options/command.h"
#include "base/output.h"
#include "base/text.h"
#include "results/files/files.h"
#include "results/pages/results_pages.h"
#include "time/commands/job.h"
#include "time/measure/meter.h"

#include <math.h>
#include <unistd.h>

/* Half of what a kill may lose, which leaves time for the write itself. */
#define CHECKPOINT_SECONDS 5.0

/* For --dry-run on a device that states no clock. */
#define TYPICAL_MHZ 2000

typedef struct {
    const Arguments *arguments;
    Page page;
    Job job;
    const char *path;     /* of the results; NULL until a file has been named after the run */
    Table start;          /* the results without their rows */
    double checkpoint_at; /* by the host's clock */
    double checkpoint_device_at; /* and by the device's, which on the simulator runs ahead */
    bool checkpoint_failed;
} Run;

/* results/ is where a checkout keeps runs. */
static const char *default_directory(void)
{
    return access("results/.", W_OK) == 0 ? "results/" : "";
}

static bool saves_to_stdout(const Run *run)
{
    return run->path != NULL && output_is_standard(run->path);
}

/* Finds out before the run whether its results could be saved. */
static bool check_path(const Run *run, Error *error)
{
    const char *usual =
        arena_printf(run->arguments->arena, "%sdsbench-results.csv", default_directory());
    return saves_to_stdout(run) || output_check(run->path != NULL ? run->path : usual, error);
}

static bool save(Run *run, Table *table, Error *error)
{
    SCRATCH_ARENA(scratch);
    Draft draft;
    results_write(draft_open(&draft), &(Results){&table, 1}, false);
    const Bytes csv = draft_close(&scratch, &draft);
    const char *stem = arena_printf(&scratch, "%s%s-%s-%s", default_directory(), table->target,
                                    source_names[table->source], table->name);
    const char *path = run->path;
    const bool saved = path != NULL
                           ? output_replace(path, csv, error)
                           : output_create(run->arguments->arena, stem, "csv", csv, &path, error);
    run->path = saved ? path : run->path;
    return saved;
}

static void schedule_checkpoint(Run *run)
{
    run->checkpoint_at = clock_seconds() + CHECKPOINT_SECONDS;
    run->checkpoint_device_at = run->job.meter.launcher.device_seconds + CHECKPOINT_SECONDS;
}

static void save_checkpoint(Run *run)
{
    SCRATCH_ARENA(scratch);
    Error error;
    Table *table = tabulate_trials(&scratch, &run->start, &run->job.meter, &run->job.trials, true);
    if (table->rows.count > 0 && !save(run, table, &error) && !run->checkpoint_failed) {
        run->checkpoint_failed = true;
        progress_clear(&run->job.progress);
        note("warning: no checkpoint: %s", error.message);
    }
}

static void between_launches(void *context, const char *stage, double done)
{
    Run *run = context;
    progress_update(&run->job.progress, stage, done);
    if (clock_seconds() >= run->checkpoint_at ||
        run->job.meter.launcher.device_seconds >= run->checkpoint_device_at) {
        /* A pipe or a device can take the results only once. */
        if (run->path == NULL || output_is_replaceable(run->path)) {
            save_checkpoint(run);
        }
        schedule_checkpoint(run);
    }
}

static void print_table(Run *run, Table *table)
{
    if (saves_to_stdout(run) && !page_is_data(&run->page)) {
        run->page.format = FORMAT_CSV;
    }
    render_results(&run->page, &(Results){&table, 1}, arguments_has(run->arguments, OPTION_CYCLES));
    fflush(stdout);
}

/* A prediction can be had again at once, so it is saved only if -o asks. */
static bool predict(Run *run, Error *error)
{
    Table *table = job_predict(&run->job);
    const bool saved = run->path == NULL || saves_to_stdout(run) || save(run, table, error);
    print_table(run, table);
    const char *unpriced = unpriced_words(run->arguments->arena, table);
    if (page_is_data(&run->page) && *unpriced != '\0') {
        note("%s", unpriced);
    }
    return saved;
}

/* The file comes first, so that a closed pipe cannot cost the results, and the table is printed
 * whatever became of the file. */
static bool deliver(Run *run, Table *table, bool unfinished, Error *error)
{
    const bool to_stdout = saves_to_stdout(run);
    const bool saved = to_stdout || save(run, table, error);
    if (saved && !to_stdout) {
        note("saved %zu %s row%s in %s", table->rows.count, source_names[table->source],
             text_plural(table->rows.count), run->path);
    }
    print_table(run, table);
    /* A finished run with no usable time gets no advice: its error gives the one cause. */
    if (unfinished || meter_check_times(&run->job.meter, &run->job.trials, &(Error){0})) {
        const bool shows_peak =
            run->page.format == FORMAT_MARKDOWN ||
            (arguments_has(run->arguments, OPTION_CYCLES) && !page_is_data(&run->page));
        advise_on_run(&run->job.meter, &run->job.trials, table, shows_peak);
    }
    return saved;
}

/* After a failure, which is the error to report; a failure to save is said beside it. */
static void deliver_unfinished(void *context)
{
    Run *run = context;
    Error unsaved;
    progress_clear(&run->job.progress);
    Table *table = tabulate_trials(run->arguments->arena, &run->start, &run->job.meter,
                                   &run->job.trials, true);
    if (table->rows.count > 0 && !deliver(run, table, true, &unsaved)) {
        note("%s", unsaved.message);
    }
}

static bool measure(Run *run, Error *error)
{
    Job *job = &run->job;
    Meter *meter = &job->meter;
    const Runtime *runtime = &job->hardware.runtime;
    if (!meter_load(meter, &job->trials, error) ||
        !tabulate_start(meter, time(NULL), &run->start, error)) {
        return false;
    }
    run->start.suite = job->selection.classes.count > 0 ? SUITE_INSTRUCTIONS : "";
    const double started_outside = clock_seconds() - runtime->seconds_inside;
    interrupt_hold(); /* from here on there is something to save */
    schedule_checkpoint(run);
    if (!job_verify(job, error) || !rounds_measure(meter, &job->trials, error)) {
        deliver_unfinished(run);
        return false;
    }
    progress_clear(&job->progress);
    Table *table = tabulate_trials(meter->arena, &run->start, meter, &job->trials, false);
    const bool delivered = deliver(run, table, false, error);
    note("%.2f s of %sdevice time, %.3f s of host work", meter->launcher.device_seconds,
         runtime->simulated ? "simulated " : "",
         clock_seconds() - runtime->seconds_inside - started_outside);
    return delivered && meter_check_times(meter, &job->trials, error);
}

static void print_plan(const Job *job)
{
    const double mhz =
        job->meter.device.nominal_mhz > 0 ? job->meter.device.nominal_mhz : TYPICAL_MHZ;
    const double budget = job->meter.method.budget_seconds;
    const double expected = rounds_expected_seconds(job->trials.count, mhz * 1e6);
    job_print_cases(job);
    printf("Expected duration: %.1f s of device time on a quiet device, and up to about %g s on a "
           "noisy one.\n",
           fmin(expected, budget), budget);
}

static bool execute(const Arguments *arguments, Error *error)
{
    Run run = {arguments, .path = arguments_text(arguments, OPTION_RESULTS_FILE, NULL)};
    Method method = {.progress = between_launches,
                     .progress_context = &run,
                     .rescue = {deliver_unfinished, &run}};
    if (!arguments_page(arguments, OPTION_TABLE_FORMAT, &run.page, error) ||
        !method_read_options(arguments, &method, error) ||
        !job_plan(arguments, method, &run.job, error)) {
        return false;
    }
    if (arguments_has(arguments, OPTION_DRY_RUN)) {
        print_plan(&run.job);
        return true;
    }
    if (arguments_has(arguments, OPTION_PREDICT)) {
        return predict(&run, error);
    }
    if (!check_path(&run, error)) {
        return false;
    }
    const bool measured = measure(&run, error);
    return job_finish(&run.job, measured, error);
}

const Command command_run = {
    "run",
    "",
    "Verify, measure, print the table and save the CSV",
    ACCEPTS(OPTION_RESULTS_FILE, OPTION_TABLE_FORMAT, OPTION_CYCLES, OPTION_PREDICT, CASE_OPTIONS,
            OPTION_BUDGET, OPTION_SEED),
    EXAMPLES("dsbench run -o mine.csv", "dsbench run --predict gfx942",
             "dsbench run --simulate gfx1030 -o simulated.csv",
             "dsbench run --sequence 'ds_read_b64; ds_read_b32 offset:8' --rivals",
             "dsbench run --sequence ds_read_b32 --stride 4-256:4",
             "dsbench run --sequence 'ds_read_b64 @ lane*(128+pad)' --vary pad=0-16:8",
             "dsbench run --instructions all"),
    .run = execute};
