#include "sim/program.h"

#include "base/text.h"

#include <string.h>

/* All but the ALU instructions, by prefix; the first match counts. */
static const struct {
    const char *prefix;
    Opcode opcode;
} mnemonics[] = {
    {"ds_", OP_DS},
    /* Hints, caches and ALU timing, none of which the simulator has. */
    {"s_nop ", OP_IGNORE},
    {"v_nop", OP_IGNORE},
    {"s_clause ", OP_IGNORE},
    {"s_delay_alu ", OP_IGNORE},
    {"s_wait_alu ", OP_IGNORE},
    {"s_waitcnt_depctr ", OP_IGNORE},
    {"s_setprio ", OP_IGNORE},
    {"s_inst_prefetch ", OP_IGNORE},
    {"s_set_inst_prefetch_distance ", OP_IGNORE},
    {"s_prefetch_", OP_IGNORE},
    {"global_prefetch_", OP_IGNORE},
    {"s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)", OP_IGNORE},
    {"s_setreg_imm32_b32 hwreg(HW_REG_WAVE_MODE, 25, 1)", OP_IGNORE}, /* gfx1250's replay mode */
    {"buffer_gl0_inv", OP_IGNORE},
    {"buffer_gl1_inv", OP_IGNORE},
    {"buffer_inv", OP_IGNORE},
    {"buffer_wb", OP_IGNORE},
    {"global_inv", OP_IGNORE},
    {"global_wb", OP_IGNORE},
    {"s_barrier_signal ", OP_IGNORE},
    {"s_barrier", OP_BARRIER},
    {"s_endpgm", OP_END},
    {"s_waitcnt_vscnt null, 0x0", OP_STORE_WAIT},
    {"s_waitcnt ", OP_WAIT},
    {"s_wait_", OP_WAIT},
    {"s_branch ", OP_BRANCH},
    {"s_cbranch_", OP_BRANCH},
    {"s_memtime ", OP_MEMTIME},
    {"s_get_shader_cycles_u64 ", OP_CYCLES},
    {"s_getreg_b32 ", OP_CYCLES},
    {"s_load_", OP_LOAD_ARGUMENTS},
    {"global_load_", OP_GLOBAL_LOAD},
    {"global_store_", OP_GLOBAL_STORE},
};

static bool is_cache_hint(const char *word)
{
    static const char *const hints[] = {"glc", "slc", "dlc", "sc0", "sc1", "nt", "nv", NULL};
    return text_choice(word, hints) >= 0 || text_starts(word, "th:") || text_starts(word, "scope:");
}

/* `width` is what follows "load_" or "store_". Only whole words are known. */
static bool decode_memory(Arena *arena, const char *width, Op *op)
{
    const Operands operands = sim_operands_parse(op->text);
    memcpy(op->operands, operands.items, sizeof op->operands);
    const Operand data = operands.items[op->opcode == OP_GLOBAL_STORE];
    uint32_t bits = 0;
    bool known =
        text_starts(width, "dword") || (text_skip_any_case(&width, "b") &&
                                        text_skip_number(&width, &bits) && bits == 32 * data.count);
    char *rest = arena_string(arena, operands.rest);
    for (const char *word; (word = strsep(&rest, " ")) != NULL;) {
        if (text_skip_any_case(&word, "offset:")) {
            op->offset = strtoll(word, NULL, 0);
        } else if (text_equal(word, "scale_offset") && op->opcode != OP_LOAD_ARGUMENTS) {
            op->scales_offset = true;
        } else {
            known = known && (*word == '\0' || is_cache_hint(word));
        }
    }
    return known && operands.count == 3 && data.count > 0 &&
           operand_is_vector(data) == (op->opcode != OP_LOAD_ARGUMENTS);
}

