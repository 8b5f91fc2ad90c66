/* Most of a kernel computes its data, which no address depends on. The rest is the backward slice
 * of its LDS addresses and branches. Liveness analysis finds it: passes from the last block to the
 * first, to a fixpoint, in which an instruction's sources are live only if its results are.
 *
 * A vector instruction writes only the lanes that are on, so it does not kill the others:
 *
 *     s_and_saveexec_b64 s[4:5], vcc
 *     v_mov_b32 v1, 0
 *     s_or_b64 exec, exec, s[4:5]
 *     ds_read_b32 v2, v1
 *
 * Going up past the s_or, v1 becomes live under the saved mask s[4:5]. It stays so above the v_mov,
 * and until the instruction that saves that mask. */
#include "scan/explorer/slice.h"

#include "gpu/interpreter/opcode.h"

#include <string.h>

enum { ARGUMENT_VGPRS = 32 /* in LLVM's calling convention */ };

static uint32_t first_bit(Operand operand)
{
    return operand.first + (operand.kind == OPERAND_VECTOR ? 64U * SCALAR_SET_WORDS : 0);
}

static uint32_t register_count(Operand operand)
{
    return operand.kind == OPERAND_VECTOR || operand.kind == OPERAND_SCALAR ? operand.count : 0;
}

void register_set_add(RegisterSet *set, Operand operand)
{
    const uint32_t first = first_bit(operand);
    for (uint32_t bit = first; bit < first + register_count(operand); bit++) {
        set->words[bit / 64] |= UINT64_C(1) << bit % 64;
    }
}

/* True if any of its registers was there. */
static bool set_remove(RegisterSet *set, Operand operand)
{
    const uint32_t first = first_bit(operand);
    uint64_t found = 0;
    for (uint32_t bit = first; bit < first + register_count(operand); bit++) {
        found |= set->words[bit / 64] & UINT64_C(1) << bit % 64;
        set->words[bit / 64] &= ~(UINT64_C(1) << bit % 64);
    }
    return found != 0;
}

static bool set_meets(const RegisterSet *set, Operand operand)
{
    RegisterSet copy = *set;
    return set_remove(&copy, operand);
}

static bool set_unite(RegisterSet *set, const RegisterSet *other)
{
    uint64_t added = 0;
    for (size_t word = 0; word < COUNT_OF(set->words); word++) {
        added |= other->words[word] & ~set->words[word];
        set->words[word] |= other->words[word];
    }
    return added != 0;
}

/* Turns the registers that are wanted after the instruction into those wanted before it. */
static void trace_back(RegisterSet *wanted, const Op *op)
{
    const Op *halves[] = {op, op->partner};
    bool is_wanted[] = {false, false};
    for (size_t half = 0; half < 2 && halves[half] != NULL; half++) {
        for (size_t index = 0; index < MOST_RESULTS; index++) {
            is_wanted[half] |= set_remove(wanted, halves[half]->results[index]);
        }
    }
    for (size_t half = 0; half < 2 && op->kind == OP_ALU; half++) {
        for (size_t index = 0; is_wanted[half] && index < MOST_SOURCES; index++) {
            register_set_add(wanted, halves[half]->sources[index]);
        }
    }
}

static bool has_trait(const Op *op, OpcodeTrait trait)
{
    return op->opcode != NULL && (op->opcode->traits & trait) != 0;
}

/* Notes that these vectors are read in the lanes of the mask; true if any is new. Once the list is
 * full, its last entry becomes ANY_MASK and takes the rest. */
static bool keep_live_under(LiveSets *sets, uint32_t mask, RegisterSet vectors)
{
    memset(vectors.words, 0, SCALAR_SET_WORDS * sizeof *vectors.words);
    for (size_t index = 0;; index++) {
        LiveUnderMask *entry = &sets->under_masks[index];
        if (index == sets->mask_count) {
            *entry =
                (LiveUnderMask){.mask = ++sets->mask_count < MOST_SAVED_MASKS ? mask : ANY_MASK};
        }
        if (entry->mask == mask || index + 1 == MOST_SAVED_MASKS) {
            entry->mask = entry->mask == mask ? mask : ANY_MASK;
            return set_unite(&entry->vectors, &vectors);
        }
    }
}

/* The lanes that the op's result turns on are those of its sources. A mask that is made of EXEC or
 * by a comparison has only lanes that are on here. */
static void keep_live_under_sources(LiveSets *sets, const Op *op, RegisterSet vectors,
                                    bool sets_exec)
{
    ARRAY_EACH (source, op->sources) {
        if (has_trait(op, READS_LANE) || (sets_exec && source->kind == OPERAND_CONSTANT)) {
            keep_live_under(sets, ANY_MASK, vectors);
        } else if (source->kind == OPERAND_SCALAR && source->first < SGPR_EXEC &&
                   !has_trait(op, VALU)) {
            keep_live_under(sets, source->first, vectors);
        }
    }
}

