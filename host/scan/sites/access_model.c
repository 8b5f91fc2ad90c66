#include "scan/sites/access_model.h"

#include "base/text.h"

static const Layout no_layout = {.evidence = EVIDENCE_NONE, .credit = ""};

static const Layout *find_layout(Arena *arena, LayoutCache *cache, const Machine *machine,
                                 const Instruction *instruction, bool is_ds)
{
    const char *name =
        text_join(arena, is_ds ? "" : "like", " ", operation_name(instruction->operation));
    Layout *layout = map_find(&cache->by_name, name);
    if (layout == NULL) {
        layout = MAP_ITEM(cache->arena, &cache->by_name, name, Layout);
        *layout = bank_file_find(cache->banks, machine, instruction);
        /* Nothing is published on the lane groups of flat and direct accesses. */
        if (!is_ds) {
            layout->evidence = MAX(layout->evidence, EVIDENCE_ASSUMED);
        }
    }
    return layout;
}

static Instruction *plain_instruction(Arena *arena, AccessClass direction, uint32_t bytes)
{
    const Operation *operation = operation_plain(direction, ADDRESSING_ONE, bytes);
    return operation != NULL ? NEW_COPY(arena, Instruction, instruction_make(operation)) : NULL;
}

AccessModel access_model(Arena *arena, LayoutCache *layouts, const Machine *machine, const Op *op)
{
    AccessModel model = {VIA_DS, .layout = &no_layout};
    if (op->kind == OP_JUMP || op->kind == OP_BRANCH) {
        model.kind = VIA_CALL;
    } else if (op->kind == OP_MEMORY && op->memory.uses_lds) {
        model.kind = VIA_DIRECT;
        if (machine->target.family->generation < 12) {
            const bool is_load = op->memory.direction == ACCESS_READ;
            model.instruction =
                plain_instruction(arena, is_load ? ACCESS_WRITE : ACCESS_READ, op->memory.bytes);
        }
    } else if (op->kind == OP_MEMORY) {
        model.kind = VIA_FLAT;
        model.instruction = plain_instruction(arena, op->memory.direction, op->memory.bytes);
    } else if (op->kind == OP_DS && op->ds.operation != NULL) {
        model.instruction = &op->ds;
    }
    if (model.instruction == NULL) {
        return model;
    }
    model.layout = find_layout(arena, layouts, machine, model.instruction, model.kind == VIA_DS);
    if (model.instruction->operation->addressing == ADDRESSING_LANE_ID) {
        Instruction *plain = plain_instruction(arena, op->ds.direction, op->ds.bytes);
        plain->offsets[0] = op->ds.offsets[0];
        model = (AccessModel){VIA_ADDTID, plain, model.layout};
    }
    return model;
}
