/* Abstract interpretation of one wave at a time, with trace partitioning (Mauborgne and Rival, ESOP
 * 2005). A *path* is the wave's registers, as far as they are known, along one way through the
 * code. Blocks run in the order of flow.h. At a branch that is not known a path forks. Paths that
 * meet are merged, which makes unknown whatever they differ in; they stay apart only while that
 * would cost a later address or branch. So some path covers every way that the hardware could take.
 *
 * A loop is unrolled while its paths agree on staying. Once one leaves while another stays, the
 * number of trips is unknown, and the loop is iterated to a fixpoint. A path that comes back like
 * an earlier one is merged with it, and is dropped when that changes nothing. If the addresses keep
 * changing, they are merged all the same, which is the widening. Take, with n unknown:
 *
 *     for (i = 0; i < n; i++) sum += s[tid + i];
 *
 * The first LIMIT_UNKNOWN_TRIPS trips have known addresses: 4 * tid, then 4 * tid + 4, and so on.
 * Widening makes that 4 * tid plus an unknown multiple of 4, the same in every lane. One more trip
 * changes nothing, so this covers every n, and it is enough to show that there is no conflict. */
#include "scan/explorer/explore.h"

#include "base/limits.h"
#include "scan/explorer/memory.h"
#include "scan/explorer/path.h"

#include <string.h>

enum {
    MOST_PATHS_AT_BLOCK = 4,
    /* Of LLVM's calling convention. A callee's results are among these registers. */
    RESULT_VGPRS = 32,
    RESULT_SGPRS = 30,
    RETURN_ADDRESS_SGPR = 30,
    /* Where firmware that preloads arguments starts a kernel, before gfx12. */
    PRELOAD_PROLOGUE_BYTES = 256
};

typedef struct {
    EventStream *events;
    Routines *routines;
    WaveMemory memory;
    Hooks hooks;
    PathPool pool;
    uint64_t steps;
    uint64_t step_limit; /* for each wave: loops are cut short here, and it stops at twice this */
    uint32_t call_depth;
    uint32_t uncounted_loops; /* around the running block */
    uint32_t shared_rounds;   /* running ones, in which several paths take turns */
    uint64_t serial;          /* the latest id given to a Position's round or stretch */
} Explorer;

typedef struct RunningLoop {
    struct RunningLoop *outer;
    uint32_t head;
    bool was_left;          /* in this trip */
    Taint taint;            /* of the branch that made its trips unknown */
    Taint trip_count_taint; /* the worst of those; 0 while the count is known */
    uint32_t unknown_trips;
    Bits exec[2];      /* at the start of this trip; opaque if its paths differ in it */
    WavePath *earlier; /* at the start of earlier trips, the latest first */
} RunningLoop;

/* One call of a routine. */
typedef struct {
    const Routine *routine;
    uint64_t return_address;
    WavePath **waiting; /* for each block */
    WavePath *returned;
    RunningLoop *loop;      /* the innermost */
    bool is_one_of_several; /* another path may make this call instead, or one that led to it */
} CallFrame;

static void abandon(Explorer *explorer, WavePath *path, Taint taint)
{
    event_emit(explorer->events, (Event){EVENT_ABANDONED, .taint = taint});
    paths_release(&explorer->pool, path);
}

/* Adds a path to those at the start of a block. */
static void gather(Explorer *explorer, WavePath **paths, WavePath *path, const LiveSets *sets)
{
    WavePath *alike = paths_find_alike(*paths, path, sets, ALIKE_IN_ADDRESSES);
    if (alike == NULL && paths_count(*paths) >= MOST_PATHS_AT_BLOCK) {
        alike = paths_find_alike(*paths, path, sets, ALIKE_IN_BRANCHES);
        alike = alike != NULL ? alike : *paths;
    }
    if (alike == NULL) {
        paths_push(paths, path);
        return;
    }
    path_forget_dead(alike, &sets->live, explorer->memory.first_scratch_vector);
    path_merge(alike, path, taint_join(alike->latest_fork, path->latest_fork));
    alike->stretch = ++explorer->serial;
    explorer->steps += path->wave.vector_count;
    paths_release(&explorer->pool, path);
}

static bool is_in_loop(const CallFrame *frame, const RunningLoop *loop, uint32_t block)
{
    return block >= loop->head && block < frame->routine->flow.items[loop->head].loop_end;
}

