/* The state in which a wave starts, and the memory that a launch fills, as "Initial Kernel
 * Execution State" in LLVM's AMDGPUUsage gives them. What neither the user nor the code object
 * says stays unknown. */
#include "scan/explorer/launch.h"

#include "base/limits.h"
#include "base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    PACKET_BLOCK_OFFSET = 4,               /* three sizes of 16 bits */
    PACKET_GRID_OFFSET = 12,               /* three of 32 bits, in work-items */
    GRID_IN_PACKET = LIMIT_ARGUMENT_BYTES, /* the detail of its TAINT_ARGUMENT */
    PACKED_ID_BITS = 10,
    TTMP_CLUSTER = SGPR_TTMP + 6,
    TTMP_GROUP_YZ = SGPR_TTMP + 7,
    TTMP_WAVE = SGPR_TTMP + 8,
    TTMP_GROUP_X = SGPR_TTMP + 9,
    WAVE_ID_SHIFT = 25,
    WAVE_ID_MASK = 31
};

bool launch_parse_argument(Arena *arena, const char *text, GivenArgument *argument)
{
    *argument = (GivenArgument){.is_offset = text_skip_any_case(&text, "+")};
    if (!argument->is_offset && strspn(text, TEXT_LETTERS "_") > 0) {
        const size_t length = strspn(text, TEXT_WORD_LETTERS ".");
        argument->name = arena_copy(arena, text, length);
        text += length;
    } else if (!text_skip_number(&text, &argument->place)) {
        return false;
    }
    if (!text_skip_any_case(&text, "=")) {
        return false;
    }
    const bool negative = text_skip_any_case(&text, "-");
    const bool hexadecimal = text_skip_any_case(&text, "0x");
    errno = 0;
    const uint64_t size = strtoull(text, NULL, hexadecimal ? 16 : 10);
    argument->value = negative ? 0 - size : size;
    return errno == 0 && *text != '\0' &&
           text[strspn(text, hexadecimal ? TEXT_DIGITS "abcdefABCDEF" : TEXT_DIGITS)] == '\0';
}

static uint64_t block_threads(const uint32_t size[3])
{
    return (uint64_t)size[0] * size[1] * size[2];
}

static bool is_block(const uint32_t size[3])
{
    const bool fits = size[0] <= LIMIT_BLOCK_THREADS && size[1] <= LIMIT_BLOCK_THREADS &&
                      size[2] <= LIMIT_BLOCK_THREADS && block_threads(size) <= LIMIT_BLOCK_THREADS;
    return fits && block_threads(size) > 0;
}

static BlockShape choose_block(const CompiledKernel *kernel, const uint32_t given[3])
{
    const uint32_t *required = kernel->metadata.required_block;
    const uint32_t largest[] = {kernel->metadata.largest_group, 1, 1};
    if (is_block(given)) {
        return (BlockShape){BLOCK_GIVEN, {given[0], given[1], given[2]}};
    }
    if (is_block(required)) {
        return (BlockShape){BLOCK_REQUIRED, {required[0], required[1], required[2]}};
    }
    if (kernel->descriptor.id_dimensions == 1 && is_block(largest)) {
        return (BlockShape){BLOCK_ASSUMED, {largest[0], 1, 1}};
    }
    return (BlockShape){.origin = BLOCK_UNKNOWN};
}

static void check_block(Arena *arena, KernelLaunch *launch)
{
    const KernelMetadata *metadata = &launch->kernel->metadata;
    const uint32_t *required = metadata->required_block;
    const uint32_t *size = launch->block.size;
    if (is_block(required) && memcmp(size, required, sizeof launch->block.size) != 0) {
        strings_printf(arena, &launch->misfits,
                       "It was compiled for a block of %u,%u,%u, not that of --block.", required[0],
                       required[1], required[2]);
    } else if (metadata->largest_group > 0 && block_threads(size) > metadata->largest_group) {
        strings_printf(arena, &launch->misfits,
                       "It was compiled for at most %u threads, fewer than --block's.",
                       metadata->largest_group);
    }
}

static bool is_hidden(const KernelArgument *argument)
{
    return text_starts(argument->kind, "hidden_");
}

