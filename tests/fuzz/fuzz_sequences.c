/* Sequence files. Both notations of what is accepted must parse back to the same sequence. */
#include "fuzz.h"

#include "base/text.h"
#include "isa/catalog.h"
#include "kernel/source.h"

void fuzz_text(Arena *arena, Bytes text)
{
    KernelSet set = {.machine = machine_default(target_listed(0))};
    Error error;
    if (!catalog_parse(arena, text.data, &set.sequences, &error)) {
        return;
    }
    LIST_EACH (sequence, &set.sequences) {
        const Sequence *from_text = sequence_parse(arena, (*sequence)->text, &error);
        const Sequence *from_label = sequence_parse(arena, (*sequence)->label, &error);
        REQUIRE(from_text != NULL && text_equal(from_text->text, (*sequence)->text));
        REQUIRE(from_label != NULL && text_equal(from_label->text, (*sequence)->text));
    }
    kernel_source(arena, &set);
}
