/* Three modes change the meaning of a vector instruction without showing in its text:
 *
 *   s_set_vgpr_msb     gfx1250 adds 256, 512 or 768 to the number of each operand's register
 *   s_set_gpr_idx_on   gfx9 adds M0 to those numbers
 *   s_setvskip         gfx9 skips the instruction
 *
 * A forward data-flow analysis finds, for each op, which bits of the modes may be set and which may
 * be clear. So a label is read in the modes of the branches that lead to it, and not in those of
 * the line above. All modes are off where a function starts, as LLVM's calling convention has it.
 */
#include "gpu/interpreter/modes.h"

#include "base/text.h"
#include "gpu/interpreter/opcode.h"

#include <string.h>

enum {
    VGPR_MSBS = 0xff,
    SKIPS_VECTORS = 1 << 8,
    INDEXES = 1 << 9,
    INDEXES_RESULT = 1 << 10, /* it counts only with INDEXES */
    ALL_MODES = (1 << 11) - 1
};

/* A bit that is in both is unknown. Both are empty for an op that nothing has reached. */
typedef struct {
    uint32_t may_be_set;
    uint32_t may_be_clear;
} Modes;

static const Modes at_entry = {INDEXES_RESULT, ALL_MODES};

static Modes assign(Modes modes, uint32_t bits, uint32_t value)
{
    return (Modes){(modes.may_be_set & ~bits) | (value & bits),
                   (modes.may_be_clear & ~bits) | (~value & bits)};
}

static Modes forget(Modes modes, uint32_t bits)
{
    return (Modes){modes.may_be_set | bits, modes.may_be_clear | bits};
}

/* The modes that these bits of the MODE register hold. */
static uint32_t modes_in(uint64_t bits, const Family *family)
{
    if (family->generation == 9) {
        return ((bits >> 27 & 1) != 0 ? INDEXES : 0) | ((bits >> 28 & 1) != 0 ? SKIPS_VECTORS : 0);
    }
    return family->isa == ISA_GFX1250 && (bits >> 12 & VGPR_MSBS) != 0 ? VGPR_MSBS : 0;
}

static Modes after_setreg(Modes modes, const Op *op, const Family *family)
{
    const uint64_t field = ones(op->field.count) << op->field.first;
    const Operand value = op->sources[1];
    const uint64_t may_be_set =
        value.kind == OPERAND_CONSTANT ? value.constant << op->field.first : UINT64_MAX;
    const uint32_t written = modes_in(field, family);
    /* A field that holds only some of the MSBs leaves the others as they are. */
    const bool is_partial = written == VGPR_MSBS && (~field >> 12 & VGPR_MSBS) != 0;
    return is_partial || modes_in(field & may_be_set, family) != 0 ? forget(modes, written)
                                                                   : assign(modes, written, 0);
}

static Modes after(Modes modes, const Op *op, uint32_t word, const Family *family)
{
    const Operand *sources = op->sources;
    const char *name = op->kind == OP_STATE ? op->opcode->name : "";
    if (text_equal(name, "s_set_vgpr_msb")) {
        return assign(modes, VGPR_MSBS, (uint32_t)sources[0].constant);
    }
    if (text_equal(name, "s_setvskip")) {
        const bool turns_off = sources[0].kind == OPERAND_CONSTANT && sources[0].constant == 0;
        return turns_off ? assign(modes, SKIPS_VECTORS, 0) : forget(modes, SKIPS_VECTORS);
    }
    if (text_equal(name, "s_set_gpr_idx_on")) {
        enum { RESULT_BIT = 11 };
        const bool spares_result = word != 0 && (word >> RESULT_BIT & 1) == 0;
        return assign(modes, INDEXES | INDEXES_RESULT, spares_result ? INDEXES : ALL_MODES);
    }
    if (text_equal(name, "s_set_gpr_idx_off")) {
        return assign(modes, INDEXES, 0);
    }
    if (text_starts(name, "s_setreg") && op->field.id == HARDWARE_MODE) {
        return after_setreg(modes, op, family);
    }
    /* M0 says which operands are indexed. */
    const bool writes_m0 =
        operands_overlap(op->results[0], operand_registers(OPERAND_SCALAR, SGPR_M0, 1));
    return writes_m0 && !text_equal(name, "s_set_gpr_idx_idx") ? forget(modes, INDEXES_RESULT)
                                                               : modes;
}

bool modes_may_change(const Op *op, const Family *family)
{
    return (after(at_entry, op, 0, family).may_be_set & ~at_entry.may_be_set) != 0;
}

typedef struct {
    Arena *arena;
    Modes *before; /* each op */
    LIST(size_t) pending;
} Analysis;