static void put_argument(KernelLaunch *launch, uint64_t offset, uint32_t bytes, uint64_t value)
{
    for (uint32_t byte = 0; byte < bytes && offset + byte < launch->arguments.count; byte++) {
        launch->arguments.items[offset + byte] = (int16_t)(value >> 8 * byte & UINT8_MAX);
    }
}

/* The axis of a hidden argument whose kind starts so, or 3. */
static uint32_t axis_of(const KernelArgument *argument, const char *prefix)
{
    const char *axis = argument != NULL ? argument->kind : "";
    return text_skip_any_case(&axis, prefix) && *axis >= 'x' && *axis <= 'z'
               ? (uint32_t)(*axis - 'x')
               : 3;
}

static bool knows_block(const KernelLaunch *launch)
{
    return launch->block.origin == BLOCK_GIVEN || launch->block.origin == BLOCK_REQUIRED;
}

/* The remainder is the size of a last group that is not whole, so it is 0. */
static void put_hidden(KernelLaunch *launch, const KernelArgument *argument)
{
    const uint32_t size_axis = axis_of(argument, "hidden_group_size_");
    const uint32_t count_axis = axis_of(argument, "hidden_block_count_");
    if (size_axis < 3 && knows_block(launch)) {
        put_argument(launch, argument->offset, 2, launch->block.size[size_axis]);
    } else if (count_axis < 3 && launch->options->grid[0] != 0) {
        put_argument(launch, argument->offset, 4, launch->options->grid[count_axis]);
    } else if (axis_of(argument, "hidden_remainder_") < 3) {
        put_argument(launch, argument->offset, 2, 0);
    }
}

static bool may_read_sizes(const CompiledKernel *kernel)
{
    bool may_read = kernel->descriptor.dispatch_sgpr != NO_SGPR;
    LIST_EACH (argument, &kernel->metadata.arguments) {
        may_read |= axis_of(argument, "hidden_group_size_") < 3;
    }
    return may_read;
}

bool launch_may_read_assumed_block(const KernelLaunch *launch)
{
    return launch->block.origin == BLOCK_ASSUMED && may_read_sizes(launch->kernel);
}

static bool fits_in(uint64_t value, uint32_t bytes)
{
    return bytes >= 8 || value >> 8 * bytes == 0 || (bytes > 0 && ~value >> (8 * bytes - 1) == 0);
}

/* Returns why not, or NULL. */
static const char *put_given(KernelLaunch *launch, GivenArgument given)
{
    const KernelMetadata *metadata = &launch->kernel->metadata;
    KernelArgument argument = {.kind = "", .offset = given.place, .size = 4};
    if (given.name != NULL) {
        while (given.place < metadata->arguments.count &&
               !text_equal(metadata->arguments.items[given.place].name, given.name)) {
            given.place++;
        }
    }
    if (!given.is_offset) {
        if (given.place >= metadata->arguments.count ||
            is_hidden(&metadata->arguments.items[given.place])) {
            return "its metadata lists no such argument";
        }
        argument = metadata->arguments.items[given.place];
    }
    if (argument.offset >= launch->arguments.count) {
        return "its arguments end before that";
    }
    if (argument.size > sizeof given.value) {
        return "that argument is a structure, whose dwords take --arg +OFFSET=VALUE";
    }
    if (!fits_in(given.value, argument.size)) {
        return "the value is too large for it";
    }
    /* A small pointer must not be taken for one into the code object. */
    if (text_equal(argument.kind, "global_buffer") && given.value != 0 && given.value >> 32 == 0) {
        given.value |= (uint64_t)PLACE_GIVEN_BUFFER << 32;
    }
    put_argument(launch, argument.offset, argument.size, given.value);
    return NULL;
}

