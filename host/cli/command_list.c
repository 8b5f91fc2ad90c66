#include "cli/commands.h"
#include "isa/catalog.h"
#include "isa/rank_table.h"
#include "kernel/kernel.h"

#include <unistd.h>

static Grid sequence_grid(Arena *arena)
{
    const Catalog catalog = catalog_builtin(arena);
    Grid grid = GRID(arena, "bits", "direction", "label", "default", "sequence");
    LIST_EACH (item, &catalog.all) {
        const Sequence *sequence = *item;
        GRID_ADD(arena, &grid, (size_t)sequence->bytes * 8, direction_names[sequence->direction],
                 sequence->label, sequences_hold(&catalog.defaults, sequence) ? "yes" : "no",
                 sequence->text);
    }
    return grid;
}

static Grid target_grid(Arena *arena)
{
    Grid grid = GRID(arena, "target", "wave_size", "unit", "peak_bytes_per_clock", "cycle_counter",
                     "prebuilt", "products");
    LIST_EACH (target, &listed_targets) {
        const Machine machine = machine_default(target);
        GRID_ADD(arena, &grid, target->name, machine.wave_size, mode_unit_name(machine.mode),
                 machine_peak_bytes_per_clock(&machine),
                 target->family->counter_bits > 0 ? "yes" : "no",
                 access(kernel_prebuilt_path(arena, target), R_OK) == 0 ? "yes" : "no",
                 target->products);
    }
    return grid;
}

static bool list_instructions(const Arguments *arguments, Page *page, Error *error)
{
    Arena *arena = arguments->arena;
    const char *name = arguments_text(arguments, OPTION_ONE_TARGET, NULL);
    Target target;
    if (name == NULL || !arguments_has(arguments, OPTION_LIST_INSTRUCTIONS)) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "--instructions and --target go together, as in 'dsbench list --instructions "
                    "--target gfx942'");
    }
    if (!target_named(arena, name, &target, error)) {
        return false;
    }
    Grid grid = GRID(arena, "instruction", "class");
    LIST_EACH (operation, &listed_operations) {
        if (operation_exists_on(operation, &target)) {
            GRID_ADD(arena, &grid, operation_name_on(operation, &target),
                     direction_names[operation->direction]);
        }
    }
    page_grid(page, &grid);
    return true;
}

static bool execute(const Arguments *arguments, Error *error)
{
    Arena *arena = arguments->arena;
    Page page;
    if (!arguments_page(arguments, OPTION_PAGE_FORMAT, &page, error) ||
        !arguments_exclude(arguments, OPTION_TARGETS, OPTION_RANK_TABLE, error) ||
        !arguments_exclude(arguments, OPTION_LIST_INSTRUCTIONS, OPTION_TARGETS, error) ||
        !arguments_exclude(arguments, OPTION_LIST_INSTRUCTIONS, OPTION_RANK_TABLE, error)) {
        return false;
    }
    if (arguments_has(arguments, OPTION_LIST_INSTRUCTIONS) ||
        arguments_has(arguments, OPTION_ONE_TARGET)) {
        return list_instructions(arguments, &page, error);
    }
    if (arguments_has(arguments, OPTION_RANK_TABLE)) {
        RankTable ranks;
        if (!rank_table_load(arena, NULL, &ranks, error)) {
            return false;
        }
        rank_table_write(stdout, &ranks, page.format == FORMAT_JSON);
        return true;
    }
    const Grid grid =
        arguments_has(arguments, OPTION_TARGETS) ? target_grid(arena) : sequence_grid(arena);
    page_grid(&page, &grid);
    return true;
}

const Command command_list = {"list",
                              "",
                              "List the built-in sequences, the targets or their instructions",
                              ACCEPTS(OPTION_TARGETS, OPTION_LIST_INSTRUCTIONS, OPTION_ONE_TARGET,
                                      OPTION_RANK_TABLE, OPTION_PAGE_FORMAT),
                              EXAMPLES("dsbench list", "dsbench list --targets",
                                       "dsbench list --instructions --target gfx942",
                                       "dsbench list --rank-table > proposed.csv"),
                              .run = execute};
