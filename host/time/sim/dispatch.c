/* Executes as little of a launch as shows its Work, and hands that to the units. A verifying launch
 * runs its group in full. In a timed one all waves do the same, so only two run. A timed launch
 * that repeats an earlier one is not executed at all: only what disturbs it differs. */
#include "time/sim/dispatch.h"

#include "base/text.h"
#include "time/sim/wave.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* Runs some waves of a group, each in turn up to the next barrier. The first one is timed. */
static bool run_waves(const Dispatch *dispatch, uint32_t group, uint32_t first, uint32_t count,
                      Work *work, Error *error)
{
    SCRATCH_ARENA(arena);
    uint8_t *lds = NEW(&arena, uint8_t, dispatch->lds_bytes);
    SimWave *waves = NEW(&arena, SimWave, count);
    for (uint32_t index = 0; index < count; index++) {
        waves[index].lds = lds;
        sim_wave_start(&arena, &waves[index], dispatch, group,
                       (first + index) * dispatch->kernel->machine.wave_size);
    }
    bool ran = true;
    uint32_t first_priority = 0;
    for (uint32_t running = count, barrier = 0; ran && running > 0; barrier++) {
        for (SimWave *wave = waves; ran && wave < waves + count; wave++) {
            if (!wave->ended) {
                ran = execute_to_barrier(wave, error);
                running -= wave->ended;
            }
        }
        if (barrier == 0) {
            first_priority = waves->priority;
            work->fill_cycles = waves->cycles;
        }
        if (!waves->ended) {
            work->fill_has_priority = first_priority > waves->priority;
        }
    }
    work->cycles = waves->cycles - work->fill_cycles;
    return ran;
}

static bool check_limits(const Dispatch *dispatch, Error *error)
{
    const LoadedKernel *kernel = dispatch->kernel;
    if (dispatch->groups == 0 || dispatch->group_size == 0 ||
        dispatch->group_size > LAUNCH_MAX_GROUP_SIZE) {
        return FAIL(error, EXIT_UNUSABLE, "%u groups of %u lanes is no launch", dispatch->groups,
                    dispatch->group_size);
    }
    if (dispatch->lds_bytes > kernel->machine.target.family->lds_bytes) {
        return FAIL(error, EXIT_UNUSABLE, "%u bytes is more LDS than a group may have",
                    dispatch->lds_bytes);
    }
    /* The runtime copies the size in the kernel's metadata, whatever size it is told. */
    return dispatch->arguments.size == kernel->descriptor.argument_bytes ||
           FAIL(error, EXIT_UNUSABLE, "the kernel takes %u bytes of arguments, not %zu",
                kernel->descriptor.argument_bytes, dispatch->arguments.size);
}

/* How many groups one unit holds at once, by its LDS and its registers. */
static uint32_t groups_that_fit(const Dispatch *dispatch, uint32_t waves_per_group)
{
    const Machine *machine = &dispatch->kernel->machine;
    const uint32_t by_waves =
        machine_most_waves(machine, dispatch->kernel->descriptor.vgprs) / waves_per_group;
    const uint32_t by_lds =
        dispatch->lds_bytes == 0 ? by_waves : machine_lds_bytes(machine) / dispatch->lds_bytes;
    return MIN(by_lds, by_waves);
}

static double ds_instructions_per_pass(const LoadedKernel *kernel)
{
    double count = 0;
    for (const Op *op = kernel->loop_start; op != kernel->loop_branch; op++) {
        count += op->kind == OP_DS;
    }
    return count;
}

/* The first group's last wave and the last group's first reach both ends of every buffer. The one
 * also shows what a group takes alone, and the other what it takes in company. */
