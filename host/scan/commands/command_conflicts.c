/* Reads the work-group, the sweep and the accesses, and ranks the sweep's combinations. It warns of
 * likely mistakes, and then prints the ranking, or with --suggest the fixes. */
#include "base/limits.h"
#include "base/options/command.h"
#include "base/text.h"
#include "scan/fixes/fixes.h"
#include "scan/pages/conflicts_pages.h"
#include "scan/pages/fixes_page.h"

#include <string.h>

static bool read_block(const Arguments *arguments, WorkGroup *group, Error *error)
{
    const uint32_t *block = group->block;
    return arguments_dimensions(arguments, OPTION_BLOCK, 1, group->block, error) &&
           ((double)block[0] * block[1] * block[2] <= (double)LIMIT_BLOCK_THREADS ||
            FAIL(error, EXIT_BAD_INPUT, "--block: a work-group has at most %d threads",
                 LIMIT_BLOCK_THREADS));
}

static bool read_group(const Arguments *arguments, WorkGroup *group, Error *error)
{
    const char *name = arguments_text(arguments, OPTION_ONE_TARGET, NULL);
    if (name == NULL) {
        return FAIL(error, EXIT_BAD_INPUT, "name the chip with --target, such as --target gfx942");
    }
    Target target;
    Machine machine;
    uint32_t choice = 0; /* only checked: the choices are numbers */
    uint32_t wave_size = 0;
    if (!target_named(arguments->arena, name, &target, error) ||
        !arguments_choice(arguments, OPTION_WAVE, &choice, error) ||
        !arguments_number(arguments, OPTION_WAVE, &wave_size, error) ||
        !machine_make(&target, wave_size, MODE_UNKNOWN, &machine, error)) {
        return false;
    }
    *group = work_group_of_one_wave(&machine);
    return read_block(arguments, group, error) &&
           arguments_number(arguments, OPTION_LANES, &group->lanes, error) &&
           ((group->lanes >= 1 && group->lanes <= machine.wave_size) ||
            FAIL(error, EXIT_BAD_INPUT, "--lanes must be from 1 to the wave's %u",
                 machine.wave_size));
}

static bool read_sweep(const Arguments *arguments, Sweep *sweep, Error *error)
{
    if (!sweep_parse(arguments->arena, &arguments->values[OPTION_VARY],
                     &arguments->values[OPTION_SUM], sweep, error)) {
        return false;
    }
    for (size_t index = 0; index < sweep->varied; index++) {
        const char *name = sweep->names.items[index];
        if (conflicts_has_column(name)) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "--vary: '%s' is a column of the output; choose another name", name);
        }
        if (text_equal(name, built_in_names[BUILT_IN_TID]) ||
            text_equal(name, built_in_names[BUILT_IN_WAVE])) {
            note("--vary %s hides the built-in name, and picks its best value; to add up all "
                 "threads, leave it out and give --block",
                 name);
        }
    }
    return sweep->count == 1 || !arguments_has(arguments, OPTION_SUGGEST_FIX) ||
           FAIL(error, EXIT_BAD_INPUT,
                "--suggest mends one layout, so give each --vary one value; a loop's steps go in "
                "--sum");
}

static bool read_accesses(const Arguments *arguments, Forecast *forecast, Error *error)
{
    Arena *arena = arguments->arena;
    if (arguments->files.count == 0) {
        return FAIL(error, EXIT_BAD_INPUT, "give an access, such as 'ds_read_b32 @ lane*4'");
    }
    if (!read_sweep(arguments, &forecast->sweep, error)) {
        return false;
    }
    NameSet used = 0;
    LIST_EACH (text, &arguments->files) {
        Access access;
        if (!access_parse(arena, *text, &forecast->sweep, &access, error) ||
            !sequence_check_target(arena, access.sequence, &forecast->group.machine.target,
                                   error)) {
            return false;
        }
        used |= access.expression.names;
        LIST_PUSH(arena, &forecast->accesses, (ForecastAccess){.access = access});
    }
    access_note_unused(&forecast->sweep, used);
    const NameSet of_group = BUILT_IN_BIT(BUILT_IN_WAVE) | BUILT_IN_BIT(BUILT_IN_THREAD_Y) |
                             BUILT_IN_BIT(BUILT_IN_THREAD_Z);
    if ((used & of_group) != 0 && !arguments_has(arguments, OPTION_BLOCK)) {
        note("with no --block there is one wave, in which wave, threadIdx.y and threadIdx.z are 0");
    }
    return true;
}