KernelLaunch launch_make(Arena *arena, const CodeObject *object, const CompiledKernel *kernel,
                         const Machine *machine, const LaunchOptions *options)
{
    KernelLaunch launch = {
        object, kernel, options, *machine, choose_block(kernel, options->block), .waves = 1};
    launch.lds_bytes = kernel->metadata.has_dynamic_lds ? 0 : kernel->descriptor.static_lds_bytes;
    /* A descriptor may leave the size at 0, so only a nonzero one ends the arguments. */
    const uint32_t stated = kernel->descriptor.argument_bytes;
    launch.arguments.count =
        stated > 0 && stated < LIMIT_ARGUMENT_BYTES ? stated : LIMIT_ARGUMENT_BYTES;
    launch.arguments.items = NEW(arena, int16_t, launch.arguments.count);
    for (size_t byte = 0; byte < launch.arguments.count; byte++) {
        launch.arguments.items[byte] = UNKNOWN_BYTE;
    }
    if (launch.block.origin != BLOCK_UNKNOWN) {
        launch.waves = DIVIDE_UP((uint32_t)block_threads(launch.block.size), machine->wave_size);
        check_block(arena, &launch);
    }
    launch.knows_group = options->has_group;
    launch.may_read_grid = knows_block(&launch) && may_read_sizes(kernel);
    LIST_EACH (argument, &kernel->metadata.arguments) {
        put_hidden(&launch, argument);
    }
    LIST_EACH (given, &options->arguments) {
        const char *fault = put_given(&launch, *given);
        if (fault != NULL) {
            const char *place =
                arena_printf(arena, "%s%u", given->is_offset ? "+" : "", given->place);
            strings_printf(arena, &launch.misfits, "--arg %s is not used: %s.",
                           given->name != NULL ? given->name : place, fault);
        }
    }
    return launch;
}

const KernelArgument *launch_argument_at(const KernelLaunch *launch, uint32_t offset)
{
    LIST_EACH (argument, &launch->kernel->metadata.arguments) {
        if (offset - argument->offset < argument->size) {
            return argument;
        }
    }
    return NULL;
}

const char *launch_argument_text(Arena *arena, const KernelLaunch *launch, uint32_t offset)
{
    const KernelArgument *argument = launch_argument_at(launch, offset);
    const char *by_offset = arena_printf(arena, "(give --arg +%u=VALUE)", offset / 4 * 4);
    if (offset == GRID_IN_PACKET || axis_of(argument, "hidden_block_count_") < 3) {
        return "the number of work-groups (give --grid X,Y,Z)";
    }
    if (argument == NULL) {
        return arena_printf(arena, "byte %u of the arguments %s", offset, by_offset);
    }
    if (is_hidden(argument)) {
        return arena_printf(arena, "%s %s", argument->kind, by_offset);
    }
    const size_t index = (size_t)(argument - launch->kernel->metadata.arguments.items);
    const char *name =
        text_join(arena, arena_printf(arena, "argument %zu", index), ", ", argument->name);
    if (argument->size > sizeof(uint64_t)) {
        return arena_printf(arena, "byte %u of %s %s", offset - argument->offset, name, by_offset);
    }
    return arena_printf(arena, "%s (give --arg %zu=VALUE)", name, index);
}

static Scalar argument_byte(const KernelLaunch *launch, uint32_t offset)
{
    if (offset < launch->arguments.count && launch->arguments.items[offset] != UNKNOWN_BYTE) {
        return scalar_known((uint32_t)launch->arguments.items[offset]);
    }
    const KernelArgument *argument = launch_argument_at(launch, offset);
    if (axis_of(argument, "hidden_group_size_") < 3) {
        return scalar_unknown(taint_make(TAINT_BLOCK_SHAPE, 0));
    }
    Scalar byte = scalar_unknown(taint_make(TAINT_ARGUMENT, offset));
    const uint32_t axis = axis_of(argument, "hidden_block_count_");
    if (axis < 3 && offset == argument->offset) {
        byte.origin = (Origin)(ORIGIN_GROUP_COUNT + axis);
    } else if (argument != NULL && offset == argument->offset + 4 &&
               text_equal(argument->kind, "global_buffer")) {
        byte.origin = ORIGIN_HOST_POINTER;
    }
    return byte;
}

