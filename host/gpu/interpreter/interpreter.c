#include "gpu/interpreter/interpreter.h"

#include "gpu/interpreter/alu.h"

static HookAnswer call(Hook *hook, const Hooks *hooks, Wave *wave, const Op *op)
{
    return hook != NULL ? hook(hooks->context, wave, op) : HOOK_PASSED;
}

static void forget_results(Wave *wave, const Op *op, TaintKind kind)
{
    for (size_t index = 0; index < MOST_RESULTS; index++) {
        wave_forget(wave, op->results[index], taint_make(kind, op->address));
    }
}

static StepKind access(Wave *wave, const Op *op, const Hooks *hooks)
{
    const HookAnswer answer = call(op->kind == OP_DS ? hooks->ds : hooks->memory, hooks, wave, op);
    if (answer == HOOK_PASSED) {
        const bool crosses = op->kind == OP_DS && op->ds.direction == ACCESS_CROSSLANE;
        forget_results(wave, op, crosses ? TAINT_OPCODE : TAINT_LOADED);
    }
    return answer == HOOK_REFUSED ? STEP_REFUSED : STEP_DONE;
}

static bool go(Wave *wave, const Op *branch, bool taken)
{
    wave->next = taken ? branch->target : (size_t)(branch - wave->program->ops.items) + 1;
    return wave->next < wave->program->ops.count;
}

bool interpreter_decide(Wave *wave, const Op *branch, bool taken)
{
    if (branch->sources[0].first == SGPR_SCC) {
        wave->scalars[SGPR_SCC] = scalar_known(taken != branch->wants_zero);
    }
    return go(wave, branch, taken);
}

static Step branch(Wave *wave, const Op *op)
{
    const Operand tested = op->sources[0];
    const Scalar *words = &wave->scalars[tested.first];
    const Scalar is_set = tested.first == SGPR_VCC ? wave_mask_is_set(wave, words, tested.count)
                                                   : scalars_are_nonzero(words, tested.count);
    if (!scalar_is_known(is_set)) {
        return (Step){STEP_UNDECIDED, is_set.taint, .op = op};
    }
    const bool stays_inside = go(wave, op, (is_set.bits.value == 0) == op->wants_zero);
    return (Step){stays_inside ? STEP_BRANCHED : STEP_LOST, .op = op};
}

static Step jump(Wave *wave, const Op *op)
{
    Step step = {STEP_JUMP, .op = op};
    if (!wave_number(wave, op->sources[0], &step.destination, &step.taint)) {
        step.taint = op->opcode == NULL || step.taint == 0 ? taint_make(TAINT_OPCODE, op->address)
                                                           : step.taint;
    }
    if (op->opcode == NULL) {
        forget_results(wave, op, TAINT_OPCODE);
    } else {
        wave_set_number(wave, op->results[0], op->address + 4);
    }
    return step;
}

Step interpreter_step(Wave *wave, const Hooks *hooks)
{
    if (wave->next >= wave->program->ops.count) {
        return (Step){.kind = STEP_LOST};
    }
    const Op *op = &wave->program->ops.items[wave->next++];
    const HookAnswer answer = call(hooks->before, hooks, wave, op);
    if (answer != HOOK_PASSED) {
        return (Step){answer == HOOK_DONE ? STEP_DONE : STEP_REFUSED, .op = op};
    }
    switch (op->kind) {
    case OP_ALU:
    case OP_UNKNOWN:
        alu_execute(wave, op);
        break;
    case OP_STATE:
        forget_results(wave, op, TAINT_LAUNCH);
        break;
    case OP_MEMORY:
    case OP_DS:
        return (Step){access(wave, op, hooks), .op = op};
    case OP_BRANCH:
        return branch(wave, op);
    case OP_JUMP:
        return jump(wave, op);
    case OP_BARRIER:
        return (Step){STEP_BARRIER, .op = op};
    case OP_END:
        return (Step){STEP_ENDED, .op = op};
    case OP_HINT:
    case OP_WAIT:
        break;
    }
    return (Step){STEP_DONE, .op = op};
}