static bool decode_counter_read(Op *op)
{
    const Operands operands = sim_operands_parse(op->text);
    op->operands[0] = operands.items[0];
    if (text_equal(operands.rest, ", hwreg(HW_REG_IB_STS2, 6, 4)")) {
        /* gfx1250's cluster number, which is 0 for a launch with no clusters. */
        op->opcode = OP_ALU;
        op->alu =
            (Alu){.first = STEP_MOVE, .bits = 32, .source_bits = 32, .result = operands.items[0]};
        return true;
    }
    op->opcode = strstr(operands.rest, "SHADER_CYCLES_HI") != NULL ? OP_CYCLES_HIGH : op->opcode;
    return operands.count == 1 && !operand_is_vector(operands.items[0]) &&
           (*operands.rest == '\0' || strstr(operands.rest, "SHADER_CYCLES") != NULL);
}

static bool decode_branch(const char *test, Op *op)
{
    op->test = text_skip_any_case(&test, "scc")    ? TEST_SCC
               : text_skip_any_case(&test, "vcc")  ? TEST_VCC
               : text_skip_any_case(&test, "exec") ? TEST_EXEC
                                                   : TEST_NOTHING;
    op->wants_zero = op->test == TEST_NOTHING || *test == '0' || *test == 'z';
    return op->test != TEST_NOTHING || text_starts(op->text, "s_branch ");
}

/* Compilers use v_pk_mov_b32 to copy a pair, which is a 64-bit move. */
static bool decode_arithmetic(uint32_t wave_size, Op *op)
{
    if (!text_starts(op->text, "v_pk_mov_b32 ")) {
        return alu_decode(op->text, wave_size, &op->alu);
    }
    const Operands operands = sim_operands_parse(op->text);
    const Operand *items = operands.items;
    op->alu = (Alu){.first = STEP_MOVE,
                    .bits = 64,
                    .source_bits = 64,
                    .is_vector = true,
                    .result = items[0],
                    .sources = {items[1]}};
    return operands.count == 3 && text_equal(operands.rest, " op_sel:[0,1]") &&
           items[0].count == 2 && items[1].count == 2 && items[1].value == items[2].value;
}

static bool decode_wait(Op *op)
{
    static const struct {
        const char *written;
        Counter counter;
        unsigned shift;
    } fields[] = {{"vmcnt(", COUNTER_VMEM, 0},
                  {"lgkmcnt(", COUNTER_DS, 0},
                  {"lgkmcnt(", COUNTER_SCALAR, 0},
                  {"s_wait_loadcnt ", COUNTER_VMEM, 0},
                  {"s_wait_loadcnt_dscnt ", COUNTER_VMEM, 8},
                  {"dscnt ", COUNTER_DS, 0},
                  {"s_wait_kmcnt ", COUNTER_SCALAR, 0}};
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
        op->waits[counter] = NO_WAIT;
    }
    for (size_t index = 0; index < COUNT_OF(fields); index++) {
        const char *at = strstr(op->text, fields[index].written);
        uint32_t count = 0;
        if (at != NULL && text_skip_any_case(&at, fields[index].written) &&
            text_skip_number(&at, &count)) {
            op->waits[fields[index].counter] = count >> fields[index].shift & 0xff;
        }
    }
    return strstr(op->text, "cnt") != NULL;
}

/* `tail` is what follows the prefix. */
static bool decode_rest(Arena *arena, const char *tail, uint32_t wave_size, Op *op)
{
    const char *text = op->text;
    Error ignored;
    switch (op->opcode) {
    case OP_DS:
        return instruction_parse(&text, &op->ds, &op->ds_spelling, &ignored) &&
               strstr(op->text, " a") == NULL;
    case OP_WAIT:
        return decode_wait(op);
    case OP_BRANCH:
        return decode_branch(tail, op);
    case OP_MEMTIME:
    case OP_CYCLES:
        return decode_counter_read(op);
    case OP_LOAD_ARGUMENTS:
    case OP_GLOBAL_LOAD:
    case OP_GLOBAL_STORE:
        return decode_memory(arena, tail, op);
    case OP_ALU:
        return decode_arithmetic(wave_size, op);
    default:
        return true;
    }
}

