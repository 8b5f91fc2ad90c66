#include "cli/commands.h"
#include "cli/hardware.h"
#include "page/page.h"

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
    Grid grid =
        GRID(arena, "device", "target_id", "name", "cus", "nominal_mhz", "lds_bytes", "runtime");
    LIST_EACH (device, &devices) {
        GRID_ADD(arena, &grid, device->index, device->target_id, device->name, device->cus,
                 value_known_fixed(device->nominal_mhz, 0), device->lds_per_group, version);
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
