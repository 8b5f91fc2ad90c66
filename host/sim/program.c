#include "sim/program.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

/* All that clang 15 to 22 makes of the template, by prefix; the first match counts. */
static const struct {
    const char *prefix;
    Opcode opcode;
} mnemonics[] = {
    {"s_nop ", OP_IGNORE},
    {"s_clause ", OP_IGNORE},
    {"s_delay_alu ", OP_IGNORE},
    {"s_wait_alu ", OP_IGNORE},
    {"s_waitcnt_depctr ", OP_IGNORE},
    {"s_inst_prefetch ", OP_IGNORE},
    {"s_set_inst_prefetch_distance ", OP_IGNORE},
    {"s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)", OP_IGNORE},
    {"s_barrier_signal ", OP_IGNORE},
    {"buffer_gl0_inv", OP_IGNORE},
    {"global_inv", OP_IGNORE},
    {"global_wb", OP_IGNORE},
    {"s_endpgm", OP_END},
    {"s_barrier", OP_BARRIER},
    {"s_waitcnt_vscnt null, 0x0", OP_STORE_WAIT},
    {"s_waitcnt ", OP_WAIT},
    {"s_wait_", OP_WAIT},
    {"s_branch ", OP_BRANCH},
    {"s_cbranch_scc1 ", OP_BRANCH_IF},
    {"s_cbranch_scc0 ", OP_BRANCH_UNLESS},
    {"s_mov_b32 ", OP_MOVE},
    {"s_mov_b64 ", OP_MOVE},
    {"v_min_u32_e32 ", OP_MINIMUM},
    {"s_cmp_lt_u32 ", OP_BELOW},
    {"s_cmp_ge_u32 ", OP_NOT_BELOW},
    {"s_sub_i32 ", OP_SUBTRACT},
    {"s_sub_co_i32 ", OP_SUBTRACT},
    {"v_mov_b32_e32 ", OP_MOVE},
    {"v_mov_b64_e32 ", OP_MOVE},
    {"v_dual_mov_b32 ", OP_MOVE},
    {"v_pk_mov_b32 ", OP_MOVE},
    {"s_add_i32 ", OP_ADD},
    {"s_add_co_i32 ", OP_ADD},
    {"v_add_u32_e32 ", OP_ADD},
    {"v_add_nc_u32_e32 ", OP_ADD},
    {"v_dual_add_nc_u32 ", OP_ADD},
    {"s_sub_u32 ", OP_SUBTRACT},
    {"s_sub_co_u32 ", OP_SUBTRACT},
    {"s_subb_u32 ", OP_SUBTRACT_BORROW},
    {"s_sub_nc_u64 ", OP_SUBTRACT_64},
    {"s_lshl_b32 ", OP_SHIFT},
    {"v_lshlrev_b32_e32 ", OP_SHIFT_REVERSED},
    {"v_dual_lshlrev_b32 ", OP_SHIFT_REVERSED},
    {"s_cmp_eq_u32 ", OP_EQUAL},
    {"s_cmp_lg_u32 ", OP_NOT_EQUAL},
    {"s_cselect_b32 ", OP_SELECT},
    {"s_memtime ", OP_MEMTIME},
    {"s_getreg_b32 ", OP_CYCLES_LOW},
    {"s_load_dword", OP_LOAD_ARGUMENTS},
    {"s_load_b", OP_LOAD_ARGUMENTS},
    {"global_load_dword", OP_GLOBAL_LOAD},
    {"global_load_b32 ", OP_GLOBAL_LOAD},
    {"global_load_b128 ", OP_GLOBAL_LOAD},
    {"global_store_dword", OP_GLOBAL_STORE},
    {"global_store_b32 ", OP_GLOBAL_STORE},
    {"global_store_b64 ", OP_GLOBAL_STORE},
    {"global_store_b128 ", OP_GLOBAL_STORE},
    {"ds_", OP_DS},
};

static bool decode_operand(const char **cursor, Operand *operand)
{
    const bool vector = **cursor == 'v';
    if (vector || **cursor == 's') {
        /* An SGPR range is spelled like a VGPR range. */
        char spelled[16];
        snprintf(spelled, sizeof spelled, "v%s", *cursor + 1);
        const char *end = spelled;
        VgprRange range = {0};
        if (!instruction_skip_vgprs(&end, &range)) {
            return false;
        }
        *cursor += end - spelled;
        *operand = (Operand){range.first + (vector ? FIRST_VGPR : 0), range.count};
        return operand->value + operand->count <= (vector ? REGISTER_COUNT : FIRST_VGPR);
    }
    if (text_skip(cursor, "m0")) {
        *operand = (Operand){SGPR_M0, 1};
    } else if (text_skip(cursor, "exec")) {
        *operand = (Operand){SGPR_EXEC, text_skip(cursor, "_lo") ? 1 : 2};
    } else if (text_skip(cursor, "ttmp9")) {
        *operand = (Operand){SGPR_TTMP9, 1};
    } else if (!text_skip(cursor, "null")) {
        const bool negative = text_skip(cursor, "-");
        if (!text_skip_number(cursor, &operand->value)) {
            return false;
        }
        operand->value = negative ? 0 - operand->value : operand->value;
    }
    return true;
}