static void arrive(Analysis *analysis, size_t index, Modes modes)
{
    Modes *known = &analysis->before[index];
    if ((modes.may_be_set & ~known->may_be_set) != 0 ||
        (modes.may_be_clear & ~known->may_be_clear) != 0) {
        known->may_be_set |= modes.may_be_set;
        known->may_be_clear |= modes.may_be_clear;
        LIST_PUSH(analysis->arena, &analysis->pending, index);
    }
}

static bool falls_through(const Op *op)
{
    if (op->kind == OP_JUMP) {
        return op->results[0].kind != OPERAND_NONE;
    }
    return op->kind != OP_END && (op->kind != OP_BRANCH || op->sources[0].kind != OPERAND_NONE);
}

static const Modes *find_modes(Arena *arena, const Family *family, const Function *function,
                               const Op *ops)
{
    const size_t count = function->statements.count;
    Analysis analysis = {arena, .before = NEW(arena, Modes, count)};
    /* What no branch reaches is entered by a call or a far jump, unless it is only padding. */
    for (size_t start = 0; start < count; start++) {
        const Modes known = analysis.before[start];
        if ((known.may_be_set | known.may_be_clear) == 0 && ops[start].kind != OP_HINT) {
            arrive(&analysis, start, at_entry);
        }
        while (analysis.pending.count > 0) {
            const size_t index = analysis.pending.items[--analysis.pending.count];
            const Op *op = &ops[index];
            const Modes modes =
                after(analysis.before[index], op, function->statements.items[index].word, family);
            if (op->kind == OP_BRANCH && op->target != NO_TARGET) {
                arrive(&analysis, op->target, modes);
            }
            if (falls_through(op) && index + 1 < count) {
                arrive(&analysis, index + 1, modes);
            }
        }
    }
    return analysis.before;
}

static bool have_same_registers(const Op *one, const Op *other)
{
    bool are_same = true;
    for (; one != NULL && other != NULL; one = one->partner, other = other->partner) {
        are_same &= memcmp(one->results, other->results, sizeof one->results) == 0 &&
                    memcmp(one->sources, other->sources, sizeof one->sources) == 0;
    }
    return are_same;
}

static void add_msbs(Arena *arena, const Decoder *decoder, const Statement *statement, Modes modes,
                     Op *op)
{
    const uint32_t most = modes.may_be_set & VGPR_MSBS;
    const uint32_t least = ~modes.may_be_clear & VGPR_MSBS;
    Op lowest = {0};
    *op = (Op){0};
    decoder_decode(arena, decoder, statement, most, op);
    if (least != most) {
        decoder_decode(arena, decoder, statement, least, &lowest);
        if (!have_same_registers(op, &lowest)) {
            family_give_up(op);
        }
    }
}

/* For an instruction that may not run, or may read other registers than it names. */
static void make_unknown(Op *op)
{
    if (op->may_use_lds) {
        op->kind = OP_DS;
        op->ds = (Instruction){0};
    } else if (op->kind == OP_MEMORY) {
        op->memory.has_other_modifier = true;
    } else if (op->kind == OP_ALU || op->kind == OP_UNKNOWN) {
        op->kind = OP_UNKNOWN;
        op->is_compare = false;
        if (op->partner != NULL) {
            op->results[1] = op->partner->results[0];
            op->partner = NULL;
        }
    }
}

static void apply(Arena *arena, const Decoder *decoder, const Statement *statement, Modes modes,
                  Op *op)
{
    const uint32_t on = modes.may_be_set;
    const bool is_target = op->is_target;
    if (op->kind == OP_JUMP && (on & ~at_entry.may_be_set) != 0) {
        family_give_up(op); /* the code there would be read with all modes off */
    } else if (!text_starts(statement->text, "s_")) {
        if ((on & VGPR_MSBS) != 0) {
            add_msbs(arena, decoder, statement, modes, op);
        }
        const bool is_indexed = (on & INDEXES) != 0 && text_starts(statement->text, "v_");
        if (is_indexed || (on & SKIPS_VECTORS) != 0) {
            make_unknown(op);
        }
        op->is_relative |=
            is_indexed && (on & INDEXES_RESULT) != 0 && op->results[0].kind == OPERAND_VECTOR;
    }
    op->is_target = is_target;
}

void modes_apply(Arena *arena, const Decoder *decoder, const Function *function, Op *ops)
{
    SCRATCH_ARENA(scratch);
    const Modes *before = find_modes(&scratch, decoder_family(decoder), function, ops);
    for (size_t index = 0; index < function->statements.count; index++) {
        apply(arena, decoder, &function->statements.items[index], before[index], &ops[index]);
    }
}
