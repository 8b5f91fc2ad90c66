/* `banks`: for each instruction in turn, lets discovery time its patterns on the device, and then
 * saves and prints the layouts. A failure, a hang or Ctrl-C still delivers those found so far. */
#include "base/interrupt.h"
#include "base/options/command.h"
#include "base/output.h"
#include "base/progress.h"
#include "base/text.h"
#include "base/version.h"
#include "gpu/isa/paste.h"
#include "time/commands/banks_page.h"
#include "time/commands/hardware.h"
#include "time/measure/meter.h"

#include <time.h>

/* Far less than a row of results takes: just enough to leave out a sample that holds a pause. The
 * search measures the noise for itself, and repeats each pattern as often as that calls for. */
enum { SAMPLES_PER_PATTERN = 4 };
#define SPREAD_PER_PATTERN 0.1

typedef struct {
    const Arguments *arguments;
    const char *path; /* NULL for a new file */
    Page page;
    Sequences sequences;
    Hardware hardware;
    Meter meter;
    Trials loaded; /* one for each sequence, with its code but no addresses */
    Progress progress;
    FoundLayouts found; /* so its count is the index of the sequence being explored */
} BankRun;

static bool read_instruction(Arena *arena, const char *text, Sequences *sequences, Error *error)
{
    const Sequence *given = sequence_from_paste(arena, text, error);
    if (given == NULL) {
        return false;
    }
    if (given->count != 1) {
        return FAIL(error, EXIT_BAD_INPUT, "give one instruction to each --sequence");
    }
    if (given->direction == ACCESS_CROSSLANE || !given->uses_addresses) {
        return FAIL(error, EXIT_BAD_INPUT, "its lanes choose no LDS address, so it has no layout");
    }
    /* Offsets change no layout, and one could misalign every pattern. */
    sequences_add(
        arena, sequences,
        sequence_parse_exact(arena, operation_name(given->instructions->operation), error));
    return true;
}

static bool read_instructions(BankRun *run, Error *error)
{
    static const char *widths[] = {"ds_read_u8",   "ds_read_u16",  "ds_read_b32",  "ds_read_b64",
                                   "ds_read_b96",  "ds_read_b128", "ds_write_b8",  "ds_write_b16",
                                   "ds_write_b32", "ds_write_b64", "ds_write_b96", "ds_write_b128"};
    const Strings texts = arguments_has(run->arguments, OPTION_BANK_INSTRUCTION)
                              ? run->arguments->values[OPTION_BANK_INSTRUCTION]
                              : (Strings){widths, COUNT_OF(widths)};
    LIST_EACH (text, &texts) {
        if (!read_instruction(run->arguments->arena, *text, &run->sequences, error)) {
            return FAIL_WITHIN(error, "--sequence '%.100s'", *text);
        }
    }
    return true;
}

static const char *credit(const BankRun *run)
{
    const Hardware *hardware = &run->hardware;
    const time_t now = time(NULL);
    struct tm utc;
    char date[32];
    strftime(date, sizeof date, "%Y-%m-%d", gmtime_r(&now, &utc));
    return arena_printf(run->arguments->arena,
                        "%s by dsbench " DSBENCH_VERSION " on %s (wave%u; %s mode; seed %u; %s)",
                        hardware->runtime.simulated ? "simulated" : "measured",
                        hardware->device.name, hardware->machine.wave_size,
                        mode_unit_name(hardware->machine.mode), run->meter.method.seed, date);
}

static size_t count_fitting(const FoundLayouts *found)
{
    size_t count = 0;
    LIST_EACH (item, found) {
        count += item->discovery.misfit == NULL;
    }
    return count;
}

static Bytes bank_file_text(const BankRun *run)
{
    Draft draft;
    FILE *out = draft_open(&draft);
    bank_file_write_header(out);
    LIST_EACH (item, &run->found) {
        Layout layout = item->discovery.layout;
        layout.evidence = run->hardware.runtime.simulated ? EVIDENCE_SIMULATED : EVIDENCE_TIMING;
        layout.credit = credit(run);
        if (item->discovery.misfit == NULL) {
            bank_file_write_row(out, run->hardware.machine.target.name, item->mnemonic, &layout);
        }
    }
    return draft_close(run->arguments->arena, &draft);
}

