/* Options become a selection, a plan for the device, and then the meter's trials, each with what
 * the bank model expects of it. */
#include "cli/job.h"

#include "base/text.h"
#include "words/words.h"

static bool open_hardware(const Arguments *arguments, Job *job, Error *error)
{
    Hardware *hardware = &job->hardware;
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
    if (!hardware_assume_typical(arguments, hardware, error)) {
        return false;
    }
    note("no usable GPU here, so this plans for a %s; --simulate names another",
         hardware->device.processor);
    return true;
}

static void set_expectations(Job *job, const BankFile *banks)
{
    const Meter *meter = &job->meter;
    Map layouts = {0};
    LIST_EACH (trial, &job->trials) {
        const Sequence *sequence = trial->item.sequence;
        const Layout **known = MAP_ITEM(meter->arena, &layouts, sequence->text, const Layout *);
        if (*known == NULL) {
            *known = bank_layouts(meter->arena, banks, &meter->machine, sequence);
        }
        trial->expectation = expectation_of(*known, &trial->item, meter->machine.wave_size);
        /* Other runs are about alignment, waves or latency, of which the model says nothing. */
        if (!selection_gives_addresses(&job->selection)) {
            trial->expectation.prediction = row_blank().prediction;
        }
    }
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
    BankFile banks;
    if (!selection_read(arguments, &job->selection, error) ||
        !bank_file_load(arena, arguments_text(arguments, OPTION_BANKS, NULL), &banks, error) ||
        !open_hardware(arguments, job, error) ||
        !selection_plan(arguments, &job->selection, &hardware->machine, &job->plan, error)) {
        return false;
    }
    job->meter =
        meter_open(arena, &hardware->runtime, &hardware->device, &hardware->machine, method);
    if (!meter_plan(&job->meter, &job->plan.cases, &job->trials, error)) {
        return false;
    }
    set_expectations(job, &banks);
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