/* Follows the saved masks back over an instruction that writes a scalar. */
static void trace_masks(LiveSets *sets, const Op *op, Operand result)
{
    const bool only_narrows = op->narrows_exec;
    if (result.first == SGPR_EXEC && !only_narrows) {
        keep_live_under_sources(sets, op, sets->live, true);
    }
    for (size_t index = 0; index < sets->mask_count; index++) {
        const LiveUnderMask entry = sets->under_masks[index];
        if (entry.mask == result.first) {
            sets->under_masks[index] = sets->under_masks[--sets->mask_count];
            if (!only_narrows) {
                keep_live_under_sources(sets, op, entry.vectors, false);
            }
            return;
        }
    }
}

/* Any store but a global one may be a spill, which is read back later. */
static bool has_effect(const Op *op)
{
    const bool may_spill = op->kind == OP_MEMORY && op->memory.direction != ACCESS_READ &&
                           op->memory.space != SPACE_GLOBAL;
    return may_spill || op->kind == OP_BRANCH || op->kind == OP_JUMP || op->kind == OP_END;
}

/* The sizes have 16 bits each, and lie at a fixed place. */
static bool may_read_block(const Op *op)
{
    return op->kind == OP_MEMORY && op->memory.direction == ACCESS_READ &&
           (op->memory.space == SPACE_SCALAR
                ? op->memory.bytes <= 16 && op->sources[SOURCE_OFFSET].kind != OPERAND_SCALAR
                : op->memory.bytes == 2 && op->sources[SOURCE_BASE].kind == OPERAND_SCALAR);
}

/* True if any of its results is live. Those that it writes whole are not, before it. */
static bool kill_results(LiveSets *sets, const Op *op)
{
    bool is_read = false;
    ARRAY_EACH (result, op->results) {
        if (register_count(*result) == 0) {
            continue;
        }
        const bool keeps_some =
            (result->modifiers & MODIFIER_KEEP_REST) != 0 || has_trait(op, WRITES_LANE);
        is_read |= keeps_some ? set_meets(&sets->live, *result) : set_remove(&sets->live, *result);
        if (result->kind == OPERAND_SCALAR) {
            is_read |= operands_overlap(*result, operand_registers(OPERAND_SCALAR, SGPR_EXEC, 2));
            trace_masks(sets, op, *result);
        }
    }
    for (size_t index = 0; is_read && index < sets->mask_count; index++) {
        set_unite(&sets->live, &sets->under_masks[index].vectors);
    }
    return is_read;
}

/* Turns the registers that are live after the instruction into those live before it. True if it is
 * needed. */
static bool transfer(LiveSets *sets, const Op *op, const Slice *slice)
{
    bool is_needed =
        kill_results(sets, op) || has_effect(op) || (slice->watches_block && may_read_block(op));
    is_needed |= op->partner != NULL && kill_results(sets, op->partner);
    /* Data from the LDS or from global memory is unknown whatever the address, so the address,
     * which is often much of a kernel's work, need not be worked out for it. */
    const bool is_lds = op->kind == OP_DS && op->ds.direction != ACCESS_CROSSLANE;
    const bool is_global = op->kind == OP_MEMORY && op->memory.space == SPACE_GLOBAL &&
                           op->sources[SOURCE_BASE].kind == OPERAND_NONE;
    const bool needs_sources = is_needed && !is_lds && (!is_global || slice->follows_pointers);
    for (const Op *half = op; needs_sources && half != NULL;
         half = half == op ? op->partner : NULL) {
        for (size_t index = 0; index < MOST_SOURCES; index++) {
            register_set_add(&sets->live, half->sources[index]);
        }
        if (has_trait(half, READS_LANE) && half->sources[0].kind == OPERAND_VECTOR) {
            RegisterSet read = {0};
            register_set_add(&read, half->sources[0]);
            keep_live_under(sets, ANY_MASK, read);
        }
    }
    return is_needed;
}

static bool live_sets_unite(LiveSets *sets, const LiveSets *other)
{
    bool learned = other->matters && !sets->matters;
    sets->matters |= other->matters;
    learned |= set_unite(&sets->addressing, &other->addressing);
    learned |= set_unite(&sets->branching, &other->branching);
    learned |= set_unite(&sets->live, &other->live);
    for (size_t index = 0; index < other->mask_count; index++) {
        learned |= keep_live_under(sets, other->under_masks[index].mask,
                                   other->under_masks[index].vectors);
    }
    return learned;
}

static LiveSets live_out(const Program *program, const BasicBlock *block, const Slice *slice)
{
    LiveSets sets = {0};
    const uint32_t successors[] = {block->following, block->taken};
    for (size_t side = 0; side < 2; side++) {
        if (successors[side] != NO_BLOCK) {
            live_sets_unite(&sets, &slice->blocks[successors[side]]);
        }
    }
    const Op *last = &program->ops.items[block->end_op - 1];
    if ((last->kind == OP_JUMP || last->kind == OP_BRANCH) && block->taken == NO_BLOCK) {
        sets.matters = true;
        register_set_add(&sets.addressing, operand_registers(OPERAND_VECTOR, 0, ARGUMENT_VGPRS));
        memset(&sets.live, UINT8_MAX, sizeof sets.live);
        keep_live_under(&sets, ANY_MASK, sets.live);
    } else if (last->kind == OP_BRANCH && sets.matters) {
        register_set_add(&sets.branching, last->sources[0]);
    }
    return sets;
}