static bool save(BankRun *run, Error *error)
{
    Arena *arena = run->arguments->arena;
    const bool simulated = run->hardware.runtime.simulated;
    const char *stem = arena_printf(arena, "%s-banks%s", run->hardware.machine.target.name,
                                    simulated ? "-simulated" : "");
    if (run->path != NULL
            ? !output_replace(run->path, bank_file_text(run), error)
            : !output_create(arena, stem, "csv", bank_file_text(run), &run->path, error)) {
        return false;
    }
    const size_t count = count_fitting(&run->found);
    note("saved %zu %s layout%s in %s, for 'dsbench conflicts --banks'", count,
         simulated ? "simulated" : "measured", text_plural(count), run->path);
    return true;
}

/* Whatever was found so far. With no layout to save, an earlier file is left as it is. */
static bool deliver(BankRun *run, Error *error)
{
    const bool any_fits = count_fitting(&run->found) > 0;
    progress_clear(&run->progress);
    if (run->path != NULL && output_is_standard(run->path)) {
        fputs(any_fits ? bank_file_text(run).data : "", stdout);
        const Strings remarks = found_layouts_remarks(run->arguments->arena, &run->found);
        LIST_EACH (remark, &remarks) {
            note("%s", *remark);
        }
        return true;
    }
    const bool saved = !any_fits || save(run, error);
    if (run->found.count > 0) {
        render_found_layouts(&run->page, &run->found, &run->hardware.machine,
                             run->hardware.runtime.simulated);
    }
    return saved;
}

static void deliver_unfinished(void *context)
{
    Error unsaved;
    if (!deliver(context, &unsaved)) {
        note("%s", unsaved.message);
    }
    fflush(stdout);
}

/* The meter's stages start again with each pattern, so progress goes by instructions. */
static void show_progress(void *context, const char *stage, double done)
{
    (void)stage;
    (void)done;
    BankRun *run = context;
    progress_update(&run->progress, "finding banks",
                    (double)run->found.count / (double)run->sequences.count);
}

/* Loads the code of all the sequences at once, so that the compiler runs no more than once. */
static bool load(BankRun *run, Error *error)
{
    Cases cases = {0};
    LIST_EACH (sequence, &run->sequences) {
        LIST_PUSH(run->arguments->arena, &cases, (Case){.sequence = *sequence, .axes.pattern = ""});
    }
    return meter_plan(&run->meter, &cases, &run->loaded, error) &&
           meter_load(&run->meter, &run->loaded, error);
}

/* A trial of the sequence being explored, on these addresses. */
static bool plan_pattern(const BankRun *run, const LaneAddresses *addresses, Trial *trial,
                         Error *error)
{
    const Meter *meter = &run->meter;
    *trial = run->loaded.items[run->found.count];
    trial->item.pattern =
        pattern_make(meter->arena, "probe", addresses->lanes, meter->machine.wave_size,
                     lanes_below(meter->machine.wave_size));
    return shape_fit(&meter->device, &meter->machine, &trial->item, &trial->launch.shape, error);
}

/* Discovery's oracle. */
static bool time_pattern(void *context, const LaneAddresses *addresses, double *time, Error *error)
{
    BankRun *run = context;
    Meter *meter = &run->meter;
    Trial trial;
    const Trials trials = {&trial, 1};
    if (!plan_pattern(run, addresses, &trial, error) || !rounds_measure(meter, &trials, error)) {
        return false;
    }
    *time = meter_cost(meter, &trial).cycles.value;
    if (meter_budget_is_spent(meter)) {
        return FAIL(
            error, EXIT_UNUSABLE,
            "the budget of %g s ran out during %s; raise --budget, or try when the GPU is idle",
            meter->method.budget_seconds, trial.item.sequence->label);
    }
    return meter_check_times(meter, &trials, error);
}