/* Mistakes that would give a result which looks sound. */
static void note_doubts(const ForecastAccess *item)
{
    const Sequence *sequence = item->access.sequence;
    const char *text = item->access.expression.text;
    if (!sequence->uses_addresses) {
        note("%s takes no address, so the expression is ignored", sequence->label);
    } else if (item->most_lanes == 0) {
        note("'%.100s' leaves no lane on", text);
    } else if (!item->lanes_differ && item->most_lanes > 1) {
        note("'%.100s' gives every lane the same address; unless that is meant, write it in lane, "
             "tid or threadIdx.x",
             text);
    } else if (item->looks_like_elements) {
        const uint32_t size = sequence->instructions->bytes < 4 ? 2 : 4;
        note("addresses are in bytes, but this looks like an index of elements; if it is, multiply "
             "by their size, such as '(%.*s)*%u' for %u-byte ones",
             (int)strcspn(text, " "), text, size, size);
    }
}

/* A bank file for another chip would otherwise be ignored without a word. */
static void note_unused_file(const Forecast *forecast, const char *path)
{
    bool used = path == NULL;
    LIST_EACH (item, &forecast->accesses) {
        for (size_t index = 0; index < item->whole.sequence->count; index++) {
            used |= item->whole.layouts[index].is_users;
        }
    }
    if (!used) {
        note("%s has no row for these instructions on %s", input_name(path),
             forecast->group.machine.target.name);
    }
}

static bool check(const Forecast *forecast, Error *error)
{
    size_t faulty = 0;
    bool unknown = false;
    LIST_EACH (candidate, &forecast->candidates) {
        faulty += candidate->faulty;
        unknown |= candidate->has_unknown;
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
        !read_group(arguments, &forecast.group, error) ||
        !read_accesses(arguments, &forecast, error) ||
        !bank_file_load(arena, bank_path, &file, error) ||
        !forecast_rank(arena, &file, &forecast, error)) {
        return false;
    }
    note_unused_file(&forecast, bank_path);
    LIST_EACH (item, &forecast.accesses) {
        note_doubts(item);
    }
    const bool brief = arguments_has(arguments, OPTION_BRIEF);
    if (arguments_has(arguments, OPTION_SUGGEST_FIX)) {
        const Workload workload = forecast_workload(arena, &file, &forecast);
        const Remedies remedies = fixes_search(arena, &workload);
        render_forecast_fixes(&page, &forecast, &remedies, brief);
    } else {
        render_conflicts(&page, &forecast, brief);
    }
    Chart chart;
    return (plot_path == NULL || (forecast_chart(arena, &forecast, &chart, error) &&
                                  chart_draw(&chart, plot_path, format, error))) &&
           (!arguments_has(arguments, OPTION_CHECK) || check(&forecast, error));
}

const Command command_conflicts = {
    "conflicts",
    "ACCESS...",
    "Predict the bank conflicts of 'SEQUENCE @ ADDRESS', with no GPU",
    ACCEPTS(OPTION_ONE_TARGET, OPTION_WAVE, OPTION_BLOCK, OPTION_LANES, OPTION_SUM, OPTION_VARY,
            OPTION_SUGGEST_FIX, OPTION_BANKS, OPTION_PLOT, OPTION_CHECK, OPTION_BRIEF,
            OPTION_PAGE_FORMAT),
    EXAMPLES("dsbench conflicts --target gfx950 'ds_write_b32 @ lane*128'",
             "dsbench conflicts --target MI300X --block 32,32 --suggest "
             "'ds_read_b32 @ (threadIdx.x*32 + threadIdx.y)*4'",
             "dsbench conflicts --target gfx942 --vary pad=0-64:16 "
             "'ds_read_b128 @ (lane%16)*(128+pad) + lane/16*16'",
             "dsbench conflicts --target gfx1100 'ds_load_b128 @ (lane%16)*80' --check"),
    .run = execute};