/* True if the block learned anything. */
static bool trace_block(const Program *program, const Flow *flow, size_t place, Slice *slice)
{
    const BasicBlock *block = &flow->items[place];
    LiveSets sets = live_out(program, block, slice);
    for (uint32_t index = block->end_op; index-- > block->first_op;) {
        const Op *op = &program->ops.items[index];
        if (sets.matters) {
            trace_back(&sets.addressing, op);
            trace_back(&sets.branching, op);
            slice->is_needed[index] = transfer(&sets, op, slice);
        }
        if (op->may_use_lds) {
            const Operand address = op_addresses_by_m0(op)
                                        ? operand_registers(OPERAND_SCALAR, SGPR_M0, 1)
                                        : op->sources[SOURCE_ADDRESS];
            sets.matters = slice->is_needed[index] = true;
            register_set_add(&sets.addressing, address);
            register_set_add(&sets.live, address);
            if (op->kind == OP_MEMORY) {
                register_set_add(&sets.live, op->sources[SOURCE_BASE]);
            }
        }
    }
    register_set_add(&sets.live, operand_registers(OPERAND_SCALAR, SGPR_EXEC, 2));
    return live_sets_unite(&slice->blocks[place], &sets);
}

bool program_is_self_contained(const Program *program)
{
    LIST_EACH (op, &program->ops) {
        if (op->kind == OP_JUMP || op->reads_pc) {
            return false;
        }
    }
    return true;
}

/* Whether it is a comparison, or logic on `masks`. With no lane on, those leave a mask as it was.
 */
static bool makes_mask(const Op *op, const RegisterSet *masks, uint32_t wave_size)
{
    if (has_trait(op, VALU) || op->is_compare) {
        return true;
    }
    bool reads_mask = false;
    for (size_t index = 0; index < 2 && has_trait(op, LOGIC); index++) {
        const Operand source = op->sources[index];
        reads_mask |= source.kind == OPERAND_SCALAR && source.count == wave_size / 32 &&
                      register_set_has(masks, OPERAND_SCALAR, source.first);
    }
    return reads_mask;
}

/* Of the blocks from `first` up to `join`. */
static bool set_live_scalars(const Program *program, const Flow *flow, const Slice *slice,
                             uint32_t first, uint32_t join, uint32_t wave_size)
{
    RegisterSet masks = {0};
    register_set_add(&masks, operand_registers(OPERAND_SCALAR, SGPR_EXEC, 2));
    EACH (block, flow->items + first, join - first) {
        EACH (op, program->ops.items + block->first_op, block->end_op - block->first_op) {
            const bool is_mask = makes_mask(op, &masks, wave_size);
            ARRAY_EACH (result, op->results) {
                if (result->kind != OPERAND_SCALAR && !has_trait(op, WRITES_LANE)) {
                    continue;
                }
                if (is_mask) {
                    register_set_add(&masks, *result);
                } else if (result->first != SGPR_EXEC &&
                           set_meets(&slice->blocks[join].live, *result)) {
                    return true;
                } else if (result->first != SGPR_EXEC) {
                    set_remove(&masks, *result);
                }
            }
        }
    }
    return false;
}

Slice slice_find(Arena *arena, const Program *program, const Flow *flow, SliceOptions options,
                 uint32_t wave_size)
{
    Slice slice = {NEW(arena, LiveSets, flow->count), NEW(arena, bool, program->ops.count),
                   .follows_pointers =
                       options.has_given_arguments || !program_is_self_contained(program),
                   options.watches_block};
    /* A pass carries what is known across one more closing edge, so only loops need another. */
    size_t end = flow->count;
    while (end > 0) {
        size_t end_of_next_pass = 0;
        for (size_t place = end; place-- > 0;) {
            const size_t loop_end = flow->items[place].loop_end;
            if (trace_block(program, flow, place, &slice) && loop_end > end_of_next_pass) {
                end_of_next_pass = loop_end;
            }
        }
        end = end_of_next_pass;
    }
    for (uint32_t place = 0; place < flow->count; place++) {
        const BasicBlock *block = &flow->items[place];
        const Op *last = &program->ops.items[block->end_op - 1];
        slice.blocks[place].guards_scalars =
            last->kind == OP_BRANCH && last->sources[0].first == SGPR_EXEC &&
            block->post_dominator != NO_BLOCK && block->post_dominator > place &&
            set_live_scalars(program, flow, &slice, place + 1, block->post_dominator, wave_size);
    }
    return slice;
}