/* To NO_BLOCK if it runs off the end of its function, as after a call that does not return. */
static void send(Explorer *explorer, CallFrame *frame, WavePath *path, uint32_t to)
{
    for (RunningLoop *loop = frame->loop; loop != NULL && !is_in_loop(frame, loop, to);
         loop = loop->outer) {
        loop->was_left = true;
        loop->taint = taint_join(loop->taint, path->latest_fork);
    }
    if (to != NO_BLOCK && frame->routine->slice.blocks[to].matters) {
        gather(explorer, &frame->waiting[to], path, &frame->routine->slice.blocks[to]);
    } else {
        paths_release(&explorer->pool, path);
    }
}

static void take_side(Explorer *explorer, CallFrame *frame, WavePath *path, const BasicBlock *block,
                      bool taken)
{
    const Op *branch = &path->wave.program->ops.items[block->end_op - 1];
    if (taken && block->taken == NO_BLOCK) {
        event_emit(explorer->events, (Event){EVENT_UNKNOWN_CODE, .op = branch});
        abandon(explorer, path, taint_make(TAINT_OPCODE, branch->address));
    } else {
        send(explorer, frame, path, taken ? block->taken : block->following);
    }
}

static bool has_exec(const Wave *wave, const Bits exec[2])
{
    bool is_same = true;
    for (uint32_t word = 0; word < wave->size / 32; word++) {
        const Bits bits = wave->scalars[SGPR_EXEC + word].bits;
        is_same &= bits.formula == exec[word].formula && bits.value == exec[word].value &&
                   bits.known == exec[word].known &&
                   (bits.formula != 0 || bits.known == UINT32_MAX);
    }
    return is_same;
}

/* For a branch on an unknown EXEC. Vector code does nothing while no lane is on, so the side for
 * that case needs no path of its own if the other side leads there anyway, and leaves the scalars
 * alone. Nor can a trip be a loop's last if it turned no lane off. */
static bool can_omit_execz_edge(const Explorer *explorer, const CallFrame *frame,
                                const WavePath *path, const BasicBlock *block,
                                uint32_t execz_successor)
{
    if (execz_successor == NO_BLOCK) {
        return false;
    }
    if (frame->loop != NULL && !is_in_loop(frame, frame->loop, execz_successor)) {
        const uint32_t other = execz_successor == block->taken ? block->following : block->taken;
        return other == frame->loop->head && has_exec(&path->wave, frame->loop->exec) &&
               frame->loop->unknown_trips == 0 && explorer->steps <= explorer->step_limit;
    }
    const BasicBlock *side = &frame->routine->flow.items[execz_successor];
    const bool only_branches = side->end_op - side->first_op == 1 && side->following == NO_BLOCK;
    return block->post_dominator != NO_BLOCK &&
           !frame->routine->slice.blocks[block - frame->routine->flow.items].guards_scalars &&
           (block->post_dominator == execz_successor ||
            (only_branches && block->post_dominator == side->taken));
}

static void fork_path(Explorer *explorer, CallFrame *frame, WavePath *path, const BasicBlock *block,
                      Step step)
{
    const Op *branch = step.op;
    path->latest_fork = step.taint != 0 ? step.taint : taint_make(TAINT_UNINITIALISED, 0);
    path->control_taint = taint_join(path->control_taint, path->latest_fork);
    path->stretch = ++explorer->serial;
    if (branch->sources[0].first == SGPR_EXEC &&
        can_omit_execz_edge(explorer, frame, path, block,
                            branch->wants_zero ? block->taken : block->following)) {
        take_side(explorer, frame, path, block, !branch->wants_zero);
        return;
    }
    WavePath *other = path_copy(&explorer->pool, path);
    if (other == NULL) {
        abandon(explorer, path, taint_of_limit());
        return;
    }
    other->stretch = ++explorer->serial;
    interpreter_decide(&path->wave, branch, false);
    interpreter_decide(&other->wave, branch, true);
    take_side(explorer, frame, path, block, false);
    take_side(explorer, frame, other, block, true);
}

static WavePath *run_routine(Explorer *explorer, const Routine *routine, WavePath *path,
                             uint64_t return_address);

/* The callee is taken to keep to the calling convention, and to return. */
static WavePath *pass_over_call(Explorer *explorer, const Op *op, WavePath *path, Taint taint)
{
    event_emit(explorer->events, (Event){EVENT_UNKNOWN_CODE, op, .taint = taint});
    taint = taint != 0 ? taint : taint_make(TAINT_LOADED, 0);
    wave_forget(&path->wave, operand_registers(OPERAND_VECTOR, 0, RESULT_VGPRS), taint);
    wave_forget(&path->wave, operand_registers(OPERAND_SCALAR, 4, RESULT_SGPRS - 4), taint);
    memory_forget_scratch(&explorer->memory, &path->wave, taint);
    explorer->memory.has_flat_lds = true;
    path->control_taint = taint_join(path->control_taint, taint);
    return path;
}

