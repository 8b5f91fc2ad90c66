/* Decodes each statement of a function, and then settles what one statement cannot tell: which op a
 * branch leads to, and which modes are in force. */
#include "gpu/interpreter/program.h"

#include "gpu/interpreter/modes.h"
#include "gpu/interpreter/opcode.h"

bool program_find(const Program *program, uint64_t address, size_t *index)
{
    size_t end = program->ops.count;
    for (*index = 0; *index < end;) {
        const size_t middle = *index + (end - *index) / 2;
        if (program->ops.items[middle].address < address) {
            *index = middle + 1;
        } else {
            end = middle;
        }
    }
    return *index < program->ops.count && program->ops.items[*index].address == address;
}

/* The decoder leaves the label's address among the sources. */
static void resolve_label(Program *program, Op *op)
{
    size_t place = 0;
    while (place < MOST_SOURCES && op->opcode->sources[place] != FORM_LABEL) {
        place++;
    }
    if (place == MOST_SOURCES) {
        return;
    }
    Operand *label = &op->sources[place];
    size_t target = 0;
    op->target = NO_TARGET;
    if (label->kind == OPERAND_CONSTANT && program_find(program, label->constant, &target)) {
        op->target = (uint32_t)target;
        program->ops.items[target].is_target = true;
    }
    if (op->kind == OP_BRANCH) {
        *label = (Operand){0};
    }
}

static uint32_t vectors_needed(const Op *op, uint32_t count)
{
    for (; op != NULL; op = op->partner) {
        for (size_t index = 0; index < MOST_RESULTS + MOST_SOURCES; index++) {
            const Operand *operand =
                index < MOST_RESULTS ? &op->results[index] : &op->sources[index - MOST_RESULTS];
            if (operand->kind == OPERAND_VECTOR && operand->first + operand->count > (int)count) {
                count = (uint32_t)operand->first + operand->count;
            }
        }
    }
    return count;
}

/* The index may be any number. One below 0 stays within a tuple, as LLVM uses it. */
static Operand relative_reach(Operand base, uint32_t vectors)
{
    enum { WIDEST_TUPLE = 32 };
    const uint32_t end = base.kind == OPERAND_VECTOR ? vectors : SGPR_VCC;
    const uint32_t first = base.first > WIDEST_TUPLE ? base.first - WIDEST_TUPLE : 0;
    return base.count > 0 && base.first < end ? operand_registers(base.kind, first, end - first)
                                              : base;
}

/* A register that the function never names matters only if other code may read it. */
static void widen_relative_results(const Program *program)
{
    uint32_t vectors = program->vectors;
    LIST_EACH (op, &program->ops) {
        vectors = op->kind == OP_JUMP ? program->register_file : vectors;
    }
    LIST_EACH (op, &program->ops) {
        for (size_t index = 0; op->is_relative && index < MOST_RESULTS; index++) {
            op->results[index] = relative_reach(op->results[index], vectors);
        }
    }
}

Program program_decode(Arena *arena, const Decoder *decoder, const Function *function)
{
    const Family *family = decoder_family(decoder);
    Program program = {{NEW(arena, Op, function->statements.count), function->statements.count},
                       .vectors = 3, /* a kernel starts with its ids in up to three VGPRs */
                       .register_file =
                           family->isa == ISA_GFX1250 ? VECTOR_COUNT : FIRST_AGPR + AGPR_COUNT};
    for (size_t index = 0; index < program.ops.count; index++) {
        decoder_decode(arena, decoder, &function->statements.items[index], 0,
                       &program.ops.items[index]);
    }
    bool changes_modes = false;
    LIST_EACH (op, &program.ops) {
        if ((op->kind == OP_BRANCH || op->kind == OP_JUMP) && op->opcode != NULL) {
            resolve_label(&program, op);
        }
        changes_modes = changes_modes || (op->kind == OP_STATE && modes_may_change(op, family));
    }
    if (changes_modes) {
        modes_apply(arena, decoder, function, program.ops.items);
    }
    bool has_relative = false;
    LIST_EACH (op, &program.ops) {
        program.vectors = vectors_needed(op, program.vectors);
        has_relative |= op->is_relative;
    }
    if (has_relative) {
        widen_relative_results(&program);
    }
    return program;
}
