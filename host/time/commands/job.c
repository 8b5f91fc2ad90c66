/* Options become a selection, a plan for the device, and then the meter's trials, each with what
 * the models expect of it. */
#include "time/commands/job.h"

#include "base/text.h"
#include "results/rows/predicted.h"
#include "results/words/words.h"

static bool open_hardware(const Arguments *arguments, Job *job, Error *error)
{
    Hardware *hardware = &job->hardware;
    if (arguments_has(arguments, OPTION_PREDICT)) {
        return arguments_exclude(arguments, OPTION_PREDICT, OPTION_SIMULATE, error) &&
               arguments_exclude(arguments, OPTION_PREDICT, OPTION_RUNTIME, error) &&
               arguments_exclude(arguments, OPTION_PREDICT, OPTION_DEVICE, error) &&
               hardware_assume(arguments, arguments_text(arguments, OPTION_PREDICT, NULL), hardware,
                               error);
    }
    if (hardware_open(arguments, hardware, error)) {
        return true;
    }
    if (error->status != EXIT_UNUSABLE) {
        return false;
    }
    if (!arguments_has(arguments, OPTION_DRY_RUN) || hardware->runtime.simulated) {
        /* A mistake in the options is reported before the lack of a device. */
        Error mistake;
        if (!selection_plan(arguments, &job->selection, NULL, &job->plan, &mistake)) {
            *error = mistake;
        }
        return false;
    }
    if (!hardware_assume(arguments, "gfx1030", hardware, error)) {
        return false;
    }
    note("no usable GPU here, so this plans for a %s; --simulate names another",
         hardware->device.processor);
    return true;
}

static Row predict(const Job *job, const Trial *trial)
{
    const Row timed = case_row(&trial->item);
    Row row = predicted_row(&job->banks, &job->meter.machine, &timed);
    /* Other runs are about alignment, waves or latency, and banks would only clutter their rows. */
    if (!selection_gives_addresses(&job->selection)) {
        row.prediction = (RowPrediction){.verdict = "",
                                         .evidence = "",
                                         .lds_cycles = row.prediction.lds_cycles,
                                         .lds_evidence = row.prediction.lds_evidence};
    }
    return row;
}

static void set_expectations(Job *job)
{
    const Machine *machine = &job->meter.machine;
    LIST_EACH (trial, &job->trials) {
        SCRATCH_ARENA(scratch);
        const Layout *layouts = bank_layouts(&scratch, &job->banks, machine, trial->item.sequence);
        trial->most_cycles = case_most_cycles(layouts, &trial->item, machine->wave_size);
        trial->prediction = predict(job, trial).prediction;
    }
}

Table *job_predict(const Job *job)
{
    Arena *arena = job->meter.arena;
    Table *table = NEW_COPY(arena, Table, predicted_table(&job->meter.machine));
    table->suite = job->selection.classes.count > 0 ? SUITE_INSTRUCTIONS : "";
    LIST_EACH (trial, &job->trials) {
        LIST_PUSH(arena, &table->rows, NEW_COPY(arena, Row, predict(job, trial)));
    }
    /* A plan holds no case twice, so there is nothing to refuse. */
    table_finish(arena, table, &(size_t){0}, &(Error){0});
    return table;
}

bool job_plan(const Arguments *arguments, Method method, Job *job, Error *error)
{
    Arena *arena = arguments->arena;
    Hardware *hardware = &job->hardware;
    job->progress = progress_start();
    if (method.progress == NULL) {
        method.progress = progress_update;
        method.progress_context = &job->progress;
    }
    if (!selection_read(arguments, &job->selection, error) ||
        !bank_file_load(arena, arguments_text(arguments, OPTION_BANKS, NULL), &job->banks, error) ||
        !open_hardware(arguments, job, error) ||
        !selection_plan(arguments, &job->selection, &hardware->machine, &job->plan, error)) {
        return false;
    }
    job->meter =
        meter_open(arena, &hardware->runtime, &hardware->device, &hardware->machine, method);
    if (!meter_plan(&job->meter, &job->plan.cases, &job->trials, error)) {
        return false;
    }
    set_expectations(job);
    return true;
}

/* The cases as rows with no result, in the trials' order, to word them as their table will. */
static Table table_of_cases(const Job *job)
{
    Arena *arena = job->meter.arena;
    Table table = table_blank();
    table.source = SOURCE_MEASURED;
    LIST_EACH (trial, &job->trials) {
        LIST_PUSH(arena, &table.rows, NEW_COPY(arena, Row, case_row(&trial->item)));
    }
    size_t repeats = 0;
    Error impossible;
    table_finish(arena, &table, &repeats, &impossible);
    table.waves = job->selection.waves.count > 0 ? 0 : table.waves;
    return table;
}

static const char *describe_case(Arena *arena, const Table *table, const Row *row, int label_width)
{
    return arena_printf(arena, "%-*s %s", label_width, row->label,
                        words_case(arena, table, row, label_width > 0 ? 2 : 0));
}

void job_print_cases(const Job *job)
{
    Arena *arena = job->meter.arena;
    const Table table = table_of_cases(job);
    LIST_EACH (row, &table.rows) {
        puts(describe_case(arena, &table, *row, COMMIT_LABEL_WIDTH));
    }
    const char *pattern = table.patterns_by_row
                              ? ""
                              : arena_printf(arena, ", %s pattern",
                                             row_pattern_name(arena, &table, table.rows.items[0]));
    const Machine *machine = &job->meter.machine;
    printf("\n%zu case%s on %s, wave%u, %s mode%s.\n", job->trials.count,
           text_plural(job->trials.count), machine->target.name, machine->wave_size,
           mode_unit_name(machine->mode), pattern);
}

bool job_verify(Job *job, Error *error)
{
    const bool verified = meter_verify(&job->meter, &job->trials, error);
    progress_clear(&job->progress);
    const Table table = trials_with_faults(&job->trials) > 0 ? table_of_cases(job) : table_blank();
    for (size_t index = 0; index < table.rows.count; index++) {
        const char *fault = job->trials.items[index].fault;
        if (fault != NULL) {
            note("wrong-data: %s: %s",
                 describe_case(job->meter.arena, &table, table.rows.items[index], 0), fault);
        }
    }
    return verified;
}

bool job_finish(Job *job, bool succeeded, Error *error)
{
    if (!meter_close(&job->meter, succeeded, error)) {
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
