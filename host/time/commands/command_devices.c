#include "base/options/command.h"
#include "base/page/page.h"
#include "time/commands/hardware.h"

/* clang-format off */
#define DEVICE_COLUMNS(COLUMN) \
    COLUMN("device", device->index) \
    COLUMN("target_id", device->target_id) \
    COLUMN("name", device->name) \
    COLUMN("cus", device->cus) \
    COLUMN("nominal_mhz", value_known_fixed(device->nominal_mhz, 0)) \
    COLUMN("lds_bytes", device->lds_per_group) \
    COLUMN("runtime", version)
/* clang-format on */

static bool execute(const Arguments *arguments, Error *error)
{
    Arena *arena = arguments->arena;
    Page page;
    Runtime runtime;
    Devices devices;
    const char *version = NULL;
    if (!arguments_page(arguments, OPTION_PAGE_FORMAT, &page, error) ||
        !hardware_open_runtime(arguments, &runtime, error) ||
        !device_list(arena, &runtime, &devices, error) ||
        !runtime_version(arena, &runtime, &version, error)) {
        return false;
    }
    Grid grid = GRID_OF(arena, DEVICE_COLUMNS);
    LIST_EACH (device, &devices) {
        GRID_ROW(arena, &grid, DEVICE_COLUMNS);
    }
    page_grid(&page, &grid);
    return true;
}

const Command command_devices = {"devices",
                                 "",
                                 "List the GPUs",
                                 ACCEPTS(RUNTIME_OPTIONS, OPTION_PAGE_FORMAT),
                                 EXAMPLES("dsbench devices", "dsbench devices --simulate gfx1030"),
                                 .run = execute};
