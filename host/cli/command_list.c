#include "base/options/command.h"
#include "gpu/isa/catalog.h"
#include "gpu/isa/rank_table.h"
#include "time/kernel/kernel.h"

#include <unistd.h>

/* clang-format off */
#define SEQUENCE_COLUMNS(COLUMN) \
    COLUMN("bits", (size_t)sequence->bytes * 8) \
    COLUMN("direction", direction_names[sequence->direction]) \
    COLUMN("label", sequence->label) \
    COLUMN("default", sequences_hold(&catalog.defaults, sequence) ? "yes" : "no") \
    COLUMN("sequence", sequence->text)
#define TARGET_COLUMNS(COLUMN) \
    COLUMN("target", target->name) \
    COLUMN("wave_size", machine.wave_size) \
    COLUMN("unit", mode_unit_name(machine.mode)) \
    COLUMN("peak_bytes_per_clock", machine_peak_bytes_per_clock(&machine)) \
    COLUMN("cycle_counter", target->family->counter_bits > 0 ? "yes" : "no") \
    COLUMN("prebuilt", access(kernel_prebuilt_path(arena, target), R_OK) == 0 ? "yes" : "no") \
    COLUMN("products", target->products)
#define INSTRUCTION_COLUMNS(COLUMN) \
    COLUMN("instruction", operation_name_on(operation, &target)) \
    COLUMN("class", direction_names[operation->direction])
/* clang-format on */

static Grid sequence_grid(Arena *arena)
{
    const Catalog catalog = catalog_builtin(arena);
    Grid grid = GRID_OF(arena, SEQUENCE_COLUMNS);
    LIST_EACH (item, &catalog.all) {
        const Sequence *sequence = *item;
        GRID_ROW(arena, &grid, SEQUENCE_COLUMNS);
    }
    return grid;
}

static Grid target_grid(Arena *arena)
{
    Grid grid = GRID_OF(arena, TARGET_COLUMNS);
    LIST_EACH (target, &listed_targets) {
        const Machine machine = machine_default(target);
        GRID_ROW(arena, &grid, TARGET_COLUMNS);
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
    Grid grid = GRID_OF(arena, INSTRUCTION_COLUMNS);
    LIST_EACH (operation, &listed_operations) {
        if (operation_exists_on(operation, &target)) {
            GRID_ROW(arena, &grid, INSTRUCTION_COLUMNS);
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