/* Returns the paths that come back. A plain jump to another function is a tail call. */
/* NOLINTNEXTLINE(misc-no-recursion): LIMIT_CALL_DEPTH bounds it */
static WavePath *call(Explorer *explorer, const CallFrame *frame, WavePath *path, Step step)
{
    const bool is_call = op_is_call(step.op);
    const Routine *callee =
        step.taint == 0 ? routines_find(explorer->routines, step.destination, &explorer->steps)
                        : NULL;
    if (callee != NULL && explorer->call_depth < LIMIT_CALL_DEPTH) {
        return run_routine(explorer, callee, path,
                           is_call ? step.op->address + 4 : frame->return_address);
    }
    const Taint taint = callee != NULL ? taint_of_limit() : step.taint;
    if (step.op->opcode != NULL && (is_call || frame->return_address != 0)) {
        return pass_over_call(explorer, step.op, path, taint);
    }
    event_emit(explorer->events, (Event){EVENT_UNKNOWN_CODE, step.op, .taint = taint});
    abandon(explorer, path, taint != 0 ? taint : taint_make(TAINT_OPCODE, step.op->address));
    return NULL;
}

static bool is_return(const CallFrame *frame, Step step)
{
    if (frame->return_address == 0 || op_is_call(step.op) || step.op->opcode == NULL) {
        return false;
    }
    return step.taint == 0 ? step.destination == frame->return_address
                           : step.op->sources[0].first == RETURN_ADDRESS_SGPR;
}