static bool decode_operands(Op *op)
{
    const char *cursor = strchrnul(op->text, ' ');
    for (size_t index = 0; index < COUNT_OF(op->operands); index++) {
        if (!text_skip(&cursor, index == 0 ? " " : ", ")) {
            break;
        }
        if (op->opcode == OP_CYCLES_LOW && index == 1) {
            op->opcode = text_equal(cursor, "hwreg(HW_REG_SHADER_CYCLES_HI)") ? OP_CYCLES_HIGH
                                                                              : OP_CYCLES_LOW;
            return text_starts(cursor, "hwreg(HW_REG_SHADER_CYCLES");
        }
        if (!decode_operand(&cursor, &op->operands[index])) {
            return false;
        }
    }
    if (text_skip(&cursor, " offset:")) {
        text_skip_number(&cursor, &op->offset);
    }
    /* Only the form that copies a pair is known. */
    if (text_starts(op->text, "v_pk_mov_b32 ")) {
        return text_equal(cursor, " op_sel:[0,1]") &&
               op->operands[1].value == op->operands[2].value;
    }
    return *cursor == '\0';
}

static bool decode_wait(Op *op)
{
    static const struct {
        const char *spelling;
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
        const char *at = strstr(op->text, fields[index].spelling);
        uint32_t count = 0;
        if (at != NULL && text_skip(&at, fields[index].spelling) && text_skip_number(&at, &count)) {
            op->waits[fields[index].counter] = count >> fields[index].shift & 0xff;
        }
    }
    return strstr(op->text, "cnt") != NULL;
}

static Op decode(const char *text)
{
    Op op = {.text = text};
    for (size_t index = 0; index < COUNT_OF(mnemonics) && op.opcode == OP_UNKNOWN; index++) {
        op.opcode =
            text_starts(text, mnemonics[index].prefix) ? mnemonics[index].opcode : OP_UNKNOWN;
    }
    bool understood = true;
    if (op.opcode == OP_WAIT) {
        understood = decode_wait(&op);
    } else if (op.opcode == OP_DS) {
        Error ignored;
        understood = instruction_parse(&text, &op.ds, &op.ds_spelling, &ignored) &&
                     !op.ds_spelling.is_variant && strstr(op.text, " a") == NULL;
    } else if (op.opcode >= OP_MOVE) {
        understood = decode_operands(&op);
    }
    op.opcode = understood ? op.opcode : OP_UNKNOWN;
    return op;
}

static bool loads_an_address(const Op *first, const Op *end, const Op *access)
{
    const uint32_t address = instruction_address_operand(&access->ds, &access->ds_spelling).first;
    for (const Op *op = first; op < end; op++) {
        const VgprRange loaded = op->ds_spelling.operands[0];
        if (op->opcode == OP_DS && op->ds.direction == DIRECTION_READ &&
            address - loaded.first < loaded.count) {
            return true;
        }
    }
    return false;
}

/* DS accesses through addresses that stay put, waits, and a counter that falls by one. */
static bool is_timed_loop(const Op *first, const Op *branch)
{
    if (branch->opcode != OP_BRANCH_UNLESS || first >= branch) {
        return false;
    }
    const Op *counter = branch - 1;
    for (const Op *op = first; op < counter; op++) {
        if (op->opcode == OP_DS ? loads_an_address(first, counter, op)
                                : op->opcode != OP_WAIT && op->opcode != OP_IGNORE) {
            return false;
        }
    }
    const Operand *operands = counter->operands;
    return counter->opcode == OP_SUBTRACT && operands[1].count == 1 &&
           operands[0].value == operands[1].value && operands[2].count == 0 &&
           operands[2].value == 1;
}

Program program_decode(Arena *arena, const Function *function, const Target *target,
                       KernelDescriptor descriptor)
{
    Program program = {.descriptor = descriptor,
                       .machine = {*target, descriptor.wave_size, descriptor.mode}};
    size_t *first_ops = NEW(arena, size_t, function->statements.count);
    for (size_t index = 0; index < function->statements.count; index++) {
        first_ops[index] = program.ops.count;
        const char *text = function->statements.items[index].text;
        /* The two halves of a dual-issue instruction run one after the other. */
        const char *joint = strstr(text, " :: ");
        if (joint != NULL) {
            LIST_PUSH(arena, &program.ops, decode(arena_copy(arena, text, (size_t)(joint - text))));
        }
        LIST_PUSH(arena, &program.ops, decode(joint != NULL ? joint + strlen(" :: ") : text));
    }
    for (size_t index = 0; index < function->statements.count; index++) {
        Op *op = &program.ops.items[first_ops[index]];
        size_t statement = 0;
        if (listing_branch_target(function, index, &statement)) {
            op->target = first_ops[statement];
            op->ends_timed_loop = is_timed_loop(&program.ops.items[op->target], op);
            program.ops.items[op->target].starts_timed_loop |= op->ends_timed_loop;
        } else if (op->opcode >= OP_BRANCH && op->opcode <= OP_BRANCH_UNLESS) {
            op->opcode = OP_UNKNOWN;
        }
    }
    return program;
}
