#include "scan/walk.h"

#include "scan/explore.h"

/* What depends on the wave size. */
typedef struct {
    const Decoder *decoder;
    LayoutCache layouts;
} WaveTables;

struct Walker {
    Arena *arena;
    const CodeObject *object;
    const WalkOptions *options;
    FunctionIndex functions;
    Formulas *formulas;
    WaveTables wave32;
    WaveTables wave64;
};

Walker *walker_make(Arena *arena, const CodeObject *object, const Listing *listing,
                    const WalkOptions *options)
{
    Walker *walker = NEW(arena, Walker, 1);
    *walker = (Walker){arena, object, options, function_index_make(arena, listing),
                       .formulas = formulas_make(arena)};
    return walker;
}

static WaveTables *tables_for(Walker *walker, const Machine *machine)
{
    WaveTables *tables = machine->wave_size == 32 ? &walker->wave32 : &walker->wave64;
    if (tables->decoder == NULL) {
        tables->decoder = decoder_make(walker->arena, machine);
        tables->layouts = (LayoutCache){walker->arena, walker->options->banks, .machine = *machine};
    }
    return tables;
}

bool walker_run(Arena *arena, Walker *walker, const CompiledKernel *kernel, Walk *walk,
                Error *error)
{
    *walk = (Walk){0};
    if (!machine_make(&walker->object->target, kernel->descriptor.wave_size,
                      kernel->descriptor.mode, &walk->machine, error)) {
        return false;
    }
    WaveTables *tables = tables_for(walker, &walk->machine);
    const KernelLaunch launch = launch_make(arena, walker->object, kernel, &walk->machine,
                                            &walker->options->launch, &walk->misfits);
    Arena work = {0};
    Ledger ledger = {&work, arena, &launch, &tables->layouts,
                     .keeps_visits = walker->options->keeps_visits};
    const Exploration exploration =
        explore_group(&ledger, &walker->functions, tables->decoder, walker->formulas);
    walk->sites = ledger_close(&ledger, exploration.abandoned);
    arena_free(&work);
    walk->block = launch.block;
    walk->lds_bytes = launch.lds_bytes;
    walk->is_self_contained = exploration.is_self_contained;
    walk->hit_limit = exploration.hit_limit;
    walk->is_exact = exploration.abandoned == 0;
    LIST_EACH (site, &walk->sites) {
        walk->is_exact &= site->is_exact;
    }
    return exploration.has_code ||
           FAIL(error, EXIT_BAD_INPUT, "there is no code where kernel %s starts", kernel->symbol);
}
