#include "time/verify/verify.h"

#include "time/verify/check.h"

static bool run_check(const KernelOnDevice *kernel, const Check *check, GroupData found,
                      Error *error)
{
    Launcher *launcher = kernel->launcher;
    const size_t register_bytes = (size_t)check->group_size * CHECK_LANE_BYTES;
    const Launch launch = {
        .function = kernel->function,
        .shape = {.groups = 1, .group_size = check->group_size, .lds_bytes = check->lds_bytes},
        .iterations = check->iterations,
        .lanes_off = ~check->lanes_on};
    return launcher_upload(launcher, BUFFER_ADDRESSES, check->addresses,
                           check->group_size * sizeof *check->addresses, error) &&
           launcher_upload(launcher, BUFFER_REGISTERS, check->before.registers, register_bytes,
                           error) &&
           launcher_upload(launcher, BUFFER_IMAGE, check->before.image, check->lds_bytes, error) &&
           launcher_run(launcher, launch, error) &&
           launcher_download(launcher, BUFFER_REGISTERS, found.registers, register_bytes, error) &&
           launcher_download(launcher, BUFFER_IMAGE, found.image, check->lds_bytes, error);
}

/* Every case comes here before it is launched at all, so no misaligned atomic gets past. */
static bool lane_addresses(const Machine *machine, const Case *item, Visit *visit, Error *error)
{
    *visit = (Visit){.active = case_active_lanes(item, machine->wave_size)};
    if (visit->active != lanes_below(machine->wave_size) && item->sequence->needs_all_lanes) {
        return FAIL(error, EXIT_BAD_INPUT, "a transposed read needs every lane on");
    }
    EACH_LANE (lane, visit->active) {
        visit->addresses[lane] = case_lane_address(item, lane);
        if (!sequence_check_address(item->sequence, visit->addresses[lane], error)) {
            return false;
        }
    }
    return true;
}

bool verify_case(Arena *arena, const KernelOnDevice *kernel, const Case *item, const char **fault,
                 Error *error)
{
    SCRATCH_ARENA(scratch);
    Visit visit;
    Check checks[MOST_CHECKS];
    bool ran = lane_addresses(kernel->machine, item, &visit, error);
    const size_t count = ran ? checks_make(&scratch, kernel->machine, kernel->lds_per_group,
                                           item->sequence, &visit, checks)
                             : 0;
    *fault = NULL;
    for (size_t index = 0; ran && *fault == NULL && index < count; index++) {
        const GroupData found = check_new_data(&scratch, &checks[index]);
        ran = run_check(kernel, &checks[index], found, error);
        const char *seen = ran ? check_find_fault(&scratch, &checks[index], found) : NULL;
        if (seen != NULL) {
            *fault = arena_printf(
                arena, "%s%s", index > 0 ? "with each lane on an address of its own, " : "", seen);
        }
    }
    return ran;
}
