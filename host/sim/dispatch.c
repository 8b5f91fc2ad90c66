#include "sim/dispatch.h"

#include "launch.h"
#include "sim/execute.h"

#include <math.h>
#include <string.h>

static uint32_t divide_up(uint32_t dividend, uint32_t divisor)
{
    return (dividend + divisor - 1) / divisor;
}

static void preset(Wave *wave, uint32_t index, uint32_t value)
{
    wave->scalars[index] = value;
    wave->states[index].written = true;
}

static void start_wave(Arena *arena, Wave *wave, uint32_t group, uint32_t first_lane)
{
    const Program *program = wave->dispatch->program;
    const uint32_t lanes_left = wave->dispatch->group_size - first_lane;
    wave->lanes = lanes_left < program->machine.wave_size ? lanes_left : program->machine.wave_size;
    wave->vectors = arena_alloc(arena, program->descriptor.vgprs, sizeof *wave->vectors);
    for (uint32_t lane = 0; lane < wave->lanes; lane++) {
        wave->vectors[0][lane] = first_lane + lane;
    }
    wave->states[FIRST_VGPR].written = true;
    preset(wave, SGPR_EXEC, UINT32_MAX);
    preset(wave, SGPR_EXEC + 1, UINT32_MAX);
    preset(wave, program->descriptor.arguments_sgpr, ARGUMENTS_ADDRESS);
    preset(wave, program->descriptor.arguments_sgpr + 1, 0);
    preset(wave,
           program->machine.target.family->generation >= 12 ? SGPR_TTMP9
                                                            : program->descriptor.group_id_sgpr,
           group);
}

static bool run_waves(const Dispatch *dispatch, uint32_t group, uint32_t first, uint32_t count,
                      Work *work, Error *error)
{
    Arena arena = {0};
    uint8_t *lds = NEW(&arena, uint8_t, dispatch->lds_bytes);
    Wave *waves = NEW(&arena, Wave, count);
    for (uint32_t index = 0; index < count; index++) {
        waves[index].dispatch = dispatch;
        waves[index].lds = lds;

        start_wave(&arena, &waves[index], group,
                   (first + index) * dispatch->program->machine.wave_size);
    }
    bool ran = true;
    for (uint32_t running = count; ran && running > 0;) {
        for (Wave *wave = waves; ran && wave < waves + count; wave++) {
            if (!wave->ended) {
                ran = execute_to_barrier(wave, error);
                running -= wave->ended;
                work->cycles = fmax(work->cycles, wave->cycles);
            }
        }
    }
    arena_free(&arena);
    return ran;
}

static bool check_limits(const Dispatch *dispatch, Error *error)
{
    const Program *program = dispatch->program;
    if (dispatch->groups == 0 || dispatch->group_size == 0 ||
        dispatch->group_size > LAUNCH_MAX_GROUP_SIZE) {
        return FAIL(error, EXIT_UNUSABLE, "%u groups of %u lanes is no launch", dispatch->groups,
                    dispatch->group_size);
    }
    if (dispatch->lds_bytes > program->machine.target.family->lds_bytes) {
        return FAIL(error, EXIT_UNUSABLE, "%u bytes is more LDS than a group may have",
                    dispatch->lds_bytes);
    }
    /* The runtime copies the size in the kernel's metadata, whatever size it is told. */
    return dispatch->arguments.size == program->descriptor.argument_bytes ||
           FAIL(error, EXIT_UNUSABLE, "the kernel takes %u bytes of arguments, not %zu",
                program->descriptor.argument_bytes, dispatch->arguments.size);
}

/* How many groups one unit holds at once, by its LDS and its registers. */
static uint32_t groups_that_fit(const Dispatch *dispatch, uint32_t waves_per_group)
{
    const Machine *machine = &dispatch->program->machine;
    const uint32_t by_waves =
        machine_most_waves(machine, dispatch->program->descriptor.vgprs) / waves_per_group;
    const uint32_t by_lds =
        dispatch->lds_bytes == 0 ? by_waves : machine_lds_bytes(machine) / dispatch->lds_bytes;
    return by_lds < by_waves ? by_lds : by_waves;
}

LaunchArguments dispatch_arguments(const Dispatch *dispatch)
{
    LaunchArguments arguments = {0};
    if (dispatch->arguments.size == sizeof arguments) {
        memcpy(&arguments, dispatch->arguments.data, sizeof arguments);
    }
    return arguments;
}

static double ds_instructions_per_pass(const Program *program)
{
    double count = 0;
    bool inside = false;
    LIST_EACH (op, &program->ops) {
        inside = (inside || op->starts_timed_loop) && !op->ends_timed_loop;
        count += inside && op->opcode == OP_DS;
    }
    return count;
}

/* The first group's last wave and the last group's first reach both ends of every buffer. The one
 * also shows what a group takes alone, and the other what it takes in company. */
static bool run_launch(Dispatch *dispatch, uint32_t waves, Work *work, Error *error)
{
    const bool verifies = dispatch_arguments(dispatch).saves != 0;
    dispatch->resident_waves = waves;
    if (!run_waves(dispatch, 0, verifies ? 0 : waves - 1, verifies ? waves : 1, work, error)) {
        return false;
    }
    work->cycles_alone = work->cycles;
    dispatch->resident_waves = work->resident * waves;
    return verifies || run_waves(dispatch, dispatch->groups - 1, 0, 1, work, error);
}

bool dispatch_run(Dispatch *dispatch, Work *work, Error *error)
{
    if (!check_limits(dispatch, error)) {
        return false;
    }
    const Machine *machine = &dispatch->program->machine;
    const uint32_t waves = divide_up(dispatch->group_size, machine->wave_size);
    const uint32_t fit = groups_that_fit(dispatch, waves);
    if (fit == 0) {
        return FAIL(error, EXIT_UNUSABLE, "one group needs more registers than a unit has");
    }
    const uint32_t all_units = SIMULATED_CUS / machine_cus_per_unit(machine);
    const uint32_t units = (uint32_t)fmax(all_units - dispatch->settings->absent_units, 1);
    const uint32_t per_unit = divide_up(dispatch->groups, units);
    /* Each half of a WGP's LDS has its own banks, and hardware may pack allocations from 0. */
    if (machine->mode == MODE_WGP && per_unit > 1 &&
        fit * dispatch->lds_bytes != machine_lds_bytes(machine)) {
        return FAIL(error, EXIT_UNUSABLE,
                    "the groups of a WGP might all land in one half of its LDS");
    }
    *work = (Work){.units = units, .resident = per_unit < fit ? per_unit : fit};

    const LaunchArguments arguments = dispatch_arguments(dispatch);
    Arena scratch = {0};
    dispatch->costs = NEW(&scratch, double, dispatch->program->ops.count);
    const bool ran = run_launch(dispatch, waves, work, error);
    arena_free(&scratch);
    work->ds_per_cycle = ds_instructions_per_pass(dispatch->program) * arguments.iterations *
                         dispatch->resident_waves / fmax(work->cycles, 1);
    return ran;
}
