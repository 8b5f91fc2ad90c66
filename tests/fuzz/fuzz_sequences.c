/* Sequence files and pastes. Every notation of what is accepted must parse back to the same. */
#include "fuzz.h"

#include "base/text.h"
#include "time/kernel/kernel.h"
#include "time/plan/sequence_reader.h"

void fuzz_text(Arena *arena, Bytes text)
{
    Target newest;
    REQUIRE(target_find("gfx1201", &newest));
    KernelSet set = {.machine = machine_default(&newest)};
    Error error;
    Selection selection = {0};
    SequenceReader reader = {arena, &selection, .sweep = NEW(arena, Sweep, 1)};
    REQUIRE(sweep_parse(arena, &(Strings){0}, &(Strings){0}, reader.sweep, &error));
    sequence_reader_add(&reader, text.data, &error);
    sequence_reader_add_lines(&reader, text.data, &error);
    LIST_EACH (item, &selection.sequences) {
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
