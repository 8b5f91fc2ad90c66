/* A write kills the bytes that the whole group fills with it between two barriers, every time. The
 * flow graph then says whether a reader can be reached without passing it. */
#include "scan/sites/segments.h"

#include "scan/explorer/flow.h"

#include <string.h>

typedef struct {
    uint32_t first_segment, last_segment;
    bool has_barrier;
    bool repeats_barrier; /* it is in a loop that has one */
    bool is_masked;       /* a wave with no lane on may branch round it */
} BlockFacts;

static bool any_barrier(const BlockFacts *facts, uint32_t first, uint32_t end)
{
    for (uint32_t block = first; block < end; block++) {
        if (facts[block].has_barrier) {
            return true;
        }
    }
    return false;
}

static BlockFacts *cut_at_barriers(Arena *arena, const Program *program, const Flow *flow,
                                   uint32_t *segment_of_op, uint32_t *block_of_op,
                                   Workload *workload)
{
    BlockFacts *facts = NEW(arena, BlockFacts, flow->count);
    for (uint32_t index = 0; index < flow->count; index++) {
        const BasicBlock *block = &flow->items[index];
        uint32_t segment = facts[index].first_segment = (uint32_t)workload->segments.count;
        LIST_PUSH(arena, &workload->segments, (Segment){0});
        for (uint32_t op = block->first_op; op < block->end_op; op++) {
            if (program->ops.items[op].kind == OP_BARRIER) {
                Segment next = {.follows_barrier = true};
                LIST_PUSH(arena, &next.predecessors, segment++);
                LIST_PUSH(arena, &workload->segments, next);
                facts[index].has_barrier = true;
            }
            segment_of_op[op] = segment;
            block_of_op[op] = index;
        }
        facts[index].last_segment = segment;
    }
    return facts;
}

/* Such a branch only saves time: it is as if the wave went through with no lane on. */
static bool skips_idle_code(const Program *program, const BasicBlock *block)
{
    const Op *last = &program->ops.items[block->end_op - 1];
    return last->kind == OP_BRANCH && last->sources[0].kind != OPERAND_NONE &&
           last->sources[0].first == SGPR_EXEC && last->wants_zero && block->taken != NO_BLOCK &&
           block->taken == block->post_dominator;
}

static void add_edges(Arena *arena, const Program *program, const Flow *flow, BlockFacts *facts,
                      Workload *workload)
{
    for (uint32_t index = 0; index < flow->count; index++) {
        const BasicBlock *block = &flow->items[index];
        uint32_t successors[] = {block->following, block->taken};
        if (skips_idle_code(program, block) && block->following > index &&
            block->following < block->taken && !any_barrier(facts, index + 1, block->taken)) {
            successors[1] = NO_BLOCK;
            for (uint32_t inside = index + 1; inside < block->taken; inside++) {
                facts[inside].is_masked = true;
            }
        }
        if (any_barrier(facts, index, block->loop_end)) {
            for (uint32_t inside = index; inside < block->loop_end; inside++) {
                facts[inside].repeats_barrier = true;
            }
        }
        ARRAY_EACH (next, successors) {
            if (*next != NO_BLOCK) {
                LIST_PUSH(arena, &workload->segments.items[facts[*next].first_segment].predecessors,
                          facts[index].last_segment);
            }
        }
    }
}

static int by_barriers(const void *left, const void *right)
{
    return ORDER(((const SureWrite *)left)->barriers, ((const SureWrite *)right)->barriers);
}

static void add_write(const Traffic *traffic, const SureWrite *write, uint32_t end, Bitmap bytes)
{
    const Instruction *instruction = traffic->instruction;
    for (size_t slot = 0; slot < instruction_addresses(instruction); slot++) {
        EACH_LANE (lane, write->lanes) {
            const uint32_t address = bank_address(
                instruction, slot, traffic->visits.items[write->visit].addresses, lane);
            if ((uint64_t)address + instruction->bytes <= end) {
                bitmap_add(bytes, address, instruction->bytes);
            }
        }
    }
}

static void add_overwritten(Arena *arena, const Traffic *traffic, TrafficHistory *history,
                            Workload *workload)
{
    SCRATCH_ARENA(scratch);
    const uint32_t end = workload_lds_end(workload);
    const size_t words = bitmap_words(end);
    Bitmap always = memset(NEW(&scratch, uint64_t, words), UINT8_MAX, words * sizeof *always);
    Bitmap this_time = NEW(&scratch, uint64_t, words);
    LIST_SORT(&history->writes, by_barriers);
    const SureWrite *last = &history->writes.items[history->writes.count - 1];
    LIST_EACH (write, &history->writes) {
        add_write(traffic, write, end, this_time);
        if (write == last || write[1].barriers != write->barriers) {
            for (size_t word = 0; word < words; word++) {
                always[word] &= this_time[word];
                this_time[word] = 0;
            }
        }
    }
    Bitmap *overwritten = &workload->segments.items[traffic->segment].overwritten;
    *overwritten = *overwritten != NULL ? *overwritten : NEW(arena, uint64_t, words);
    bitmap_unite(*overwritten, always, words);
}

void segments_find(Arena *arena, const Program *program, TrafficHistory *histories,
                   Workload *workload)
{
    const Flow flow = flow_make(arena, program, 0);
    if (flow.count == 0) {
        return;
    }
    uint32_t *segment_of_op = NEW(arena, uint32_t, program->ops.count);
    uint32_t *block_of_op = NEW(arena, uint32_t, program->ops.count);
    BlockFacts *facts =
        cut_at_barriers(arena, program, &flow, segment_of_op, block_of_op, workload);
    add_edges(arena, program, &flow, facts, workload);
    TrafficHistory *history = histories;
    LIST_EACH (traffic, &workload->traffics) {
        const BlockFacts *block = &facts[block_of_op[history->op]];
        traffic->segment = segment_of_op[history->op];
        /* A trip or a path on which every wave branches round it leaves no trace in its history. */
        const bool may_be_missed =
            block->is_masked && (block->repeats_barrier || history->follows_unknown_branch);
        if (history->writes.count > 0 && !may_be_missed) {
            add_overwritten(arena, traffic, history, workload);
        }
        history++;
    }
}
