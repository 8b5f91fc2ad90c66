/* Derives all that a sequence says of itself from its instructions: the bytes that it spans, its
 * registers, its text and label, and its footprint. */
#include "gpu/isa/sequence.h"

#include "base/limits.h"
#include "base/text.h"
#include "launch.h"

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
    return MIN(dense_stride, LARGEST_NATURAL_ALIGNMENT);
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

static void derive_traits(Sequence *sequence)
{
    EACH (instruction, sequence->instructions, sequence->count) {
        const Operation *operation = instruction->operation;
        if (operation->direction != sequence->direction) {
            sequence->direction = ACCESS_MIXED;
        }
        sequence->has_atomic |= operation->direction == ACCESS_ATOMIC;
        sequence->has_addtid |= operation->addressing == ADDRESSING_LANE_ID;
        sequence->uses_addresses |= operation_takes_address(operation);
        sequence->needs_all_lanes |= operation->action == ACTION_LOAD_TRANSPOSED;
        sequence->widest_piece = MAX(sequence->widest_piece, operation->bytes);
        sequence->narrowest_piece = MIN(sequence->narrowest_piece, operation->bytes);
    }
}

static void derive_extents(Sequence *sequence)
{
    Span spans[2 * LIMIT_SEQUENCE_INSTRUCTIONS] = {0};
    size_t count = 0;
    EACH (instruction, sequence->instructions, sequence->count) {
        for (size_t address = 0; address < instruction_addresses(instruction); address++) {
            const uint32_t start = instruction->offsets[address];
            spans[count++] = (Span){start, start + instruction->bytes};
            sequence->bytes += instruction->bytes;
        }
        /* Its last lane reaches this far from address 0, whatever the lanes' addresses are. */
        if (instruction->operation->addressing == ADDRESSING_LANE_ID) {
            const uint32_t end = instruction->offsets[0] + MAX_WAVE_SIZE * instruction->bytes;
            sequence->extent = MAX(sequence->extent, end);
        }
    }
    list_sort(spans, count, sizeof *spans, earlier_span);
    Span run = {0};
    bool overlaps = false;
    uint32_t longest = 0;
    EACH (span, spans, count) {
        overlaps |= span->start < run.end;
        run.start = span->start > run.end ? span->start : run.start;
        run.end = MAX(run.end, span->end);
        longest = MAX(longest, run.end - run.start);
    }
    sequence->start = spans[0].start;
    sequence->extent = MAX(sequence->extent, run.end);
    sequence->dense_stride = power_of_two_at_least(longest);
    sequence->overlaps = sequence->is_plain && overlaps;
    sequence->is_packed =
        sequence->is_plain && !overlaps && run.end - sequence->start == sequence->bytes;
}

static void assign_words(Arena *arena, Sequence *sequence)
{
    uint32_t *first_words = NEW(arena, uint32_t, sequence->count);
    for (size_t index = 0; index < sequence->count; index++) {
        const uint32_t words = instruction_words(&sequence->instructions[index]);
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
    EACH (instruction, sequence->instructions, sequence->count) {
        Instruction placed = instruction_make(instruction->operation);
        instruction_place(&placed, &next);
        if (instruction_compare(&placed, instruction) != 0) {
            return false;
        }
    }
    return true;
}

/* These three use the names that serve all targets if `target` is NULL. */
static const char *name_on(const Instruction *instruction, const Target *target)
{
    return target != NULL ? operation_name_on(instruction->operation, target)
                          : operation_name(instruction->operation);
}

static const char *text_on(Arena *arena, const Sequence *sequence, const Target *target)
{
    const char *text = "";
    for (size_t index = 0; index < sequence->count; index++) {
        const Instruction *instruction = &sequence->instructions[index];
        text =
            arena_printf(arena, "%s%s%s%s", text, index > 0 ? "; " : "",
                         name_on(instruction, target), instruction_offset_text(arena, instruction));
    }
    return text;
}

const char *sequence_label_on(Arena *arena, const Sequence *sequence, const Target *target)
{
    if (!follows_on(sequence)) {
        return text_on(arena, sequence, target);
    }
    const char *label = "";
    size_t repeats = 0;
    for (size_t index = 0; index < sequence->count; index++) {
        const Instruction *instruction = &sequence->instructions[index];
        const char *name = name_on(instruction, target);
        repeats++;
        if (index + 1 == sequence->count || instruction[1].operation != instruction->operation) {
            label = text_join(arena, label, " + ",
                              repeats > 1 ? arena_printf(arena, "%s * %zu", name, repeats) : name);
            repeats = 0;
        }
    }
    return label;
}

static bool is_plain(const Instruction *instructions, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        if (!operation_is_plain(instructions[index].operation) ||
            instructions[index].direction != instructions->direction) {
            return false;
        }
    }
    return true;
}

/* The result is its own footprint. */
static Sequence *derive(Arena *arena, const Instruction *instructions, size_t count, Error *error)
{
    const Instruction *kept = arena_clone(arena, instructions, count * sizeof *kept);
    Sequence *sequence = NEW_COPY(arena, Sequence,
                                  {.instructions = kept,
                                   .count = count,
                                   .direction = kept->direction,
                                   .is_plain = is_plain(kept, count),
                                   .narrowest_piece = kept->bytes});
    sequence->footprint = sequence;
    derive_traits(sequence);
    assign_words(arena, sequence);
    if (sequence->words > LAUNCH_MAX_REGISTERS) {
        error_set(error, EXIT_BAD_INPUT, "the sequence needs %u registers; the limit is %d",
                  sequence->words, LAUNCH_MAX_REGISTERS);
        return NULL;
    }
    derive_extents(sequence);
    sequence->text = text_on(arena, sequence, NULL);
    sequence->label = sequence_label_on(arena, sequence, NULL);
    return sequence;
}

const Sequence *sequence_make(Arena *arena, const Instruction *instructions, size_t count,
                              Error *error)
{
    if (count == 0 || count > LIMIT_SEQUENCE_INSTRUCTIONS) {
        error_set(error, EXIT_BAD_INPUT, "a sequence has 1 to %d DS instructions, not %zu",
                  LIMIT_SEQUENCE_INSTRUCTIONS, count);
        return NULL;
    }
    if (!is_plain(instructions, count)) {
        return derive(arena, instructions, count, error);
    }
    Instruction ordered[LIMIT_SEQUENCE_INSTRUCTIONS];
    for (size_t index = 0; index < count; index++) {
        const Instruction *given = &instructions[index];
        const bool reversed =
            instruction_addresses(given) == 2 && given->offsets[0] > given->offsets[1];
        ordered[index] = instruction_make(operation_base_form(given->operation));
        ordered[index].offsets[0] = given->offsets[reversed];
        ordered[index].offsets[1] = given->offsets[!reversed];
    }
    list_sort(ordered, count, sizeof *ordered, instruction_compare);
    return derive(arena, ordered, count, error);
}

const Sequence *sequence_make_exact(Arena *arena, const Instruction *instructions, size_t count,
                                    Error *error)
{
    const Sequence *footprint = sequence_make(arena, instructions, count, error);
    size_t same = 0;
    while (footprint != NULL && same < count &&
           instruction_compare(&instructions[same], &footprint->instructions[same]) == 0) {
        same++;
    }
    if (footprint == NULL || same == count) {
        return footprint;
    }
    Sequence *sequence = derive(arena, instructions, count, error);
    if (sequence != NULL) {
        sequence->footprint = footprint;
    }
    return sequence;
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
