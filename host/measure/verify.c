/* Every LDS address has a true byte, drawn at random. A read starts with the truth in the LDS and
 * its complement in the registers; a write starts the other way round. Afterwards each byte that
 * the case covers must be true, and every other must be as it was. Lanes that overlap write the
 * same bytes, so it does not matter which of them wins. */
#include "measure/verify.h"

#include "base/random.h"
#include "launch.h"

#include <string.h>

enum {
    MOST_WAVES = 4, /* one for each SIMD, so both halves of a WGP take part */
    ITERATIONS = 2,
    BANK_PERIOD = 256, /* moving a pattern by this changes neither alignment nor banks */
    LANE_BYTES = LAUNCH_WORDS_PER_LANE * 4
};

typedef struct {
    uint8_t *image;
    uint8_t *registers;
} State;

typedef struct {
    Shape shape;
    uint32_t *addresses;
    uint8_t *truth;
    State before;
    State expected;
} Check;

static uint32_t round_up(uint32_t value, uint32_t step)
{
    return (value + step - 1) / step * step;
}

/* Each wave gets a region of its own, with guard bytes on both sides where there is room. */
static void lay_out(Arena *arena, const LoadedKernel *kernel, const Case *item, Check *check)
{
    const uint32_t wave_size = kernel->machine->wave_size;
    const uint32_t limit = kernel->lds_per_group;
    const uint32_t span = case_span(item, wave_size);
    const uint32_t region = round_up(span + LARGEST_NATURAL_ALIGNMENT, BANK_PERIOD);
    const uint32_t lead = BANK_PERIOD + region <= limit ? BANK_PERIOD : 0;
    uint32_t waves = MOST_WAVES;
    while (waves > 1 && lead + waves * region > limit) {
        waves /= 2;
    }
    const uint32_t lanes = waves * wave_size;
    const uint32_t bytes = round_up(lead + waves * region, lanes * 4);
    check->shape = (Shape){1, lanes, .lds_bytes = bytes < limit ? bytes : limit};
    check->addresses = NEW(arena, uint32_t, lanes);
    for (uint32_t lane = 0; lane < lanes; lane++) {
        check->addresses[lane] =
            lead + lane / wave_size * region + case_lane_address(item, lane % wave_size);
    }
}

static void set_access(Check *check, const Instruction *instruction, uint32_t address,
                       size_t register_byte)
{
    const uint8_t *truth = check->truth + address;
    uint8_t *before = check->before.registers + register_byte;
    uint8_t *expected = check->expected.registers + register_byte;
    const uint32_t register_bytes = instruction_words_per_address(instruction) * 4;
    memcpy(expected, truth, instruction->bytes); /* a narrow read fills the rest with zeros */
    if (instruction->direction == DIRECTION_WRITE) {
        /* Ones above a narrow write's data show if too much of the register is written. */
        memset(expected + instruction->bytes, 0xff, register_bytes - instruction->bytes);
        memcpy(before, expected, register_bytes);
        memcpy(check->expected.image + address, truth, instruction->bytes);
        return;
    }
    for (uint32_t byte = 0; byte < register_bytes; byte++) {
        before[byte] = (uint8_t)~expected[byte];
    }
}

static State new_state(Arena *arena, Shape shape)
{
    return (State){NEW(arena, uint8_t, shape.lds_bytes),
                   arena_alloc(arena, shape.group_size, LANE_BYTES)};
}

static void set_contents(Arena *arena, const Sequence *sequence, Check *check)
{
    const Shape shape = check->shape;
    check->truth = NEW(arena, uint8_t, shape.lds_bytes);
    check->before = new_state(arena, shape);
    check->expected = new_state(arena, shape);
    Random random = random_from_seed(shape.lds_bytes);
    uint32_t word = 0;
    for (uint32_t byte = 0; byte < shape.lds_bytes; byte++, word >>= 8) {
        word = byte % 4 == 0 ? random_below(&random, UINT32_MAX) : word;
        check->truth[byte] = (uint8_t)word;
        check->before.image[byte] = (uint8_t)(sequence->direction == DIRECTION_READ ? word : ~word);
    }
    memcpy(check->expected.image, check->before.image, shape.lds_bytes);
    for (uint32_t lane = 0; lane < shape.group_size; lane++) {
        for (size_t index = 0; index < sequence->count; index++) {
            const Instruction *instruction = &sequence->instructions[index];
            for (size_t slot = 0; slot < instruction_addresses(instruction); slot++) {
                const size_t first_word = sequence->first_words[index] +
                                          slot * instruction_words_per_address(instruction);
                set_access(check, instruction, check->addresses[lane] + instruction->offsets[slot],
                           (size_t)lane * LANE_BYTES + first_word * 4);
            }
        }
    }
}

/* `size` if there is none. */
static size_t first_difference(const uint8_t *left, const uint8_t *right, size_t size)
{
    size_t index = memcmp(left, right, size) == 0 ? size : 0;
    while (index < size && left[index] == right[index]) {
        index++;
    }
    return index;
}

static const char *find_fault(Arena *arena, const Check *check, State found)
{
    const size_t register_bytes = (size_t)check->shape.group_size * LANE_BYTES;
    size_t at = first_difference(found.registers, check->expected.registers, register_bytes);
    if (at < register_bytes) {
        return arena_printf(arena, "lane %zu has 0x%02x in byte %zu of its data, not 0x%02x",
                            at / LANE_BYTES, found.registers[at], at % LANE_BYTES,
                            check->expected.registers[at]);
    }
    at = first_difference(found.image, check->expected.image, check->shape.lds_bytes);
    if (at < check->shape.lds_bytes) {
        return arena_printf(arena, "LDS byte %zu%s is 0x%02x, not 0x%02x", at,
                            check->expected.image[at] == check->before.image[at] ? ", a guard,"
                                                                                 : "",
                            found.image[at], check->expected.image[at]);
    }
    return NULL;
}

bool verify_case(Arena *arena, const LoadedKernel *kernel, const Case *item, const char **fault,
                 Error *error)
{
    Arena scratch = {0};
    Check check = {0};
    lay_out(&scratch, kernel, item, &check);
    set_contents(&scratch, item->sequence, &check);

    Launcher *launcher = kernel->launcher;
    const Shape shape = check.shape;
    const size_t register_bytes = (size_t)shape.group_size * LANE_BYTES;
    const State found = new_state(&scratch, shape);
    const bool ran =
        launcher_upload(launcher, BUFFER_ADDRESSES, check.addresses,
                        shape.group_size * sizeof *check.addresses, error) &&
        launcher_upload(launcher, BUFFER_REGISTERS, check.before.registers, register_bytes,
                        error) &&
        launcher_upload(launcher, BUFFER_IMAGE, check.before.image, shape.lds_bytes, error) &&
        launcher_run(launcher, (Launch){kernel->function, shape, .iterations = ITERATIONS},
                     error) &&
        launcher_download(launcher, BUFFER_REGISTERS, found.registers, register_bytes, error) &&
        launcher_download(launcher, BUFFER_IMAGE, found.image, shape.lds_bytes, error);
    if (ran) {
        *fault = find_fault(arena, &check, found);
    }
    arena_free(&scratch);
    return ran;
}
