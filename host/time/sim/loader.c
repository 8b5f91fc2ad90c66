#include "time/sim/loader.h"

#include "base/text.h"
#include "gpu/interpreter/opcode.h"
#include "time/kernel/kernel.h"

#include <string.h>

static Wait decode_wait(const char *text)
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
    Wait wait = {{NO_WAIT, NO_WAIT, NO_WAIT}};
    ARRAY_EACH (field, fields) {
        const char *at = strstr(text, field->written);
        uint32_t count = 0;
        if (at != NULL && text_skip_any_case(&at, field->written) &&
            text_skip_number(&at, &count)) {
            wait.allowed[field->counter] = count >> field->shift & 0xff;
        }
    }
    return wait;
}

static bool is_written_in(const Op *first, const Op *end, Operand operand)
{
    for (const Op *op = first; op < end; op++) {
        if (operands_overlap(op->results[0], operand)) {
            return true;
        }
    }
    return false;
}

/* DS accesses through addresses that stay put, waits, and a counter that falls by one. */
static bool passes_are_alike(const Op *first, const Op *branch)
{
    if (!text_starts(branch->text, "s_cbranch_scc0 ") || first == branch) {
        return false;
    }
    const Op *counter = branch - 1;
    for (const Op *op = first; op < counter; op++) {
        if (op->kind == OP_DS ? is_written_in(first, counter, op->sources[SOURCE_ADDRESS])
                              : op->kind != OP_WAIT && op->kind != OP_HINT) {
            return false;
        }
    }
    return counter->kind == OP_ALU && text_equal(counter->opcode->name, "s_sub_u32") &&
           operands_overlap(counter->results[0], counter->sources[0]) &&
           counter->sources[1].constant == 1;
}

LoadedKernel loader_load(Arena *arena, const Function *function, const Target *target,
                         KernelDescriptor descriptor)
{
    LoadedKernel kernel = {.descriptor = descriptor,
                           .machine = {*target, descriptor.wave_size, descriptor.mode},
                           .waits = NEW(arena, Wait, function->statements.count)};
    SCRATCH_ARENA(scratch);
    kernel.program = program_decode(arena, decoder_make(&scratch, &kernel.machine), function);
    const Op *ops = kernel.program.ops.items;
    for (size_t index = 0; index < kernel.program.ops.count; index++) {
        if (ops[index].kind == OP_WAIT) {
            kernel.waits[index] = decode_wait(ops[index].text);
        }
    }
    size_t first = 0;
    size_t branch = 0;
    if (kernel_find_timed_loop(function, &first, &branch) &&
        passes_are_alike(&ops[first], &ops[branch])) {
        kernel.loop_start = &ops[first];
        kernel.loop_branch = &ops[branch];
    }
    return kernel;
}
