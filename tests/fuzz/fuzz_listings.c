/* Assembly as llc and llvm-objdump print it. */
#include "fuzz.h"

#include "sim/program.h"
#include "llvm/probe.h"

void fuzz_text(Arena *arena, Bytes text)
{
    const Listing listing = listing_parse(arena, text.data);
    LIST_EACH (function, &listing) {
        Error error;
        const Sequence *sequence =
            probe_read(arena, function, (Probe){ACCESS_READ, .bits = 64, .align = 4}, &error);
        REQUIRE(sequence == NULL || sequence->bytes == 8);
        sim_program_decode(arena, function, target_listed(0), (KernelDescriptor){0});
    }
}
