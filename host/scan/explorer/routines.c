/* A function is decoded when a wave first reaches it. Each address at which it is entered then gets
 * its own flow of blocks and its own uses of registers. */
#include "scan/explorer/routines.h"

#include <inttypes.h>
#include <stdio.h>

static uint64_t first_address(const Function *function)
{
    return function->statements.items[0].address;
}

static int by_first_address(const void *left, const void *right)
{
    return ORDER(first_address(left), first_address(right));
}

Disassembly disassembly_make(Arena *arena, const Listing *listing, const Machine *machine)
{
    Listing functions = {0};
    LIST_EACH (function, listing) {
        if (function->statements.count > 0) {
            LIST_PUSH(arena, &functions, *function);
        }
    }
    LIST_SORT(&functions, by_first_address);
    return (Disassembly){functions, decoder_make(arena, machine), formulas_make(arena)};
}

/* The last function that starts at the address or before it; NULL if none does. */
static const Function *function_at(const Listing *functions, uint64_t address)
{
    size_t low = 0;
    size_t high = functions->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (first_address(&functions->items[middle]) <= address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low > 0 ? &functions->items[low - 1] : NULL;
}

bool programs_find(const Programs *programs, uint64_t address, uint32_t *function, size_t *op)
{
    for (*function = 0; *function < programs->count; ++*function) {
        if (program_find(programs->items[*function], address, op)) {
            return true;
        }
    }
    return false;
}

static void decode(Routines *routines, const Function *function)
{
    Arena *arena = routines->arena;
    const Program program = program_decode(arena, routines->disassembly->decoder, function);
    LIST_PUSH(arena, &routines->programs, NEW_COPY(arena, Program, program));
}

static uint64_t kernel_end(const KernelLaunch *launch)
{
    const CompiledKernel *kernel = launch->kernel;
    if (kernel->code.size > 0) {
        return kernel->entry + kernel->code.size;
    }
    LIST_EACH (other, &launch->object->kernels) {
        if (other->entry > kernel->entry) {
            return other->entry;
        }
    }
    return UINT64_MAX;
}

bool routines_decode_kernel(Routines *routines)
{
    const Listing *functions = &routines->disassembly->functions;
    const KernelLaunch *launch = routines->launch;
    const Function *first = function_at(functions, launch->kernel->entry);
    if (first == NULL || first_address(first) != launch->kernel->entry) {
        return false;
    }
    const Function *last = function_at(functions, kernel_end(launch) - 1);
    if (last == NULL || last <= first) {
        decode(routines, first);
        return true;
    }
    /* The labels of hand-written assembly cut a kernel into several functions of the listing. */
    Function whole = {0};
    for (const Function *part = first; part <= last; part++) {
        LIST_EACH (statement, &part->statements) {
            LIST_PUSH(routines->arena, &whole.statements, *statement);
        }
    }
    decode(routines, &whole);
    return true;
}

static bool find_code(Routines *routines, uint64_t address, uint32_t *program, size_t *op)
{
    const Function *function = function_at(&routines->disassembly->functions, address);
    if (function != NULL &&
        address <= function->statements.items[function->statements.count - 1].address &&
        !programs_find(&routines->programs, first_address(function), program, op)) {
        decode(routines, function);
    }
    return programs_find(&routines->programs, address, program, op);
}

const Routine *routines_find(Routines *routines, uint64_t address, uint64_t *steps)
{
    Arena *arena = routines->arena;
    char key[2 * sizeof address + 1];
    snprintf(key, sizeof key, "%" PRIx64, address);
    Routine *routine = map_find(&routines->by_entry, key);
    if (routine != NULL) {
        return routine->program != NULL ? routine : NULL;
    }
    routine = MAP_ITEM(arena, &routines->by_entry, key, Routine);
    size_t entry = 0;
    if (!find_code(routines, address, &routine->function, &entry)) {
        return NULL;
    }
    const Program *program = routine->program = routines->programs.items[routine->function];
    routine->flow = flow_make(arena, program, entry);
    routine->slice = slice_find(arena, program, &routine->flow,
                                (SliceOptions){routines->launch->options->arguments.count > 0,
                                               launch_may_read_assumed_block(routines->launch)},
                                routines->launch->machine.wave_size);
    routine->widened_in_run = NEW(arena, uint32_t, routine->flow.count);
    *steps += program->ops.count;
    return routine;
}
