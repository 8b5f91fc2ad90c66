/* Where, and with which lanes and addresses, a sequence may run. */
#include "gpu/isa/sequence.h"

#include "base/text.h"

static const char *targets_with(Arena *arena, const Operation *operation)
{
    const char *names = "";
    LIST_EACH (target, &listed_targets) {
        if (operation_exists_on(operation, target)) {
            names = text_join(arena, names, ", ", target->name);
        }
    }
    return names;
}

bool sequence_check_target(Arena *arena, const Sequence *sequence, const Target *target,
                           Error *error)
{
    EACH (instruction, sequence->instructions, sequence->count) {
        const Operation *operation = instruction->operation;
        if (!operation_exists_on(operation, target)) {
            return FAIL(error, EXIT_BAD_INPUT, "%s has no %s; it is on %s", target->name,
                        operation_name(operation), targets_with(arena, operation));
        }
    }
    return true;
}

bool sequence_check_address(const Sequence *sequence, uint32_t lane_address, Error *error)
{
    EACH (instruction, sequence->instructions, sequence->count) {
        const Operation *operation = instruction->operation;
        const uint32_t needed =
            operation_is_plain(operation) ? 1 : power_of_two_at_least(operation->bytes);
        /* A second offset counts whole elements, so it is as well aligned as the first. */
        const uint32_t address =
            (operation_takes_address(operation) ? lane_address : 0) + instruction->offsets[0];
        if (address % needed != 0) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "%s needs addresses aligned by %u, and would get %u; %s",
                        operation_name(operation), needed, address,
                        operation->direction == ACCESS_ATOMIC
                            ? "a misaligned atomic can hang a GPU"
                            : "only plain reads and writes are timed misaligned");
        }
        /* The gfx9 manuals call the register a dword address, so it is aligned by itself too. */
        if (operation->direction == ACCESS_ATOMIC && instruction->offsets[0] % needed != 0) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "%s needs an offset that is a multiple of %u, not %u; a misaligned atomic "
                        "can hang a GPU",
                        operation_name(operation), needed, instruction->offsets[0]);
        }
    }
    return true;
}
