/* A pointer that the host passed stays one when an offset is added, and so is not in the LDS.
 *
 * Device libraries allow for a last group that is smaller than the block, and so find its size as
 * min(grid - id * block, block), or as id < count ? block : remainder. With whole groups both give
 * the block, whatever the id and the grid are. */
#include "scan/explorer/origins.h"

#include "gpu/interpreter/alu.h"
#include "gpu/interpreter/opcode.h"

#include <string.h>

/* A word of an operand as a scalar: unknown if the lanes differ. */
static Scalar shared_word(const Wave *wave, Operand operand, uint32_t word)
{
    if (operand.kind != OPERAND_VECTOR) {
        return wave_scalar(wave, operand, word);
    }
    Vector spare;
    const LaneSet lanes = wave_active(wave).maybe;
    return lanes != 0 ? vector_pick(wave_read(wave, operand, word, &spare), lanes, 0)
                      : scalar_unknown(0);
}

static bool is_number(Scalar scalar, uint64_t number)
{
    return scalar_is_known(scalar) && scalar.bits.value == number;
}

/* `origin` is the first of three. The value is that one for this axis, by its origin or because
 * the launch gives it. */
static bool is_term(const KernelLaunch *launch, Scalar value, Origin origin, uint32_t axis)
{
    const uint64_t group = launch->options->group[axis];
    const uint64_t count = launch->options->grid[axis];
    const uint64_t scale = origin >= ORIGIN_GROUP_START ? launch->block.size[axis] : 1;
    const bool is_of_group = origin == ORIGIN_GROUP_ID || origin == ORIGIN_GROUP_START;
    return value.origin == origin + axis ||
           (is_of_group ? launch->knows_group && is_number(value, group * scale)
                        : count != 0 && is_number(value, count * scale));
}

static bool is_named(const Op *op, const char *part)
{
    return strstr(op->opcode->name, part) != NULL;
}

/* Returns the result's origin, and may put a number in place of a source of `op` that gives the
 * same result. `place` is that of the source which is tried as the first. */
static Origin follow_grid(const KernelLaunch *launch, Op *op, const Scalar sources[2], size_t place,
                          uint32_t axis)
{
    const Scalar one = sources[place];
    const Scalar other = sources[1 - place];
    const uint32_t block = launch->block.size[axis];
    const bool is_shift = is_named(op, place == 0 ? "s_lshl_b32" : "v_lshlrev_b32");
    if (one.origin == ORIGIN_GROUP_ID + axis &&
        (is_shift ? (block & (block - 1)) == 0 && is_number(other, low_zeros(block))
                  : (is_named(op, "mul_i32") || is_named(op, "mul_lo_u32")) &&
                        is_number(other, block))) {
        return (Origin)(ORIGIN_GROUP_START + axis);
    }
    const bool subtracts = is_named(op, place == 0 ? "_sub_" : "_subrev_") && is_named(op, "32");
    if (subtracts && is_term(launch, one, ORIGIN_GRID_SIZE, axis) &&
        is_term(launch, other, ORIGIN_GROUP_START, axis)) {
        return (Origin)(ORIGIN_GRID_LEFT + axis);
    }
    if (one.origin == ORIGIN_GRID_LEFT + axis && is_number(other, block) &&
        is_named(op, "_min_u32")) {
        op->sources[place] = operand_constant(block);
    } else if (is_named(op, "_cmp_") && is_named(op, "_u32") &&
               is_term(launch, one, ORIGIN_GROUP_ID, axis) &&
               is_term(launch, other, ORIGIN_GROUP_COUNT, axis)) {
        op->sources[place] = operand_constant(0);
        op->sources[1 - place] = operand_constant(1);
    }
    return 0;
}

/* Of one word of the result, which a move, a choice or a sum takes from that of a source. */
static Origin follow_word(const Wave *wave, const Op *op, uint32_t word)
{
    Origin origins[3];
    for (size_t index = 0; index < COUNT_OF(origins); index++) {
        origins[index] = shared_word(wave, op->sources[index], word).origin;
    }
    if (is_named(op, "_mov_b") || is_named(op, "readfirstlane")) {
        return origins[0];
    }
    if (is_named(op, "cndmask") || is_named(op, "cselect")) {
        return origins[0] == origins[1] ? origins[0] : 0;
    }
    const bool is_scaled =
        is_named(op, "_mad_") ||
        (is_named(op, "lshl_add") && !is_number(shared_word(wave, op->sources[1], 0), 0));
    const bool is_sum = is_scaled || is_named(op, "_add");
    for (size_t index = is_scaled ? 2 : 0; is_sum && index < COUNT_OF(origins); index++) {
        if (origins[index] == ORIGIN_HOST_POINTER) {
            return ORIGIN_HOST_POINTER;
        }
    }
    return 0;
}

static void set_origin(Wave *wave, Operand result, uint32_t word, Origin origin)
{
    Scalar value = shared_word(wave, result, word);
    value.origin = origin;
    if (origin == 0 || result.width != 0 || scalar_is_known(value)) {
        return;
    }
    if (result.kind != OPERAND_VECTOR) {
        wave_set_scalar(wave, result, word, value);
        return;
    }
    Vector vector;
    if (origin == ORIGIN_HOST_POINTER) {
        vector_set_origin(&vector, origin, value.taint);
    } else {
        vector_set_scalar(&vector, value);
    }
    wave_write(wave, result, word, &vector);
}

/* The origins of the first result's two words, which start as 0. */
static void follow(const KernelLaunch *launch, const Wave *wave, Op *op, Origin origins[2])
{
    if (op->kind != OP_ALU || op->clamps || op->sources[0].width != 0 ||
        op->sources[1].width != 0) {
        return;
    }
    for (uint32_t word = 0; word < MIN(op->results[0].count, 2); word++) {
        origins[word] = follow_word(wave, op, word);
    }
    const Scalar sources[] = {shared_word(wave, op->sources[0], 0),
                              shared_word(wave, op->sources[1], 0)};
    const Origin origin = MAX(sources[0].origin, sources[1].origin);
    for (size_t place = 0; origin >= ORIGIN_GROUP_ID && origins[0] == 0 && place < 2; place++) {
        origins[0] = follow_grid(launch, op, sources, place, (origin - ORIGIN_GROUP_ID) % 3U);
    }
}

static bool reads_origin(const Wave *wave, const Op *op)
{
    ARRAY_EACH (source, op->sources) {
        if (wave_may_have_origin(wave, *source)) {
            return true;
        }
    }
    return false;
}

bool origins_execute(const KernelLaunch *launch, Wave *wave, const Op *op)
{
    const bool is_pair = op->partner != NULL;
    if (!reads_origin(wave, op) && !(is_pair && reads_origin(wave, op->partner))) {
        return false;
    }
    Op halves[] = {*op, is_pair ? *op->partner : *op};
    Origin origins[2][2] = {{0}};
    halves[0].partner = is_pair ? &halves[1] : NULL;
    for (size_t half = 0; half <= is_pair; half++) {
        follow(launch, wave, &halves[half], origins[half]);
    }
    alu_execute(wave, halves);
    for (size_t half = 0; half <= is_pair; half++) {
        for (uint32_t word = 0; word < MIN(halves[half].results[0].count, 2); word++) {
            set_origin(wave, halves[half].results[0], word, origins[half][word]);
        }
    }
    return true;
}
