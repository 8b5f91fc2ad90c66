#include "base/clock.h"
#include "base/output.h"
#include "base/text.h"
#include "cli/advice.h"
#include "cli/commands.h"
#include "cli/job.h"
#include "measure/summary.h"
#include "render/tables.h"
#include "results/csv_write.h"

#include <math.h>
#include <unistd.h>

/* results/ is where a checkout keeps runs. */
static const char *default_directory(void)
{
    return access("results/.", W_OK) == 0 ? "results/" : "";
}

static bool check_output(Arena *arena, const char *path, Error *error)
{
    if (path == NULL) {
        return output_check(arena_printf(arena, "%sdsbench-results.csv", default_directory()),
                            error);
    }
    return text_equal(path, "-") || output_check(path, error);
}

static bool save(Arena *arena, const char *path, const Results *results, Error *error)
{
    Draft draft;
    results_write_csv(draft_open(&draft), results);
    const Bytes csv = draft_close(arena, &draft);
    const Table *table = results->items[0];
    const char *stem = arena_printf(arena, "%s%s-%s-%s", default_directory(), table->target,
                                    source_names[table->source], table->name);
    if (path != NULL ? !output_replace(path, csv, error)
                     : !output_create(arena, stem, "csv", csv, &path, error)) {
        return false;
    }
    note("saved %zu %s row%s in %s", table->rows.count, source_names[table->source],
         text_plural(table->rows.count), path);
    return true;
}

/* The file comes first, so that a closed pipe cannot cost the results, and the table is printed
 * whatever became of the file. */
static bool deliver(const Arguments *arguments, Page *page, const Job *job, Table *table,
                    Error *error)
{
    const Results results = {&table, 1};
    const char *path = arguments_text(arguments, OPTION_RESULTS_FILE, NULL);
    const bool to_stdout = path != NULL && text_equal(path, "-");
    const bool saved = to_stdout || save(arguments->arena, path, &results, error);
    page->format = to_stdout ? FORMAT_CSV : page->format;
    render_results(page, &results, arguments_has(arguments, OPTION_CYCLES));
    fflush(stdout);
    advise_on_run(&job->rig, table);
    return saved;
}

static bool measure(const Arguments *arguments, Page *page, Job *job, Error *error)
{
    Rig *rig = &job->rig;
    Runtime *runtime = &job->hardware.runtime;
    Table table;
    if (!rig_open(rig, runtime, &job->plan, error) ||
        !summary_start(rig, job->method.seed, time(NULL), &table, error)) {
        return false;
    }
    const double started_outside = clock_seconds() - runtime->seconds_inside;
    Trial control = {0};
    const bool finished =
        job_verify(job, error) && rounds_measure(rig, &job->method, &control, error);
    progress_clear(&job->progress);
    summary_add_rows(rig, &control, !finished, &table);
    if (table.rows.count == 0) {
        return false;
    }
    /* A failure to save is not to be hidden behind the one that ended the run. */
    Error unsaved;
    const bool delivered = deliver(arguments, page, job, &table, finished ? error : &unsaved);
    if (!finished && !delivered) {
        note("%s", unsaved.message);
    }
    note("%.2f s of %sdevice time, %.3f s of host work", rig->launcher.device_seconds,
         runtime->simulated ? "simulated " : "",
         clock_seconds() - runtime->seconds_inside - started_outside);
    return finished && delivered;
}

static bool execute(const Arguments *arguments, Error *error)
{
    Job job = {.method = {.seed = (uint32_t)time(NULL) ^ (uint32_t)getpid() << 16,
                          .budget_seconds = DEFAULT_BUDGET_SECONDS}};
    Page page;
    if (!arguments_page(arguments, OPTION_TABLE_FORMAT, &page, error) ||
        !arguments_number(arguments, OPTION_SEED, &job.method.seed, error) ||
        !arguments_real(arguments, OPTION_BUDGET, &job.method.budget_seconds, error) ||
        !arguments_protect_inputs(arguments, OPTION_RESULTS_FILE, error) ||
        !job_plan(arguments, &job, error)) {
        return false;
    }
    if (arguments_has(arguments, OPTION_DRY_RUN)) {
        const double expected = rounds_expected_seconds(job.rig.trials.count);
        job_print_cases(&job);
        printf("Expected duration: %.1f s of device time on a quiet device, and up to about %.0f s "
               "on a "
               "noisy one.\n",
               expected, fmax(expected, job.method.budget_seconds));
        return true;
    }
    return check_output(arguments->arena, arguments_text(arguments, OPTION_RESULTS_FILE, NULL),
                        error) &&
           job_finish(&job, measure(arguments, &page, &job, error), error);
}

const Command command_run = {
    "run",
    "",
    "Verify, measure, print the table and save the CSV",
    ACCEPTS(OPTION_RESULTS_FILE, OPTION_TABLE_FORMAT, OPTION_CYCLES, CASE_OPTIONS, OPTION_BUDGET,
            OPTION_SEED),
    EXAMPLES("dsbench run -o mine.csv", "dsbench run --simulate gfx1030 -o simulated.csv",
             "dsbench run --sequence 'ds_read_b64; ds_read_b32 offset:8' --rivals",
             "dsbench run --sequence ds_read_b32 --stride 4-256:4"),
    .run = execute};
