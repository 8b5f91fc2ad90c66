/* Assembly as llc and llvm-objdump print it. */
#include "fuzz.h"

#include "gpu/interpreter/interpreter.h"
#include "judge/llvm/probe.h"
#include "time/sim/loader.h"

enum { MOST_STEPS = 500 };

/* Takes every other unknown branch, and merges the wave with an earlier self there. */
static void run(Arena *arena, const Program *program)
{
    Wave wave = wave_make(arena, program, 64, program->vectors, formulas_make(arena));
    Wave earlier = wave_clone(arena, &wave);
    for (int count = 0; count < MOST_STEPS; count++) {
        const Step step = interpreter_step(&wave, &(Hooks){0});
        if (step.kind == STEP_UNDECIDED) {
            wave_merge(&earlier, &wave, step.taint);
            REQUIRE(!wave_merge(&earlier, &wave, step.taint));
            interpreter_decide(&wave, step.op, count % 2 == 0);
        }
    }
}

void fuzz_text(Arena *arena, Bytes text)
{
    const Listing listing = listing_parse(arena, text.data);
    LIST_EACH (function, &listing) {
        Error error;
        const Sequence *sequence =
            probe_read(arena, function, (Probe){ACCESS_READ, .bits = 64, .align = 4}, &error);
        REQUIRE(sequence == NULL || sequence->bytes == 8);
        const LoadedKernel kernel =
            loader_load(arena, function, listed_targets.items, (KernelDescriptor){.wave_size = 64});
        run(arena, &kernel.program);
    }
}