static Scalar packet_byte(const KernelLaunch *launch, uint32_t offset)
{
    const uint32_t block_axis = (offset - PACKET_BLOCK_OFFSET) / 2;
    const uint32_t grid_axis = (offset - PACKET_GRID_OFFSET) / 4;
    if (block_axis >= 3 && grid_axis >= 3) {
        return scalar_unknown(taint_make(TAINT_LAUNCH, 0));
    }
    if (block_axis < 3) {
        return knows_block(launch)
                   ? scalar_known(launch->block.size[block_axis] >> 8 * (offset % 2) & UINT8_MAX)
                   : scalar_unknown(taint_make(TAINT_BLOCK_SHAPE, 0));
    }
    const uint32_t groups = launch->options->grid[grid_axis];
    if (groups != 0) {
        return knows_block(launch)
                   ? scalar_known(groups * launch->block.size[grid_axis] >> 8 * (offset % 4) &
                                  UINT8_MAX)
                   : scalar_unknown(taint_make(TAINT_BLOCK_SHAPE, 0));
    }
    Scalar byte = scalar_unknown(taint_make(TAINT_ARGUMENT, GRID_IN_PACKET));
    byte.origin = offset % 4 == 0 ? (Origin)(ORIGIN_GRID_SIZE + grid_axis) : 0;
    return byte;
}

Scalar launch_read(const KernelLaunch *launch, uint64_t address, uint32_t bytes)
{
    const uint64_t place = address >> 32;
    if (place != PLACE_ARGUMENTS && place != PLACE_DISPATCH_PACKET) {
        uint32_t value = 0;
        return place == 0 && code_object_read(launch->object, address, bytes, &value)
                   ? scalar_known(value)
                   : scalar_unknown(taint_make(TAINT_LOADED, 0));
    }
    Scalar whole = scalar_known(0);
    /* Downward, so that the taint names the first unknown byte. */
    for (uint32_t byte = bytes; byte-- > 0;) {
        const uint32_t offset = (uint32_t)address + byte;
        const Scalar part =
            place == PLACE_ARGUMENTS ? argument_byte(launch, offset) : packet_byte(launch, offset);
        whole.bits.value |= part.bits.value << 8 * byte;
        if (!scalar_is_known(part)) {
            whole.bits.known &= ~((uint32_t)UINT8_MAX << 8 * byte);
            whole.taint = part.taint;
            whole.origin = byte == 0 && bytes == 4 ? part.origin : 0;
        }
    }
    return whole;
}

static void set_sgpr(Wave *wave, uint32_t first, uint32_t word, Scalar value)
{
    if (first != NO_SGPR && first + word < SGPR_VCC) {
        wave->scalars[first + word] = value;
    }
}

static void set_pointer(Wave *wave, uint32_t first, uint32_t place)
{
    set_sgpr(wave, first, 0, scalar_known(0));
    set_sgpr(wave, first, 1, scalar_known(place));
}

static void set_user_sgprs(const KernelLaunch *launch, Wave *wave)
{
    const KernelDescriptor *descriptor = &launch->kernel->descriptor;
    const Scalar runtimes = scalar_unknown(taint_make(TAINT_LAUNCH, 0));
    set_sgpr(wave, descriptor->scratch_buffer_sgpr, 3, scalar_known(PLACE_SCRATCH));
    set_sgpr(wave, descriptor->scratch_offset_sgpr, 0, scalar_known(0));
    set_pointer(wave, descriptor->dispatch_sgpr, PLACE_DISPATCH_PACKET);
    set_pointer(wave, descriptor->arguments_sgpr, PLACE_ARGUMENTS);
    set_sgpr(wave, descriptor->queue_sgpr, 0, runtimes);
    set_sgpr(wave, descriptor->queue_sgpr, 1, runtimes);
    set_sgpr(wave, descriptor->group_info_sgpr, 0, runtimes);
    for (uint32_t dword = 0; dword < descriptor->preloaded_dwords; dword++) {
        const uint32_t offset = 4 * (descriptor->first_preloaded_dword + dword);
        set_sgpr(wave, descriptor->preloaded_sgpr, dword,
                 launch_read(launch, (uint64_t)PLACE_ARGUMENTS << 32 | offset, 4));
    }
}