static bool run_launch(Dispatch *dispatch, uint32_t waves, Work *work, Error *error)
{
    const bool verifies = dispatch->verifies;
    dispatch->resident_waves = waves;
    if (!run_waves(dispatch, 0, verifies ? 0 : waves - 1, verifies ? waves : 1, work, error)) {
        return false;
    }
    work->cycles_alone = work->cycles;
    dispatch->resident_waves = work->resident * waves;
    return verifies || run_waves(dispatch, dispatch->groups - 1, 0, 1, work, error);
}

static bool find_work(Dispatch *dispatch, uint32_t iterations, Work *work, Error *error)
{
    if (!check_limits(dispatch, error)) {
        return false;
    }
    const Machine *machine = &dispatch->kernel->machine;
    const uint32_t waves = DIVIDE_UP(dispatch->group_size, machine->wave_size);
    const uint32_t fit = groups_that_fit(dispatch, waves);
    if (fit == 0) {
        return FAIL(error, EXIT_UNUSABLE, "one group needs more registers than a unit has");
    }
    const uint32_t all_units = SIMULATED_CUS / machine_cus_per_unit(machine);
    const uint32_t units = (uint32_t)fmax(all_units - dispatch->settings->absent_units, 1);
    const uint32_t per_unit = DIVIDE_UP(dispatch->groups, units);
    /* Each half of a WGP's LDS has its own banks, and hardware may pack allocations from 0. */
    if (machine->mode == MODE_WGP && per_unit > 1 &&
        fit * dispatch->lds_bytes != machine_lds_bytes(machine)) {
        return FAIL(error, EXIT_UNUSABLE,
                    "the groups of a WGP might all land in one half of its LDS");
    }
    *work = (Work){.units = units, .resident = MIN(per_unit, fit)};

    SCRATCH_ARENA(scratch);
    dispatch->costs = NEW(&scratch, LdsCost, dispatch->kernel->program.ops.count);
    const bool ran = run_launch(dispatch, waves, work, error);
    work->ds_per_cycle = ds_instructions_per_pass(dispatch->kernel) * iterations *
                         dispatch->resident_waves / fmax(work->cycles, 1);
    return ran;
}

/* A timed launch depends on its code, its shape, its arguments and the lanes' addresses. The Work
 * is zeroed the first time. */
static Work *recall_work(Arena *arena, Map *known_work, const Dispatch *dispatch,
                         uint64_t lane_addresses)
{
    const size_t size = dispatch->group_size * sizeof(uint32_t);
    const uint8_t *addresses = memory_at(dispatch->memory, lane_addresses, size);
    char key[128];
    snprintf(key, sizeof key, "%" PRIx64 " %" PRIx64 " %p %u %u %u",
             addresses != NULL ? text_hash(addresses, size) : 0,
             text_hash(dispatch->arguments.data, dispatch->arguments.size),
             (const void *)dispatch->kernel, dispatch->groups, dispatch->group_size,
             dispatch->lds_bytes);
    return MAP_ITEM(arena, known_work, key, Work);
}

bool dispatch_run(Arena *arena, Map *known_work, Units *units, Dispatch *dispatch, Error *error)
{
    /* A kernel that is not one of dsbench's has other arguments, and stores no records. */
    LaunchArguments arguments = {0};
    if (dispatch->arguments.size == sizeof arguments) {
        memcpy(&arguments, dispatch->arguments.data, sizeof arguments);
    }
    dispatch->verifies = arguments.saves != 0;
    const size_t record_bytes = dispatch->groups * sizeof(GroupRecord);
    uint8_t *records =
        dispatch->verifies ? NULL : memory_at(dispatch->memory, arguments.records, record_bytes);
    Work *work = records != NULL ? recall_work(arena, known_work, dispatch, arguments.addresses)
                                 : &(Work){0};
    if (!work->is_stored && !find_work(dispatch, arguments.iterations, work, error)) {
        return false;
    }
    if (!work->is_stored && records != NULL) {
        memcpy(&work->stored, records + record_bytes - sizeof work->stored, sizeof work->stored);
        work->is_stored = true;
    }
    units_run(units, dispatch, work, records);
    return true;
}
