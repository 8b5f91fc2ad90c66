/* Merging two paths makes unknown whatever they differ in. So they are alike, and may be merged,
 * if they differ in no known value that a later address is made of, and in no flag that a later
 * branch tests. Paths are large, and are therefore kept in a pool. */
#include "scan/explorer/path.h"

#include "base/limits.h"

WavePath *paths_pop(WavePath **paths)
{
    WavePath *path = *paths;
    if (path != NULL) {
        *paths = path->next;
        path->next = NULL;
    }
    return path;
}

void paths_push(WavePath **paths, WavePath *path)
{
    path->next = *paths;
    *paths = path;
}

size_t paths_count(const WavePath *paths)
{
    size_t count = 0;
    for (; paths != NULL; paths = paths->next) {
        count++;
    }
    return count;
}

WavePath *path_copy(PathPool *pool, const WavePath *path)
{
    WavePath *copy = paths_pop(&pool->unused);
    if (copy != NULL) {
        wave_copy(&copy->wave, &path->wave);
    } else if (pool->made < LIMIT_WAVE_PATHS) {
        pool->made++;
        copy = NEW(pool->arena, WavePath, 1);
        copy->wave = wave_clone(pool->arena, &path->wave);
    } else {
        return NULL;
    }
    copy->control_taint = path->control_taint;
    copy->latest_fork = path->latest_fork;
    copy->stretch = path->stretch;
    return copy;
}

void paths_release(PathPool *pool, WavePath *paths)
{
    while (paths != NULL) {
        paths_push(&pool->unused, paths_pop(&paths));
    }
}

/* LLVM sets a mask to 0 or -1 to remember which way it came, and branches on that later. */
static bool is_flag(Scalar scalar)
{
    return scalar_is_known(scalar) && (scalar.bits.value == 0 || scalar.bits.value == UINT32_MAX);
}

static bool scalars_alike(const Wave *one, const Wave *other, uint32_t index, bool is_addressing)
{
    const Scalar ours = one->scalars[index];
    const Scalar theirs = other->scalars[index];
    if (ours.bits.value == theirs.bits.value && scalar_is_known(ours) == scalar_is_known(theirs)) {
        return true;
    }
    return is_addressing ? !scalar_is_known(ours) && !scalar_is_known(theirs)
                         : !is_flag(ours) || !is_flag(theirs);
}

static bool vectors_alike(const Wave *one, const Wave *other, uint32_t index)
{
    if (index >= one->vector_count) {
        return true;
    }
    Vector spares[2];
    const Vector *ours = &one->vectors[index];
    const Vector *theirs = &other->vectors[index];
    if (vector_equal(ours, theirs, one->size)) {
        return true;
    }
    ours = wave_load(one, ours, &spares[0]);
    theirs = wave_load(other, theirs, &spares[1]);
    const LaneSet our_lanes = wave_active(one).maybe;
    const LaneSet their_lanes = wave_active(other).maybe;
    if (((vector_known_lanes(ours) & our_lanes) | (vector_known_lanes(theirs) & their_lanes)) !=
        0) {
        return false;
    }
    /* Offsets survive a merge if they are the same but for the base. */
    const LaneSet related = vector_offset_lanes(ours) & our_lanes;
    return related == (vector_offset_lanes(theirs) & their_lanes) &&
           (related == 0 || vector_parallel_bits(ours, theirs, related) ==
                                MIN(vector_offset_bits(ours), vector_offset_bits(theirs)));
}

static bool registers_alike(const Wave *one, const Wave *other, const RegisterSet *set,
                            bool is_addressing)
{
    const size_t words = is_addressing ? COUNT_OF(set->words) : SCALAR_SET_WORDS;
    for (uint32_t word = 0; word < words; word++) {
        for (uint64_t rest = set->words[word]; rest != 0; rest &= rest - 1) {
            const uint32_t bit = 64 * word + (uint32_t)__builtin_ctzll(rest);
            const bool is_alike = word < SCALAR_SET_WORDS
                                      ? scalars_alike(one, other, bit, is_addressing)
                                      : vectors_alike(one, other, bit - 64 * SCALAR_SET_WORDS);
            if (!is_alike) {
                return false;
            }
        }
    }
    return true;
}

WavePath *paths_find_alike(WavePath *paths, const WavePath *path, const LiveSets *sets,
                           Likeness likeness)
{
    for (; paths != NULL; paths = paths->next) {
        if (registers_alike(&paths->wave, &path->wave, &sets->branching, false) &&
            (likeness == ALIKE_IN_BRANCHES ||
             registers_alike(&paths->wave, &path->wave, &sets->addressing, true))) {
            return paths;
        }
    }
    return NULL;
}

static void forget_register(Wave *wave, OperandKind kind, uint32_t index)
{
    if (kind == OPERAND_SCALAR) {
        wave->scalars[index] = scalar_unknown(0);
    } else if (kind == OPERAND_VECTOR && index < wave->vector_count) {
        vector_set_unknown(&wave->vectors[index], 0);
    }
}

void path_pass_over(WavePath *path, const Op *op)
{
    for (const Op *half = op; half != NULL; half = half == op ? op->partner : NULL) {
        ARRAY_EACH (result, half->results) {
            for (uint32_t word = 0; word < result->count; word++) {
                forget_register(&path->wave, result->kind, result->first + word);
            }
        }
    }
}

void path_forget_dead(WavePath *path, const RegisterSet *live, uint32_t registers)
{
    for (uint32_t index = 0; index < SCALAR_COUNT; index++) {
        if (!register_set_has(live, OPERAND_SCALAR, index)) {
            forget_register(&path->wave, OPERAND_SCALAR, index);
        }
    }
    for (uint32_t index = 0; index < registers; index++) {
        if (!register_set_has(live, OPERAND_VECTOR, index)) {
            forget_register(&path->wave, OPERAND_VECTOR, index);
        }
    }
}

bool path_merge(WavePath *into, const WavePath *other, Taint taint)
{
    const bool was_exact = into->control_taint == 0;
    into->control_taint = taint_join(into->control_taint, other->control_taint);
    into->latest_fork = taint;
    return wave_merge(&into->wave, &other->wave, taint) || (was_exact && into->control_taint != 0);
}