static Op decode(Arena *arena, const char *text, uint32_t wave_size)
{
    Op op = {.text = text, .opcode = OP_ALU};
    for (size_t index = 0; index < COUNT_OF(mnemonics) && op.opcode == OP_ALU; index++) {
        op.opcode =
            text_skip_any_case(&text, mnemonics[index].prefix) ? mnemonics[index].opcode : OP_ALU;
    }
    if (!decode_rest(arena, text, wave_size, &op)) {
        op.opcode = OP_UNKNOWN;
    }
    return op;
}

static void decode_statement(Arena *arena, const char *text, Program *program)
{
    const uint32_t wave_size = program->machine.wave_size;
    const char *joint = strstr(text, " :: ");
    if (joint == NULL) {
        LIST_PUSH(arena, &program->ops, decode(arena, text, wave_size));
        return;
    }
    Op first = decode(arena, arena_copy(arena, text, (size_t)(joint - text)), wave_size);
    const Op second = decode(arena, joint + strlen(" :: "), wave_size);
    first.text = text;
    first.is_dual = true;
    first.opcode = first.opcode == OP_ALU && second.opcode == OP_ALU ? OP_ALU : OP_UNKNOWN;
    LIST_PUSH(arena, &program->ops, first);
    LIST_PUSH(arena, &program->ops, second);
}

static bool loads_an_address(const Op *first, const Op *end, const Op *access)
{
    const VgprRange address = instruction_address_operand(&access->ds, &access->ds_spelling);
    for (const Op *op = first; op < end; op++) {
        const VgprRange loaded = op->ds_spelling.operands[0];
        if (op->opcode == OP_DS && op->ds.operation->returns && address.count > 0 &&
            address.first - loaded.first < loaded.count) {
            return true;
        }
    }
    return false;
}

/* DS accesses through addresses that stay put, waits, and a counter that falls by one. */
static bool is_timed_loop(const Op *first, const Op *branch)
{
    if (branch->test != TEST_SCC || !branch->wants_zero || first >= branch) {
        return false;
    }
    const Op *counter = branch - 1;
    for (const Op *op = first; op < counter; op++) {
        if (op->opcode == OP_DS ? loads_an_address(first, counter, op)
                                : op->opcode != OP_WAIT && op->opcode != OP_IGNORE) {
            return false;
        }
    }
    const Alu *alu = &counter->alu;
    return counter->opcode == OP_ALU && alu->first == STEP_SUBTRACT && alu->sets_scc &&
           !alu->is_signed && !alu->reads_flag && alu->result.count == 1 &&
           alu->sources[0].count == 1 && alu->result.value == alu->sources[0].value &&
           alu->sources[1].count == 0 && alu->sources[1].value == 1;
}

Program sim_program_decode(Arena *arena, const Function *function, const Target *target,
                           KernelDescriptor descriptor)
{
    Program program = {.descriptor = descriptor,
                       .machine = {*target, descriptor.wave_size, descriptor.mode}};
    size_t *first_ops = NEW(arena, size_t, function->statements.count);
    for (size_t index = 0; index < function->statements.count; index++) {
        first_ops[index] = program.ops.count;
        decode_statement(arena, function->statements.items[index].text, &program);
    }
    for (size_t index = 0; index < function->statements.count; index++) {
        Op *op = &program.ops.items[first_ops[index]];
        size_t statement = 0;
        if (listing_branch_target(function, index, &statement)) {
            op->target = first_ops[statement];
            op->ends_timed_loop = is_timed_loop(&program.ops.items[op->target], op);
            program.ops.items[op->target].starts_timed_loop |= op->ends_timed_loop;
        } else if (op->opcode == OP_BRANCH) {
            op->opcode = OP_UNKNOWN;
        }
    }
    return program;
}
