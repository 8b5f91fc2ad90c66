#include "gpu/isa/catalog.h"

#include "base/embed.h"
#include "base/limits.h"
#include "base/text.h"
#include "gpu/isa/instruction.h"

#include <string.h>

EMBED(builtin_sequences, "kernels/sequences.txt");

static const Sequence *in_direction(Arena *arena, const char *label, AccessClass direction)
{
    Error error;
    const Sequence *written = sequence_parse(arena, label, &error);
    if (written == NULL) {
        note("kernels/sequences.txt: %s: %s", label, error.message);
        abort(); /* the build runs this first, so no user meets it */
    }
    Instruction instructions[LIMIT_SEQUENCE_INSTRUCTIONS];
    for (size_t index = 0; index < written->count; index++) {
        const Instruction *write = &written->instructions[index];
        instructions[index] = instruction_make(
            operation_plain(direction, write->operation->addressing, write->bytes));
        memcpy(instructions[index].offsets, write->offsets, sizeof write->offsets);
    }
    return sequence_make(arena, instructions, written->count, &error);
}

Catalog catalog_builtin(Arena *arena)
{
    Catalog catalog = {0};
    for (AccessClass direction = ACCESS_WRITE; direction <= ACCESS_READ; direction++) {
        char *rest = arena_string(arena, builtin_sequences);
        for (const char *line; (line = strsep(&rest, "\n")) != NULL;) {
            if (*line == '\0' || *line == '#') {
                continue;
            }
            const bool is_default = text_skip_any_case(&line, "default ");
            const Sequence *sequence = in_direction(arena, line, direction);
            LIST_PUSH(arena, &catalog.all, sequence);
            if (is_default) {
                LIST_PUSH(arena, &catalog.defaults, sequence);
            }
        }
    }
    return catalog;
}

Sequences catalog_instructions(Arena *arena, const Target *target, AccessClass class)
{
    Sequences sequences = {0};
    LIST_EACH (operation, &listed_operations) {
        if (operation->direction != class || !operation_exists_on(operation, target)) {
            continue;
        }
        Error impossible;
        Instruction instruction = instruction_make(operation);
        if (instruction_addresses(&instruction) == 2) {
            instruction.offsets[1] = MAX_WAVE_SIZE * instruction.bytes;
        }
        instruction.pattern = operation->action == ACTION_SWIZZLE ? SWIZZLE_SWAP_NEIGHBOURS : 0;
        LIST_PUSH(arena, &sequences, sequence_make_exact(arena, &instruction, 1, &impossible));
    }
    return sequences;
}

size_t catalog_add_rivals(Arena *arena, const Catalog *catalog, const Sequence *sequence,
                          Sequences *sequences)
{
    size_t found = 0;
    LIST_EACH (rival, &catalog->all) {
        if (sequence->is_plain && (*rival)->direction == sequence->direction &&
            (*rival)->bytes == sequence->bytes) {
            sequences_add(arena, sequences, *rival);
            found += !text_equal((*rival)->text, sequence->footprint->text);
        }
    }
    return found;
}
