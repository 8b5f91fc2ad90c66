#include "base/limits.h"
#include "base/text.h"
#include "cli/commands.h"
#include "render/conflicts_page.h"

static bool read_machine(const Arguments *arguments, Forecast *forecast, Error *error)
{
    const char *name = arguments_text(arguments, OPTION_ONE_TARGET, NULL);
    if (name == NULL) {
        return FAIL(error, EXIT_BAD_INPUT, "name the chip with --target, such as --target gfx942");
    }
    Target target;
    if (!target_find(target_processor(arguments->arena, name), &target)) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "--target: '%s' is not one of those that 'dsbench list --targets' shows", name);
    }
    uint32_t choice = 0;
    uint32_t wave_size = 0;
    if (!arguments_choice(arguments, OPTION_WAVE, &choice, error) ||
        !arguments_number(arguments, OPTION_WAVE, &wave_size, error) ||
        !machine_make(&target, wave_size, MODE_UNKNOWN, &forecast->machine, error)) {
        return false;
    }
    forecast->lanes = forecast->machine.wave_size;
    return arguments_number(arguments, OPTION_LANES, &forecast->lanes, error) &&
           ((forecast->lanes >= 1 && forecast->lanes <= forecast->machine.wave_size) ||
            FAIL(error, EXIT_BAD_INPUT, "--lanes must be from 1 to the wave's %u",
                 forecast->machine.wave_size));
}

static bool read_accesses(const Arguments *arguments, Forecast *forecast, Error *error)
{
    Arena *arena = arguments->arena;
    if (arguments->files.count == 0) {
        return FAIL(error, EXIT_BAD_INPUT, "give an access, such as 'ds_read_b32 @ lane*4'");
    }
    if (!sweep_parse(arena, &arguments->values[OPTION_VARY], &forecast->sweep, error)) {
        return false;
    }
    LIST_EACH (name, &forecast->sweep.names) {
        if (conflicts_has_column(*name)) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "--vary: '%s' is a column of the output; choose another name", *name);
        }
    }
    LIST_EACH (text, &arguments->files) {
        Access access;
        if (!access_parse(arena, *text, &forecast->sweep, &access, error) ||
            !sequence_check_target(arena, access.sequence, &forecast->machine.target, error)) {
            return false;
        }
        if (sequence_needs_all_lanes(access.sequence) &&
            forecast->lanes < forecast->machine.wave_size) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "a transposed read needs every lane, so it does not go with --lanes");
        }
        if (!sequence_uses_addresses(access.sequence)) {
            note("%s takes no address, so the expression is ignored", access.sequence->label);
        }
        LIST_PUSH(arena, &forecast->accesses, access);
    }
    accesses_note_unused(&forecast->accesses, &forecast->sweep);
    return true;
}

/* A bank file for another chip would otherwise be ignored without a word. */
static void note_unused_file(const Forecast *forecast, const char *path)
{
    bool used = path == NULL;
    for (size_t access = 0; access < forecast->accesses.count; access++) {
        for (size_t index = 0; index < forecast->accesses.items[access].sequence->count; index++) {
            used |= forecast->layouts.items[access][index].is_users;
        }
    }
    if (!used) {
        note("%s has no row for these instructions on %s", input_name(path),
             forecast->machine.target.name);
    }
}

static bool check(const Forecast *forecast, Error *error)
{
    size_t faulty = 0;
    bool unknown = false;
    LIST_EACH (candidate, &forecast->candidates) {
        for (size_t access = 0; access < forecast->accesses.count; access++) {
            const BankCost cost = candidate->scores[access].cost;
            faulty += cost.extra_cycles > 0 || cost.verdict == BANK_MISALIGNED;
            unknown |= cost.verdict == BANK_UNKNOWN;
        }
    }
    if (faulty > 0) {
        return FAIL(error, EXIT_FINDING, "rows with a conflict or a misalignment: %zu of %zu",
                    faulty, forecast->candidates.count * forecast->accesses.count);
    }
    return !unknown || FAIL(error, EXIT_BAD_INPUT, "--check cannot judge an access with no layout");
}

static bool execute(const Arguments *arguments, Error *error)
{
    Arena *arena = arguments->arena;
    const char *bank_path = arguments_text(arguments, OPTION_BANKS, NULL);
    const char *plot_path = arguments_text(arguments, OPTION_PLOT, NULL);
    if (plot_path != NULL && arguments->files.count > LIMIT_PLOTTED_ACCESSES) {
        return FAIL(error, EXIT_BAD_INPUT, "--plot has a limit of %d accesses",
                    LIMIT_PLOTTED_ACCESSES);
    }
    Page page;
    ImageFormat format = IMAGE_SVG;
    Forecast forecast = {0};
    BankFile file;
    if (!arguments_page(arguments, OPTION_PAGE_FORMAT, &page, error) ||
        (plot_path != NULL &&
         (!image_format_of(plot_path, &format, error) || !output_check(plot_path, error))) ||
        !read_machine(arguments, &forecast, error) || !read_accesses(arguments, &forecast, error) ||
        !bank_file_load(arena, bank_path, &file, error) ||
        !forecast_rank(arena, &file, &forecast, error)) {
        return false;
    }
    note_unused_file(&forecast, bank_path);
    render_conflicts(&page, &forecast, arguments_has(arguments, OPTION_BRIEF));
    Chart chart;
    return (plot_path == NULL || (forecast_chart(arena, &forecast, &chart, error) &&
                                  chart_draw(&chart, plot_path, format, error))) &&
           (!arguments_has(arguments, OPTION_CHECK) || check(&forecast, error));
}

const Command command_conflicts = {
    "conflicts",
    "ACCESS...",
    "Predict the bank conflicts of 'SEQUENCE @ ADDRESS', with no GPU",
    ACCEPTS(OPTION_ONE_TARGET, OPTION_WAVE, OPTION_LANES, OPTION_VARY, OPTION_BANKS, OPTION_PLOT,
            OPTION_CHECK, OPTION_BRIEF, OPTION_PAGE_FORMAT),
    EXAMPLES("dsbench conflicts --target gfx950 'ds_write_b32 @ lane*128'",
             "dsbench conflicts --target gfx942 --vary pad=0-64:16 "
             "'ds_read_b128 @ (lane%16)*(128+pad) + lane/16*16'",
             "dsbench conflicts --target gfx1100 'ds_load_b128 @ (lane%16)*80' --check"),
    .run = execute};