/* In a grid that is given, an id has no more bits than the last one. */
static Scalar group_id(const KernelLaunch *launch, uint32_t axis)
{
    const uint32_t last = launch->options->grid[axis] - 1;
    if (launch->knows_group || last == 0) {
        return scalar_known(launch->options->group[axis]);
    }
    return (Scalar){{0, ~low_mask(32 - (uint32_t)__builtin_clz(last)), 0},
                    taint_make(TAINT_GROUP, 0),
                    (Origin)(ORIGIN_GROUP_ID + axis)};
}

static void set_group_ids(const KernelLaunch *launch, uint32_t index, Wave *wave)
{
    const KernelDescriptor *descriptor = &launch->kernel->descriptor;
    const Scalar ids[] = {group_id(launch, 0), group_id(launch, 1), group_id(launch, 2)};
    set_sgpr(wave, descriptor->group_id_sgpr, 0, ids[0]);
    set_sgpr(wave, descriptor->group_id_y_sgpr, 0, ids[1]);
    set_sgpr(wave, descriptor->group_id_z_sgpr, 0, ids[2]);
    if (launch->machine.target.family->generation < 12) {
        return;
    }
    wave->scalars[TTMP_GROUP_X] = ids[0];
    wave->scalars[TTMP_GROUP_YZ] =
        (Scalar){{(ids[1].bits.value & UINT16_MAX) | ids[2].bits.value << 16,
                  (ids[1].bits.known & UINT16_MAX) | ids[2].bits.known << 16, 0},
                 .taint = taint_join(ids[1].taint, ids[2].taint)};
    /* A cluster of one group, whose id is then the group's. */
    wave->scalars[TTMP_CLUSTER] = scalar_known(0);
    wave->scalars[TTMP_WAVE] =
        launch->block.origin == BLOCK_UNKNOWN
            ? scalar_unknown(taint_make(TAINT_BLOCK_SHAPE, 0))
            : (Scalar){{index << WAVE_ID_SHIFT, WAVE_ID_MASK << WAVE_ID_SHIFT, 0},
                       .taint = taint_make(TAINT_LAUNCH, 0)};
}

static void set_item_ids(const KernelLaunch *launch, uint32_t index, Wave *wave)
{
    const Isa isa = launch->machine.target.family->isa;
    const bool is_packed = isa != ISA_GFX9 && isa != ISA_GFX10;
    const uint32_t axes = launch->kernel->descriptor.id_dimensions;
    const uint32_t registers = is_packed ? 1 : axes;
    for (uint32_t vgpr = 0; vgpr < registers && vgpr < wave->vector_count; vgpr++) {
        if (launch->block.origin == BLOCK_UNKNOWN) {
            vector_set_unknown(&wave->vectors[vgpr], taint_make(TAINT_BLOCK_SHAPE, 0));
            continue;
        }
        uint32_t *lanes = vector_set_varying(&wave->vectors[vgpr], UINT64_MAX, 0);
        const uint32_t *size = launch->block.size;
        for (uint32_t lane = 0; lane < wave->size; lane++) {
            const uint32_t thread = index * wave->size + lane;
            const uint32_t ids[] = {thread % size[0], axes > 1 ? thread / size[0] % size[1] : 0,
                                    axes > 2 ? thread / size[0] / size[1] : 0};
            lanes[lane] = is_packed
                              ? ids[0] | ids[1] << PACKED_ID_BITS | ids[2] << 2 * PACKED_ID_BITS
                              : ids[vgpr % 3];
        }
    }
}

void launch_start_wave(const KernelLaunch *launch, uint32_t index, Wave *wave)
{
    set_user_sgprs(launch, wave);
    set_group_ids(launch, index, wave);
    set_item_ids(launch, index, wave);
    wave_set_number(wave, operand_registers(OPERAND_SCALAR, SGPR_SHARED_BASE, 2),
                    (uint64_t)PLACE_LDS << 32);
    wave_set_number(wave, operand_registers(OPERAND_SCALAR, SGPR_PRIVATE_BASE, 2),
                    (uint64_t)PLACE_SCRATCH << 32);
    if (launch->block.origin != BLOCK_UNKNOWN) {
        const uint32_t left = (uint32_t)block_threads(launch->block.size) - index * wave->size;
        wave_set_exec(wave, lanes_below(MIN(left, wave->size)));
    }
}