/* NOLINTNEXTLINE(misc-no-recursion): LIMIT_CALL_DEPTH bounds it */
static void jump(Explorer *explorer, CallFrame *frame, WavePath *path, const BasicBlock *block,
                 Step step)
{
    if (block->taken != NO_BLOCK) {
        send(explorer, frame, path, block->taken);
        return;
    }
    /* The caller may read any register, and may make an address of the result in v0 to v31. */
    LiveSets at_return = {0};
    register_set_add(&at_return.addressing, operand_registers(OPERAND_VECTOR, 0, RESULT_VGPRS));
    memset(&at_return.live, UINT8_MAX, sizeof at_return.live);
    WavePath *back = is_return(frame, step) ? path : call(explorer, frame, path, step);
    while (back != NULL) {
        if (op_is_call(step.op)) {
            send(explorer, frame, paths_pop(&back), block->following);
        } else {
            gather(explorer, &frame->returned, paths_pop(&back), &at_return);
        }
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): LIMIT_CALL_DEPTH bounds it */
static void run_block(Explorer *explorer, CallFrame *frame, WavePath *path, const BasicBlock *block,
                      uint64_t round)
{
    explorer->steps += block->end_op - block->first_op;
    if (explorer->steps > 2 * explorer->step_limit) {
        abandon(explorer, path, taint_of_limit());
        return;
    }
    Position *position = &explorer->events->position;
    position->function = frame->routine->function;
    position->branch = path->control_taint;
    position->round = round;
    position->stretch = path->stretch;
    position->may_overrun = explorer->uncounted_loops > 0;
    position->is_speculative = position->may_overrun || frame->is_one_of_several;
    Wave *wave = &path->wave;
    wave->program = frame->routine->program;
    Step step = {STEP_DONE, .op = &wave->program->ops.items[block->first_op]};
    for (uint32_t index = block->first_op; index < block->end_op; index++) {
        const Op *op = &wave->program->ops.items[index];
        if (op->kind == OP_BARRIER) {
            event_emit(explorer->events, (Event){EVENT_BARRIER, .op = op});
        }
        if (frame->routine->slice.is_needed[index] || index + 1 == block->end_op) {
            wave->next = index;
            step = interpreter_step(wave, &explorer->hooks);
        } else {
            path_pass_over(path, op);
        }
    }
    if (step.kind == STEP_UNDECIDED) {
        fork_path(explorer, frame, path, block, step);
    } else if (step.kind == STEP_JUMP) {
        jump(explorer, frame, path, block, step);
    } else if (step.op->kind == OP_BRANCH) {
        take_side(explorer, frame, path, block, wave->next == step.op->target);
    } else {
        send(explorer, frame, path, block->following);
    }
}

static void remember(Explorer *explorer, RunningLoop *loop, const WavePath *path)
{
    WavePath *copy = path_copy(&explorer->pool, path);
    if (copy != NULL) {
        paths_push(&loop->earlier, copy);
    }
}

/* False if an earlier trip has covered all that this path could do. */
static bool needs_trip(Explorer *explorer, CallFrame *frame, WavePath *path)
{
    RunningLoop *loop = frame->loop;
    const LiveSets *head = &frame->routine->slice.blocks[loop->head];
    uint32_t *widened_in_run = &frame->routine->widened_in_run[loop->head];
    const uint32_t run = explorer->events->position.run + 1;
    const bool is_out_of_steps = explorer->steps > explorer->step_limit;
    const Taint taint = loop->was_left ? loop->taint : taint_of_limit();
    loop->trip_count_taint = taint_join(loop->trip_count_taint, taint);
    path->control_taint = taint_join(path->control_taint, taint);
    if (is_out_of_steps) {
        event_emit(explorer->events, (Event){EVENT_OUT_OF_STEPS, .taint = taint_of_limit()});
    }
    WavePath *alike = paths_find_alike(loop->earlier, path, head, ALIKE_IN_ADDRESSES);
    if (alike == NULL && (is_out_of_steps || *widened_in_run == run ||
                          paths_count(loop->earlier) >= LIMIT_UNKNOWN_TRIPS)) {
        *widened_in_run = run;
        alike = paths_find_alike(loop->earlier, path, head, ALIKE_IN_BRANCHES);
        const bool is_full =
            paths_count(loop->earlier) >= LIMIT_UNKNOWN_TRIPS + MOST_PATHS_AT_BLOCK;
        alike = alike == NULL && is_full ? loop->earlier : alike;
    }
    if (alike == NULL) {
        remember(explorer, loop, path);
        return true;
    }
    explorer->steps += path->wave.vector_count;
    path_forget_dead(alike, &head->live, explorer->memory.first_scratch_vector);
    if (!path_merge(alike, path, taint)) {
        return false;
    }
    wave_copy(&path->wave, &alike->wave);
    path->stretch = ++explorer->serial;
    return true;
}

/* Leaves at the head the paths that make another trip. */
static void end_trip(Explorer *explorer, CallFrame *frame)
{
    RunningLoop *loop = frame->loop;
    WavePath **waiting = &frame->waiting[loop->head];
    if (*waiting != NULL && (loop->was_left || explorer->steps > explorer->step_limit)) {
        explorer->uncounted_loops += loop->unknown_trips++ == 0;
        WavePath *back = *waiting;
        *waiting = NULL;
        while (back != NULL) {
            WavePath *path = paths_pop(&back);
            if (needs_trip(explorer, frame, path)) {
                paths_push(waiting, path);
            } else {
                paths_release(&explorer->pool, path);
            }
        }
    }
    loop->was_left = false;
    loop->taint = 0;
}

/* A jump may enter a loop past its head. */
static bool is_awaited(const CallFrame *frame, uint32_t head)
{
    uint32_t index = head;
    while (index < frame->routine->flow.items[head].loop_end && frame->waiting[index] == NULL) {
        index++;
    }
    return index < frame->routine->flow.items[head].loop_end;
}

static void note_exec(RunningLoop *loop, const WavePath *paths)
{
    for (uint32_t word = 0; word < 2; word++) {
        loop->exec[word] = paths != NULL ? paths->wave.scalars[SGPR_EXEC + word].bits : (Bits){0};
    }
    for (const WavePath *path = paths; path != NULL; path = path->next) {
        loop->exec[0] = has_exec(&path->wave, loop->exec) ? loop->exec[0] : (Bits){0};
    }
}

static void run_blocks(Explorer *explorer, CallFrame *frame, uint32_t first, uint32_t end);

/* NOLINTNEXTLINE(misc-no-recursion): LIMIT_LOOP_NESTING bounds it */
static void run_loop(Explorer *explorer, CallFrame *frame, uint32_t head)
{
    if (!is_awaited(frame, head)) {
        return;
    }
    const Op *first =
        &frame->routine->program->ops.items[frame->routine->flow.items[head].first_op];
    event_emit(explorer->events, (Event){EVENT_LOOP_START, .op = first});
    RunningLoop loop = {.outer = frame->loop, .head = head};
    frame->loop = &loop;
    for (const WavePath *path = frame->waiting[head]; path != NULL; path = path->next) {
        remember(explorer, &loop, path);
    }
    do {
        note_exec(&loop, frame->waiting[head]);
        run_blocks(explorer, frame, head, frame->routine->flow.items[head].loop_end);
        end_trip(explorer, frame);
        event_emit(explorer->events, (Event){EVENT_TRIP_END, .op = first});
    } while (frame->waiting[head] != NULL);
    event_emit(explorer->events, (Event){EVENT_LOOP_END, first, .taint = loop.trip_count_taint});
    explorer->uncounted_loops -= loop.unknown_trips > 0;
    paths_release(&explorer->pool, loop.earlier);
    frame->loop = loop.outer;
}

/* NOLINTNEXTLINE(misc-no-recursion): LIMIT_LOOP_NESTING bounds it */
static void run_blocks(Explorer *explorer, CallFrame *frame, uint32_t first, uint32_t end)
{
    explorer->steps += (end - first) / 16; /* looking at a block costs about that much of a step */
    for (uint32_t index = first; index < end;) {
        const BasicBlock *block = &frame->routine->flow.items[index];
        if (block->loop_end != 0 && (frame->loop == NULL || frame->loop->head != index)) {
            run_loop(explorer, frame, index);
            index = block->loop_end;
            continue;
        }
        WavePath *paths = frame->waiting[index];
        frame->waiting[index++] = NULL;
        const bool is_shared = paths != NULL && paths->next != NULL;
        const uint64_t round = ++explorer->serial;
        explorer->shared_rounds += is_shared;
        while (paths != NULL) {
            run_block(explorer, frame, paths_pop(&paths), block, round);
        }
        explorer->shared_rounds -= is_shared;
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): LIMIT_CALL_DEPTH bounds it */
static WavePath *run_routine(Explorer *explorer, const Routine *routine, WavePath *path,
                             uint64_t return_address)
{
    if (routine->flow.count == 0) {
        abandon(explorer, path, taint_of_limit());
        return NULL;
    }
    memory_admit(&explorer->memory, &explorer->routines->programs);
    SCRATCH_ARENA(arena);
    CallFrame frame = {routine, return_address,
                       .waiting = NEW(&arena, WavePath *, routine->flow.count),
                       .is_one_of_several = explorer->shared_rounds > 0};
    frame.waiting[0] = path;
    explorer->call_depth++;
    run_blocks(explorer, &frame, 0, (uint32_t)routine->flow.count);
    explorer->call_depth--;
    return frame.returned;
}

/* The registers, and then scratch. With calls, that may need more than the descriptor says, which
 * leaves out a stack that grows at run time. */
static uint32_t count_vectors(Explorer *explorer, const Program *program)
{
    uint32_t registers = program->vectors;
    uint32_t dwords = explorer->memory.launch->kernel->descriptor.scratch_bytes / 4;
    LIST_EACH (op, &program->ops) {
        if (op->kind == OP_JUMP) {
            registers = program->register_file;
            dwords += LIMIT_SCRATCH_BYTES / 4 / 8;
            break;
        }
    }
    explorer->memory.first_scratch_vector = registers;
    return registers + MIN(dwords, LIMIT_SCRATCH_BYTES / 4);
}

bool explore_group(Routines *routines, const KernelLaunch *launch, EventStream *events)
{
    Explorer explorer = {.events = events,
                         .routines = routines,
                         .memory = {.launch = launch, .events = events},
                         .pool.arena = routines->arena,
                         .step_limit = LIMIT_GROUP_STEPS / launch->waves};
    explorer.hooks = memory_hooks(&explorer.memory);
    const Program *kernel = routines->programs.items[0];
    Formulas *formulas = routines->disassembly->formulas;
    const bool skips_prologue = launch->kernel->descriptor.preloaded_dwords > 0 &&
                                launch->machine.target.family->generation < 12;
    const uint64_t entry = launch->kernel->entry + (skips_prologue ? PRELOAD_PROLOGUE_BYTES : 0);
    const Routine *routine = routines_find(routines, entry, &explorer.steps);
    if (routine == NULL) {
        return false;
    }
    WavePath blank = {.wave = wave_make(routines->arena, kernel, launch->machine.wave_size,
                                        count_vectors(&explorer, kernel), formulas)};
    blank.control_taint =
        launch->block.origin == BLOCK_UNKNOWN ? taint_make(TAINT_BLOCK_SHAPE, 0) : 0;
    formulas_clear(formulas);
    for (uint32_t wave = 0; wave < launch->waves; wave++) {
        events->position.wave = wave;
        WavePath *path = path_copy(&explorer.pool, &blank);
        formulas_next_wave(formulas);
        launch_start_wave(launch, wave, &path->wave);
        explorer.steps = 0;
        path->stretch = ++explorer.serial;
        const bool assumed_flat_not_lds =
            explorer.memory.assumed_flat_not_lds && !explorer.memory.has_flat_lds;
        run_routine(&explorer, routine, path, 0);
        /* This wave may have handed an earlier one a pointer into the LDS. */
        if (assumed_flat_not_lds && explorer.memory.has_flat_lds) {
            abandon(&explorer, NULL, taint_make(TAINT_LOADED, 0));
        }
    }
    return true;
}