/* Verifies the next sequence, and then searches for its layout. Wrong data is a misfit. */
static bool discover_next(BankRun *run, Discovery *discovery, Error *error)
{
    Meter *meter = &run->meter;
    const LaneAddresses worst = gauge_worst_pattern();
    Trial trial;
    if (!plan_pattern(run, &worst, &trial, error) ||
        !meter_verify(meter, &(Trials){&trial, 1}, error)) {
        return false;
    }
    if (trial.fault != NULL) {
        discovery->misfit = arena_printf(meter->arena, "it moved wrong data: %s", trial.fault);
        return true;
    }
    return discover((Oracle){time_pattern, run}, trial.item.sequence->instructions,
                    meter->machine.wave_size, &meter->random, discovery, error);
}

static bool explore(BankRun *run, const BankFile *built_in, Error *error)
{
    const Machine *machine = &run->hardware.machine;
    interrupt_hold(); /* from here on there is something to save */
    LIST_EACH (sequence, &run->sequences) {
        const Instruction *instruction = (*sequence)->instructions;
        FoundLayout found = {.mnemonic =
                                 operation_name_on(instruction->operation, &machine->target),
                             .built_in = bank_file_find(built_in, machine, instruction)};
        if (!discover_next(run, &found.discovery, error)) {
            deliver_unfinished(run);
            return false;
        }
        LIST_PUSH(run->arguments->arena, &run->found, found);
    }
    const bool delivered = deliver(run, error);
    fflush(stdout);
    note("%.2f s of %sdevice time", run->meter.launcher.device_seconds,
         run->hardware.runtime.simulated ? "simulated " : "");
    const size_t misfits = run->found.count - count_fitting(&run->found);
    if (misfits > 0 && machine->mode == MODE_WGP) {
        note("a WGP has two sets of banks, so a floor hides more; try --mode cu");
    }
    return delivered &&
           (misfits == 0 || FAIL(error, EXIT_FINDING, "no layout fits %zu of %zu instruction%s",
                                 misfits, run->found.count, text_plural(run->found.count)));
}

static bool execute(const Arguments *arguments, Error *error)
{
    Arena *arena = arguments->arena;
    BankRun run = {arguments, arguments_text(arguments, OPTION_BANK_FILE, NULL),
                   .page = {.arena = arena, .out = stdout}, .progress = progress_start()};
    Method method = {.cycles_only = true,
                     .fewest_samples = SAMPLES_PER_PATTERN,
                     .spread = SPREAD_PER_PATTERN,
                     .progress = show_progress,
                     .progress_context = &run,
                     .rescue = {deliver_unfinished, &run}};
    Hardware *hardware = &run.hardware;
    BankFile built_in;
    if (!method_read_options(arguments, &method, error) || !read_instructions(&run, error) ||
        !bank_file_load(arena, NULL, &built_in, error) ||
        !hardware_open(arguments, hardware, error)) {
        return false;
    }
    LIST_EACH (sequence, &run.sequences) {
        if (!sequence_check_target(arena, *sequence, &hardware->machine.target, error)) {
            return false;
        }
    }
    if ((run.path == NULL || !output_is_standard(run.path)) &&
        !output_check(run.path != NULL ? run.path : "banks.csv", error)) {
        return false;
    }
    run.meter =
        meter_open(arena, &hardware->runtime, &hardware->device, &hardware->machine, method);
    const bool explored = load(&run, error) && explore(&run, &built_in, error);
    return meter_close(&run.meter, explored, error);
}

const Command command_banks = {
    "banks",
    "",
    "Measure a GPU's bank count and lane groups, and save a bank file",
    ACCEPTS(OPTION_BANK_INSTRUCTION, OPTION_BANK_FILE, RUNTIME_OPTIONS, OPTION_DEVICE, OPTION_WAVE,
            OPTION_MODE, OPTION_BUDGET, OPTION_SEED),
    EXAMPLES("dsbench banks -o banks.csv",
             "dsbench banks --sequence ds_read2_b64 --sequence ds_add_u32",
             "dsbench banks --simulate gfx950 -o -"),
    .run = execute};
