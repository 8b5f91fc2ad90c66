#include "isa/sequence.h"

#include "base/limits.h"
#include "base/text.h"
#include "launch.h"

#include <string.h>

typedef struct {
    uint32_t start;
    uint32_t end;
} Span;

uint32_t power_of_two_at_least(uint32_t number)
{
    uint32_t power = 1;
    while (power < number && power < UINT32_C(1) << 31) {
        power *= 2;
    }
    return power;
}

uint32_t natural_alignment(uint32_t dense_stride)
{
    return dense_stride < LARGEST_NATURAL_ALIGNMENT ? dense_stride : LARGEST_NATURAL_ALIGNMENT;
}

uint32_t alignment_of(uint32_t address, uint32_t dense_stride)
{
    const uint32_t bits = address | natural_alignment(dense_stride);
    return bits & (0 - bits);
}

uint32_t offset_for_alignment(uint32_t align, uint32_t dense_stride, uint32_t start)
{
    return (align - start) & (natural_alignment(dense_stride) - 1);
}

static int earlier_span(const void *left, const void *right)
{
    return ORDER(((const Span *)left)->start, ((const Span *)right)->start);
}

static void derive_footprint(Sequence *sequence)
{
    Span spans[2 * LIMIT_SEQUENCE_INSTRUCTIONS] = {0};
    size_t count = 0;
    for (size_t index = 0; index < sequence->count; index++) {
        const Instruction *instruction = &sequence->instructions[index];
        for (size_t address = 0; address < instruction_addresses(instruction); address++) {
            const uint32_t start = instruction->offsets[address];
            spans[count++] = (Span){start, start + instruction->bytes};
            sequence->bytes += instruction->bytes;
        }
    }
    list_sort(spans, count, sizeof *spans, earlier_span);
    Span run = {0};
    uint32_t longest = 0;
    for (const Span *span = spans; span < spans + count; span++) {
        sequence->overlaps |= span->start < run.end;
        run.start = span->start > run.end ? span->start : run.start;
        run.end = span->end > run.end ? span->end : run.end;
        longest = run.end - run.start > longest ? run.end - run.start : longest;
    }
    sequence->start = spans[0].start;
    sequence->extent = run.end;
    sequence->dense_stride = power_of_two_at_least(longest);
    sequence->is_packed =
        !sequence->overlaps && sequence->extent - sequence->start == sequence->bytes;
}

static void assign_words(Arena *arena, Sequence *sequence)
{
    uint32_t *first_words = NEW(arena, uint32_t, sequence->count);
    for (size_t index = 0; index < sequence->count; index++) {
        const Instruction *instruction = &sequence->instructions[index];
        const uint32_t words = instruction_words_per_address(instruction) *
                               (uint32_t)instruction_addresses(instruction);
        /* gfx90a and later CDNA need tuples to start at an even register. */
        first_words[index] = sequence->words + (words > 1 ? sequence->words % 2 : 0);
        sequence->words = first_words[index] + words;
    }
    sequence->first_words = first_words;
}

/* Whether each instruction starts where the last ended, which is what a label says. */
static bool follows_on(const Sequence *sequence)
{
    uint32_t next = 0;
    for (size_t index = 0; index < sequence->count; index++) {
        const Instruction *instruction = &sequence->instructions[index];
        for (size_t address = 0; address < instruction_addresses(instruction); address++) {
            if (instruction->offsets[address] != next) {
                return false;
            }
            next += instruction->bytes;
        }
    }
    return true;
}

static void derive_names(Arena *arena, Sequence *sequence)
{
    const char *label = "";
    size_t repeats = 0;
    sequence->text = "";
    for (size_t index = 0; index < sequence->count; index++) {
        const Instruction *instruction = &sequence->instructions[index];
        const char *mnemonic = instruction_mnemonic(arena, instruction);
        sequence->text = arena_printf(arena, "%s%s%s%s", sequence->text, index > 0 ? "; " : "",
                                      mnemonic, instruction_offset_text(arena, instruction));
        repeats++;
        if (index + 1 == sequence->count || instruction[1].operation != instruction->operation) {
            label = text_join(arena, label, " + ",
                              repeats > 1 ? arena_printf(arena, "%s * %zu", mnemonic, repeats)
                                          : mnemonic);
            repeats = 0;
        }
    }
    sequence->label = follows_on(sequence) ? label : sequence->text;
}

const Sequence *sequence_make(Arena *arena, const Instruction *instructions, size_t count,
                              Error *error)
{
    if (count == 0 || count > LIMIT_SEQUENCE_INSTRUCTIONS) {
        error_set(error, EXIT_BAD_INPUT, "a sequence has 1 to %d DS instructions, not %zu",
                  LIMIT_SEQUENCE_INSTRUCTIONS, count);
        return NULL;
    }
    Instruction *ordered = NEW(arena, Instruction, count);
    for (size_t index = 0; index < count; index++) {
        const Instruction *given = &instructions[index];
        if (given->direction != instructions[0].direction) {
            error_set(error, EXIT_BAD_INPUT, "a sequence either reads or writes, not both");
            return NULL;
        }
        ordered[index] = *given;
        if (instruction_addresses(given) == 2 && given->offsets[0] > given->offsets[1]) {
            ordered[index].offsets[0] = given->offsets[1];
            ordered[index].offsets[1] = given->offsets[0];
        }
    }
    list_sort(ordered, count, sizeof *ordered, instruction_compare);

    Sequence *sequence = NEW(arena, Sequence, 1);
    *sequence =
        (Sequence){.instructions = ordered, .count = count, .direction = ordered->direction};
    assign_words(arena, sequence);
    if (sequence->words > LAUNCH_MAX_REGISTERS) {
        error_set(error, EXIT_BAD_INPUT, "the sequence needs %u registers; the limit is %d",
                  sequence->words, LAUNCH_MAX_REGISTERS);
        return NULL;
    }
    derive_footprint(sequence);
    derive_names(arena, sequence);
    sequence->footprint = sequence;
    return sequence;
}

uint32_t sequence_element_bits(const Sequence *sequence)
{
    for (size_t index = 1; index < sequence->count; index++) {
        if (sequence->instructions[index].bytes != sequence->instructions[0].bytes) {
            return 0;
        }
    }
    return sequence->instructions[0].bytes * 8;
}

bool sequences_hold(const Sequences *sequences, const Sequence *sequence)
{
    LIST_EACH (held, sequences) {
        if (text_equal((*held)->text, sequence->text)) {
            return true;
        }
    }
    return false;
}

void sequences_add(Arena *arena, Sequences *sequences, const Sequence *sequence)
{
    if (!sequences_hold(sequences, sequence)) {
        LIST_PUSH(arena, sequences, sequence);
    }
}
