/* Cuts a function into basic blocks, and orders them.
 *
 * A depth-first search gives the reverse postorder, in which only back edges lead backward. Walking
 * up from those finds each natural loop's blocks, which are then placed together. A backward pass
 * over the result finds each block's immediate post-dominator. */
#include "scan/explorer/flow.h"

#include "base/limits.h"
#include "gpu/interpreter/interpreter.h"

enum { LONGEST_FAR_BRANCH = 8 /* instructions from s_getpc to s_setpc */ };

typedef struct {
    uint32_t first_op;
    uint32_t end_op;
    uint32_t successors[2]; /* following and taken */
    Numbers predecessors;
    uint32_t rank;    /* in reverse postorder, from 1; 0 if it cannot be reached */
    uint32_t head;    /* of the innermost loop around it, its own aside */
    uint32_t seen_by; /* the rank of the last head whose search came by */
    uint32_t depth;   /* how many loops it is a member of */
    uint32_t members; /* of the loop that it heads, itself aside */
    bool is_head;
    uint32_t place;      /* its index in the Flow */
    uint32_t next_place; /* for the next member of the loop that it heads */
} FlowNode;

typedef struct {
    Arena *arena;
    const Program *program;
    LIST(FlowNode) nodes;
    Numbers order; /* the nodes that can be reached, by rank */
} FlowGraph;

bool op_is_call(const Op *op)
{
    return op->kind == OP_JUMP && op->results[0].kind != OPERAND_NONE;
}

/* A branch too long for its 16 bits is s_getpc, some additions and s_setpc, which are run here. */
static uint32_t far_target(const Program *program, size_t jump)
{
    size_t first = jump;
    while (!program->ops.items[first].reads_pc) {
        if (first == 0 || jump - first == LONGEST_FAR_BRANCH) {
            return NO_TARGET;
        }
        first--;
    }
    SCRATCH_ARENA(arena);
    Wave wave = wave_make(&arena, program, MAX_WAVE_SIZE, 0, NULL);
    wave.next = first;
    Step step;
    do {
        step = interpreter_step(&wave, &(Hooks){0});
    } while (step.kind == STEP_DONE && wave.next <= jump);
    size_t target = 0;
    const bool is_known = step.kind == STEP_JUMP && step.taint == 0;
    return is_known && program_find(program, step.destination, &target) ? (uint32_t)target
                                                                        : NO_TARGET;
}

static uint32_t branch_target(const Program *program, size_t index)
{
    const Op *op = &program->ops.items[index];
    if (op->kind == OP_JUMP && !op_is_call(op)) {
        return far_target(program, index);
    }
    return op->kind == OP_BRANCH ? op->target : NO_TARGET;
}

static bool falls_through(const Op *op)
{
    switch (op->kind) {
    case OP_BRANCH:
        return op->sources[0].kind != OPERAND_NONE;
    case OP_JUMP:
        return op_is_call(op);
    default:
        return op->kind != OP_END;
    }
}

/* Returns the entry's node. */
static uint32_t cut_into_nodes(FlowGraph *graph, size_t entry)
{
    const Op *ops = graph->program->ops.items;
    const size_t count = graph->program->ops.count;
    bool *starts = NEW(graph->arena, bool, count + 1);
    starts[0] = starts[entry] = true;
    for (size_t index = 0; index < count; index++) {
        const OpKind kind = ops[index].kind;
        if (kind == OP_BRANCH || kind == OP_JUMP || kind == OP_END) {
            const uint32_t target = branch_target(graph->program, index);
            starts[index + 1] = starts[target != NO_TARGET ? target : 0] = true;
        }
    }
    uint32_t *node_of = NEW(graph->arena, uint32_t, count);
    for (size_t index = 1; index < count; index++) {
        node_of[index] = node_of[index - 1] + starts[index];
    }
    graph->nodes.count = node_of[count - 1] + 1;
    graph->nodes.items = NEW(graph->arena, FlowNode, graph->nodes.count);
    for (uint32_t index = 0; index < count; index++) {
        FlowNode *node = &graph->nodes.items[node_of[index]];
        if (starts[index]) {
            *node = (FlowNode){.first_op = index, .head = NO_BLOCK};
        }
        node->end_op = index + 1;
    }
    LIST_EACH (node, &graph->nodes) {
        const bool goes_on = node->end_op < count && falls_through(&ops[node->end_op - 1]);
        const uint32_t target = branch_target(graph->program, node->end_op - 1);
        node->successors[0] = goes_on ? node_of[node->end_op] : NO_BLOCK;
        node->successors[1] = target != NO_TARGET ? node_of[target] : NO_BLOCK;
    }
    return node_of[entry];
}

