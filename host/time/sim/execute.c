/* The interpreter does a wave's arithmetic and branches. Ahead of each instruction, a hook checks
 * what hardware would let pass: registers that were never written or await a load, missing waits,
 * and instructions that the simulator does not know. The hook also carries out whatever touches
 * memory, the LDS or a hardware register. */
#include "time/sim/wave.h"

#include "base/text.h"
#include "gpu/interpreter/interpreter.h"

#include <string.h>

enum { MOST_STEPS = 1 << 20, CYCLES_PER_REAL_TICK = 20 };

typedef struct {
    SimWave *wave;
    Error *error;
} Execution;

static bool refuse_unknown(Error *error)
{
    return FAIL(error, EXIT_UNUSABLE, "unknown instruction");
}

static uint64_t number_in(const SimWave *wave, Operand operand)
{
    uint64_t number = 0;
    Taint unused = 0;
    wave_number(&wave->registers, operand, &number, &unused);
    return number;
}

static bool execute_state(SimWave *wave, const Op *op, Error *error)
{
    if (text_starts(op->text, "s_setprio ")) {
        return text_to_number(op->text + strlen("s_setprio "), &wave->priority) ||
               refuse_unknown(error);
    }
    /* The counters start far from 0, so that code which ignores the upper half or the start value
     * goes wrong. */
    const uint32_t bits = wave->dispatch->kernel->machine.target.family->counter_bits;
    const uint64_t count =
        UINT64_C(0x7ffff0000) + (uint64_t)(wave->cycles * wave->dispatch->settings->counter_factor);
    const uint64_t cycles = count & UINT64_MAX >> (64 - bits);
    const uint64_t real_time =
        UINT64_C(0x5ffffff00) + (uint64_t)(wave->cycles / (double)CYCLES_PER_REAL_TICK);
    /* By a part of the text; the first match counts. */
    const struct {
        const char *part;
        uint64_t value;
        bool needs_wait;
    } known[] = {{"s_memtime ", cycles, true},
                 {"s_get_shader_cycles_u64 ", cycles, false},
                 {"SHADER_CYCLES_HI", cycles >> 32, false},
                 {"SHADER_CYCLES", cycles, false},
                 {"s_memrealtime ", real_time, true},
                 {"(MSG_RTN_GET_REALTIME)", real_time, true},
                 {"(MSG_RTN_GET_SE_AID_ID)", SIMULATED_HW_ID, true},
                 {"_HW_ID)", SIMULATED_HW_ID, false},
                 {"_HW_ID1)", SIMULATED_HW_ID, false},
                 {"_XCC_ID)", SIMULATED_HW_ID, false},
                 {"(MSG_DEALLOC_VGPRS)", 0, false},
                 /* gfx1250's cluster number, which is 0 with no clusters, and its replay mode. */
                 {"(HW_REG_IB_STS2, 6, 4)", 0, false},
                 {"(HW_REG_WAVE_MODE, 25, 1),", 0, false}};
    size_t row = 0;
    while (row < COUNT_OF(known) && strstr(op->text, known[row].part) == NULL) {
        row++;
    }
    if (row == COUNT_OF(known)) {
        return refuse_unknown(error);
    }
    wave_set_number(&wave->registers, op->results[0], known[row].value);
    return known[row].needs_wait ? sim_wave_claim_loading(wave, op, COUNTER_SCALAR, error)
                                 : sim_wave_claim(wave, op, error);
}

static bool load_arguments(SimWave *wave, const Op *op, Error *error)
{
    const Bytes arguments = wave->dispatch->arguments;
    const uint64_t offset = number_in(wave, op->sources[SOURCE_BASE]) +
                            number_in(wave, op->sources[SOURCE_OFFSET]) +
                            (uint64_t)op->memory.offset - ARGUMENTS_ADDRESS;
    if (offset > arguments.size || op->memory.bytes > arguments.size - offset) {
        return FAIL(error, EXIT_UNUSABLE, "it reads past the %zu bytes of arguments",
                    arguments.size);
    }
    for (uint32_t word = 0; word < op->results[0].count; word++) {
        uint32_t value = 0;
        memcpy(&value, arguments.data + offset + word * sizeof value, sizeof value);
        wave_set_scalar(&wave->registers, op->results[0], word, scalar_known(value));
    }
    return sim_wave_claim_loading(wave, op, COUNTER_SCALAR, error);
}

