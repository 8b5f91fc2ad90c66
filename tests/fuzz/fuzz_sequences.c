/* Sequence files and pastes. Every notation of what is accepted must parse back to the same. */
#include "fuzz.h"

#include "base/text.h"
#include "isa/catalog.h"
#include "isa/paste.h"
#include "kernel/kernel.h"

void fuzz_text(Arena *arena, Bytes text)
{
    Target newest;
    REQUIRE(target_find("gfx1201", &newest));
    KernelSet set = {.machine = machine_default(&newest)};
    Error error;
    Sequences sequences = {0};
    const Sequence *pasted = sequence_from_paste(arena, text.data, &error);
    if (pasted != NULL) {
        LIST_PUSH(arena, &sequences, pasted);
    }
    catalog_parse(arena, text.data, &sequences, &error);
    LIST_EACH (item, &sequences) {
        const Sequence *sequence = *item;
        const char *notations[] = {sequence->text, sequence->label,
                                   sequence_label_on(arena, sequence, &newest)};
        for (size_t index = 0; index < COUNT_OF(notations); index++) {
            const Sequence *again = sequence_from_paste(arena, notations[index], &error);
            REQUIRE(again != NULL && text_equal(again->text, sequence->text));
        }
        LIST_PUSH(arena, &set.kernels, (Kernel){sequence, false});
    }
    kernel_source(arena, &set);
}