static void rank_nodes(FlowGraph *graph, uint32_t entry)
{
    FlowNode *nodes = graph->nodes.items;
    const size_t count = graph->nodes.count;
    uint32_t *stack = NEW(graph->arena, uint32_t, count);
    uint32_t *edges_tried = NEW(graph->arena, uint32_t, count);
    uint32_t *finished = NEW(graph->arena, uint32_t, count) + count;
    size_t depth = 0;
    stack[depth++] = entry;
    while (depth > 0) {
        const uint32_t top = stack[depth - 1];
        if (edges_tried[top] == 2) {
            *--finished = top;
            graph->order.count++;
            depth--;
            continue;
        }
        /* The taken side first, which ranks it after the side that falls through. */
        const uint32_t next = nodes[top].successors[1 - edges_tried[top]++];
        if (next != NO_BLOCK) {
            LIST_PUSH(graph->arena, &nodes[next].predecessors, top);
            if (edges_tried[next] == 0) {
                stack[depth++] = next;
            }
        }
    }
    graph->order.items = finished;
    for (uint32_t index = 0; index < graph->order.count; index++) {
        nodes[finished[index]].rank = index + 1;
    }
}

/* Its members are the later nodes that lead back to it. Inner loops must have been found. */
static bool find_loop(FlowGraph *graph, uint32_t head, uint32_t *stack)
{
    FlowNode *nodes = graph->nodes.items;
    const uint32_t rank = nodes[head].rank;
    size_t waiting = 0;
    stack[waiting++] = head;
    while (waiting > 0) {
        const FlowNode *node = &nodes[stack[--waiting]];
        LIST_EACH (index, &node->predecessors) {
            FlowNode *member = &nodes[*index];
            nodes[head].is_head |= member->rank >= rank;
            if (member->rank <= rank || member->seen_by == rank) {
                continue;
            }
            if (++member->depth > LIMIT_LOOP_NESTING) {
                return false;
            }
            member->seen_by = rank;
            member->head = member->head == NO_BLOCK ? head : member->head;
            nodes[head].members++;
            stack[waiting++] = *index;
        }
    }
    return true;
}

static uint32_t place_of(const FlowGraph *graph, uint32_t node)
{
    return node != NO_BLOCK ? graph->nodes.items[node].place : NO_BLOCK;
}

static Flow place_nodes(Arena *arena, FlowGraph *graph)
{
    FlowNode *nodes = graph->nodes.items;
    uint32_t next_outside_loops = 0;
    LIST_EACH (index, &graph->order) {
        FlowNode *node = &nodes[*index];
        uint32_t *next =
            node->head != NO_BLOCK ? &nodes[node->head].next_place : &next_outside_loops;
        node->place = *next;
        node->next_place = *next + 1;
        *next += 1 + node->members;
    }
    const Flow flow = {NEW(arena, BasicBlock, graph->order.count), graph->order.count};
    LIST_EACH (index, &graph->order) {
        const FlowNode *node = &nodes[*index];
        flow.items[node->place] =
            (BasicBlock){.first_op = node->first_op,
                         .end_op = node->end_op,
                         .following = place_of(graph, node->successors[0]),
                         .taken = place_of(graph, node->successors[1]),
                         .loop_end = node->is_head ? node->place + 1 + node->members : 0};
    }
    return flow;
}

/* An edge that closes a loop counts as one to the block after that loop. */
static uint32_t forward(const Flow *flow, uint32_t from, uint32_t to)
{
    const uint32_t ahead = to <= from ? flow->items[to].loop_end : to;
    return ahead < flow->count ? ahead : NO_BLOCK;
}

static void find_post_dominators(Flow *flow)
{
    for (uint32_t index = (uint32_t)flow->count; index-- > 0;) {
        BasicBlock *block = &flow->items[index];
        uint32_t one =
            forward(flow, index, block->following != NO_BLOCK ? block->following : block->taken);
        uint32_t other = block->taken != NO_BLOCK ? forward(flow, index, block->taken) : one;
        while (one != other && one != NO_BLOCK && other != NO_BLOCK) {
            if (one < other) {
                one = flow->items[one].post_dominator;
            } else {
                other = flow->items[other].post_dominator;
            }
        }
        block->post_dominator = one == other ? one : NO_BLOCK;
    }
}

Flow flow_make(Arena *arena, const Program *program, size_t entry)
{
    SCRATCH_ARENA(temporary);
    FlowGraph graph = {.arena = &temporary, .program = program};
    rank_nodes(&graph, cut_into_nodes(&graph, entry));
    uint32_t *stack = NEW(&temporary, uint32_t, graph.order.count);
    for (size_t index = graph.order.count; index-- > 0;) {
        if (!find_loop(&graph, graph.order.items[index], stack)) {
            return (Flow){0};
        }
    }
    Flow flow = place_nodes(arena, &graph);
    find_post_dominators(&flow);
    return flow;
}