static bool access_global(SimWave *wave, const Op *op, Operand data, Error *error)
{
    const bool loads = op->memory.direction == ACCESS_READ;
    /* From gfx10 on, stores have a counter of their own. */
    const bool is_counted = loads || wave->dispatch->kernel->machine.target.family->generation == 9;
    if (!sim_wave_use_path(wave, PATH_VMEM, error) ||
        (is_counted && !sim_wave_claim_loading(wave, op, COUNTER_VMEM, error))) {
        return false;
    }
    const uint64_t base = number_in(wave, op->sources[SOURCE_BASE]) + (uint64_t)op->memory.offset;
    const uint64_t scale = op->memory.scales_offset ? op->memory.bytes : 1;
    Vector spares[2];
    const Vector *low = wave_read(&wave->registers, op->sources[SOURCE_ADDRESS], 0, &spares[0]);
    const Vector *high = wave_read(&wave->registers, op->sources[SOURCE_ADDRESS], 1, &spares[1]);
    Vector *words = sim_wave_spread(&wave->registers, data);
    EACH_LANE (lane, wave_active(&wave->registers).surely) {
        const uint64_t offset = vector_lane(low, lane) | (uint64_t)vector_lane(high, lane) << 32;
        uint8_t *memory =
            memory_at(wave->dispatch->memory, base + offset * scale, op->memory.bytes);
        if (memory == NULL) {
            return FAIL(error, EXIT_UNUSABLE, "lane %u's address is out of range of every buffer",
                        lane);
        }
        for (uint32_t word = 0; word < data.count; word++, memory += sizeof(uint32_t)) {
            void *held = &words[word].lanes[lane];
            memcpy(loads ? held : memory, loads ? memory : held, sizeof(uint32_t));
        }
    }
    return true;
}

/* Only whole words of the arguments and of global memory are known. */
static bool execute_memory(SimWave *wave, const Op *op, Error *error)
{
    const MemoryAccess *access = &op->memory;
    const Operand data =
        access->direction == ACCESS_READ ? op->results[0] : op->sources[SOURCE_DATA];
    if (access->has_other_modifier || access->uses_lds || data.count == 0 ||
        access->bytes != data.count * sizeof(uint32_t)) {
        return refuse_unknown(error);
    }
    if (access->space == SPACE_SCALAR && !access->scales_offset) {
        return load_arguments(wave, op, error);
    }
    return access->space == SPACE_GLOBAL && op->sources[SOURCE_ADDRESS].kind == OPERAND_VECTOR
               ? access_global(wave, op, data, error)
               : refuse_unknown(error);
}

static bool execute_wait(SimWave *wave, const Op *op, Error *error)
{
    const LoadedKernel *kernel = wave->dispatch->kernel;
    const Wait wait = kernel->waits[op - kernel->program.ops.items];
    if (text_starts(op->text, "s_waitcnt_")) {
        wave->last_path = PATH_NONE;
        return text_equal(op->text, "s_waitcnt_vscnt null, 0x0") || refuse_unknown(error);
    }
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
        const uint32_t allowed = wait.allowed[counter];
        /* Scalar loads return in any order, so only a wait for all of them counts. */
        const bool counts = allowed != NO_WAIT && (counter != COUNTER_SCALAR || allowed == 0);
        if (counts && wave->issued[counter] - wave->completed[counter] > allowed) {
            wave->completed[counter] = wave->issued[counter] - allowed;
        }
    }
    if (wait.allowed[COUNTER_DS] == 0) {
        lds_wait(wave);
    }
    return true;
}

static bool check_lds_idle(const SimWave *wave, Error *error)
{
    return wave->completed[COUNTER_DS] == wave->issued[COUNTER_DS] ||
           FAIL(error, EXIT_UNUSABLE, "a wait is missing: DS instructions are still under way");
}

/* The timed loop changes EXEC behind the compiler's back, so it must leave it whole. */
static bool check_all_lanes_on(const SimWave *wave, Error *error)
{
    return (wave->lanes & ~wave_active(&wave->registers).surely) == 0 ||
           FAIL(error, EXIT_UNUSABLE, "some lanes are still turned off");
}

/* Every pass is alike, so after the first only the clock moves on. The counter and SCC are left as
 * the last pass would leave them. */
static bool finish_timed_loop(SimWave *wave, const Op *branch, Error *error)
{
    const Operand counter = branch[-1].results[0];
    const uint64_t remaining = number_in(wave, counter);
    if (number_in(wave, branch->sources[0]) == 0 && remaining > 0) {
        wave->cycles += (wave->cycles - wave->pass_started) * ((double)remaining + 1);
        wave_set_number(&wave->registers, counter, UINT32_MAX);
        wave_set_number(&wave->registers, branch->sources[0], 1);
    }
    return check_lds_idle(wave, error);
}

static bool execute(SimWave *wave, const Op *op, Error *error)
{
    const LoadedKernel *kernel = wave->dispatch->kernel;
    if (op == kernel->loop_start) {
        wave->pass_started = wave->cycles;
    }
    switch (op->kind) {
    case OP_ALU:
        return (op->partner == NULL || op->partner->kind == OP_ALU || refuse_unknown(error)) &&
               sim_wave_check_sources(wave, op, error) && sim_wave_claim(wave, op, error);
    case OP_MEMORY:
        return sim_wave_check_sources(wave, op, error) && execute_memory(wave, op, error);
    case OP_DS:
        return sim_wave_check_sources(wave, op, error) &&
               (op->ds.operation != NULL ? lds_execute(wave, op, error) : refuse_unknown(error));
    case OP_HINT:
        return true;
    case OP_STATE:
        return execute_state(wave, op, error);
    case OP_WAIT:
        return execute_wait(wave, op, error);
    case OP_BARRIER:
        return check_lds_idle(wave, error) && check_all_lanes_on(wave, error);
    case OP_BRANCH:
        wave->branched = true;
        return sim_wave_check_sources(wave, op, error) &&
               (op != kernel->loop_branch || finish_timed_loop(wave, op, error));
    case OP_END:
        return text_starts(op->text, "s_endpgm") || refuse_unknown(error);
    default:
        return refuse_unknown(error);
    }
}

static HookAnswer before_each_op(void *context, Wave *registers, const Op *op)
{
    (void)registers;
    const Execution *execution = context;
    if (!execute(execution->wave, op, execution->error)) {
        return HOOK_REFUSED;
    }
    const bool is_done = op->kind == OP_STATE || op->kind == OP_MEMORY || op->kind == OP_DS;
    return is_done ? HOOK_DONE : HOOK_PASSED;
}

bool execute_to_barrier(SimWave *wave, Error *error)
{
    Execution execution = {wave, error};
    const Hooks hooks = {&execution, .before = before_each_op};
    Step step = {STEP_DONE, .op = NULL};
    for (int count = 0;
         count < MOST_STEPS && (step.kind == STEP_DONE || step.kind == STEP_BRANCHED); count++) {
        step = interpreter_step(&wave->registers, &hooks);
    }
    if (step.kind == STEP_REFUSED) {
        return FAIL_WITHIN(error, "at '%s'", step.op->text);
    }
    wave->ended = step.kind == STEP_ENDED;
    return wave->ended || step.kind == STEP_BARRIER ||
           FAIL(error, EXIT_UNUSABLE, "the kernel never reaches its end");
}
