/* Reading and writing registers under an EXEC that may be unknown.
 *
 * A lane whose bit of EXEC is unknown holds the new value if it ran the write, and the old one if
 * not. A register has room for one, so it takes the new value, and its guard is the mask of the
 * lanes for which that is true. A later read knows the lanes in which EXEC implies the guard. */
#include "gpu/interpreter/wave.h"

#include <string.h>

static LaneSet all_lanes(const Wave *wave)
{
    return wave->size == 32 ? UINT32_MAX : UINT64_MAX;
}

static uint32_t lane_word(LaneSet lanes, uint32_t word)
{
    return (uint32_t)(word == 0 ? lanes : lanes >> 32);
}

Wave wave_make(Arena *arena, const Program *program, uint32_t size, uint32_t vector_count,
               Formulas *formulas)
{
    Wave wave = {.program = program,
                 .size = size,
                 .formulas = formulas,
                 .vector_count = vector_count,
                 .vectors = NEW(arena, Vector, vector_count)};
    const Taint uninitialised = taint_make(TAINT_UNINITIALISED, 0);
    for (uint32_t index = 0; index < SCALAR_COUNT; index++) {
        wave.scalars[index] = scalar_unknown(uninitialised);
    }
    for (uint32_t index = 0; index < vector_count; index++) {
        vector_set_unknown(&wave.vectors[index], uninitialised);
    }
    for (uint32_t index = SGPR_SHARED_BASE; index < SCALAR_COUNT; index++) {
        wave.scalars[index] = scalar_unknown(taint_make(TAINT_LAUNCH, 0));
    }
    wave_set_exec(&wave, all_lanes(&wave));
    return wave;
}

Wave wave_clone(Arena *arena, const Wave *wave)
{
    Wave clone = {.vectors = NEW(arena, Vector, wave->vector_count)};
    wave_copy(&clone, wave);
    return clone;
}

void wave_copy(Wave *to, const Wave *from)
{
    Vector *vectors = to->vectors;
    *to = *from;
    to->vectors = vectors;
    for (uint32_t index = 0; index < from->vector_count; index++) {
        vector_copy(&vectors[index], &from->vectors[index]);
    }
}

static Bits only_in_lanes(const Wave *wave, Bits mask, uint32_t lanes)
{
    return (bits_maybe(mask) & ~lanes) == 0
               ? mask
               : bits_combine(wave->formulas, TABLE_AND, mask, bits_known(lanes));
}

/* The mask of the lanes that hold what `lanes` says, among these. */
static Bits guard_of(const Wave *wave, const Vector *vector, LaneSet among, uint32_t word)
{
    if (!vector->is_guarded) {
        return bits_known(lane_word(vector->known & among, word));
    }
    return only_in_lanes(wave, vector->guard[word], lane_word(among, word));
}

static void set_guard(Vector *vector, const Bits guard[2])
{
    vector->guard[0] = guard[0];
    vector->guard[1] = guard[1];
    vector->known = guard[0].value | (LaneSet)guard[1].value << 32;
    vector->is_guarded = guard[0].formula != 0 || guard[1].formula != 0;
}

/* What is known of a vector's known lanes. */
typedef struct {
    uint32_t known_bits;
    uint8_t offset_bits;
    Origin origin;
} Precision;

/* What holds of both vectors, and in which of these lanes. Where one is the other plus a constant,
 * as a pointer is on a loop's next trip, that constant becomes part of the uniform base. */
static Precision join_lanes(const Vector *one, const Vector *other, LaneSet *lanes)
{
    Precision both = {one->known_bits & other->known_bits,
                      .origin = one->origin == other->origin ? one->origin : 0};
    const LaneSet same = vector_same_lanes(one, other, *lanes, both.known_bits);
    if (same == *lanes && both.known_bits == UINT32_MAX) {
        return both;
    }
    const uint32_t parallel = vector_parallel_bits(one, other, *lanes);
    if (parallel >= FEWEST_OFFSET_BITS) {
        both.offset_bits = (uint8_t)parallel;
        EACH_LANE (lane, *lanes & ~same) {
            both.known_bits &= ~(vector_lane(one, lane) ^ vector_lane(other, lane));
        }
        /* Otherwise a counter would give up its bits one trip at a time. */
        both.known_bits &= same != *lanes ? low_mask(low_zeros(~both.known_bits)) : UINT32_MAX;
    } else {
        *lanes = both.known_bits != 0 || both.origin != 0 ? same : 0;
    }
    return both;
}

/* Each guard holds on if its own path was taken, which is the condition `path`. True if `into` lost
 * anything. */
static bool merge_vector(const Wave *wave, uint32_t path, Vector *into, const Vector *other,
                         Taint taint)
{
    const LaneSet known = into->known & all_lanes(wave);
    const LaneSet held = vector_held_lanes(into) & all_lanes(wave);
    const LaneSet shared = held & vector_held_lanes(other);
    LaneSet same = shared;
    const Precision both = join_lanes(into, other, &same);
    const bool is_coarser = both.known_bits != into->known_bits || both.origin != into->origin ||
                            both.offset_bits != into->offset_bits;
    const bool is_guarded = into->is_guarded || other->is_guarded;
    const bool differ = same != (is_guarded ? held : shared) ||
                        (same != 0 && (both.known_bits != (into->known_bits & other->known_bits) ||
                                       (is_coarser && both.offset_bits < other->offset_bits)));
    into->taint = taint_join(taint_join(into->taint, other->taint), differ ? taint : 0);
    if (is_guarded) {
        Bits guard[2] = {bits_known(0), bits_known(0)};
        for (uint32_t word = 0; word < wave->size / 32; word++) {
            guard[word] = bits_select(wave->formulas, path, guard_of(wave, into, same, word),
                                      guard_of(wave, other, same, word));
        }
        set_guard(into, guard);
    } else {
        into->known = same;
    }
    into->known_bits = both.known_bits;
    into->offset_bits = both.offset_bits;
    into->origin = both.origin;
    return into->known != known || vector_held_lanes(into) != held || (held != 0 && is_coarser);
}

bool wave_merge(Wave *into, const Wave *other, Taint taint)
{
    /* Which path was taken is one more unknown condition, the same for every mask. EXEC is always
     * treated as one, and another scalar if it has a formula on either path. */
    const uint32_t path = formulas_condition(into->formulas);
    bool loses = false;
    for (uint32_t index = 0; index < SCALAR_COUNT; index++) {
        Scalar *ours = &into->scalars[index];
        const Scalar theirs = other->scalars[index];
        const bool is_blank = (ours->bits.known | ours->bits.formula | ours->origin) == 0;
        if (is_blank || (ours->origin == theirs.origin &&
                         memcmp(&ours->bits, &theirs.bits, sizeof(Bits)) == 0)) {
            ours->taint = taint_join(ours->taint, theirs.taint);
            continue;
        }
        const bool is_mask = ours->bits.formula != 0 || theirs.bits.formula != 0 ||
                             index == SGPR_EXEC || index == SGPR_EXEC + 1;
        const Bits bits =
            bits_select(is_mask ? into->formulas : NULL, path, ours->bits, theirs.bits);
        const bool differ = bits.known != (ours->bits.known & theirs.bits.known);
        const Origin origin = ours->origin == theirs.origin ? ours->origin : 0;
        loses = loses || bits.known != ours->bits.known || origin != ours->origin;
        *ours = (Scalar){
            bits, taint_join(taint_join(ours->taint, theirs.taint), differ ? taint : 0), origin};
    }
    for (uint32_t index = 0; index < into->vector_count; index++) {
        Vector *ours = &into->vectors[index];
        const Vector *theirs = &other->vectors[index];
        loses |= ours->partly_known != 0;
        ours->partly_known = 0;
        if (ours->known == 0 && !ours->is_guarded) {
            ours->taint = taint_join(ours->taint, theirs->taint);
        } else {
            loses |= merge_vector(into, path, ours, theirs, taint);
        }
    }
    return loses;
}

ActiveLanes wave_active(const Wave *wave)
{
    const Scalar *exec = &wave->scalars[SGPR_EXEC];
    if (wave->size == 32) {
        return (ActiveLanes){exec->bits.value, bits_maybe(exec->bits), exec->taint};
    }
    return (ActiveLanes){exec[0].bits.value | (LaneSet)exec[1].bits.value << 32,
                         bits_maybe(exec[0].bits) | (LaneSet)bits_maybe(exec[1].bits) << 32,
                         taint_join(exec[0].taint, exec[1].taint)};
}

void wave_set_exec(Wave *wave, LaneSet lanes)
{
    wave_set_number(wave, operand_registers(OPERAND_SCALAR, SGPR_EXEC, 2), lanes);
}

Scalar wave_scalar(const Wave *wave, Operand operand, uint32_t word)
{
    switch (operand.kind) {
    case OPERAND_SCALAR:
        return word < operand.count ? wave->scalars[operand.first + word] : scalar_known(0);
    case OPERAND_NONE:
    case OPERAND_CONSTANT:
        return scalar_known(word < 2 ? (uint32_t)(operand.constant >> 32 * word) : 0);
    default:
        return scalar_unknown(taint_make(TAINT_LAUNCH, 0));
    }
}

void wave_set_scalar(Wave *wave, Operand operand, uint32_t word, Scalar value)
{
    if (operand.kind != OPERAND_SCALAR || word >= operand.count) {
        return;
    }
    const uint32_t index = operand.first + word;
    if (scalar_is_known(value)) {
        value.taint = 0;
    } else if (index == SGPR_EXEC || index == SGPR_EXEC + 1) {
        value.bits = bits_with_variable(wave->formulas, value.bits);
    }
    wave->scalars[index] = value;
}

bool wave_number(const Wave *wave, Operand operand, uint64_t *number, Taint *taint)
{
    const Scalar low = wave_scalar(wave, operand, 0);
    const Scalar high = wave_scalar(wave, operand, 1);
    *number = low.bits.value | (uint64_t)high.bits.value << 32;
    *taint = taint_join(low.taint, high.taint);
    return scalar_is_known(low) && scalar_is_known(high);
}

void wave_set_number(Wave *wave, Operand operand, uint64_t number)
{
    wave_set_scalar(wave, operand, 0, scalar_known((uint32_t)number));
    wave_set_scalar(wave, operand, 1, scalar_known((uint32_t)(number >> 32)));
}

/* The lanes that may be on, and are then sure to be in the mask. */
static uint32_t lanes_implied(const Wave *wave, Bits mask, uint32_t word)
{
    const Bits exec = wave->scalars[SGPR_EXEC + word].bits;
    return bits_maybe(exec) & ~bits_outside(wave->formulas, exec, mask);
}

Bits wave_mask_when_on(const Wave *wave, Bits mask, uint32_t word)
{
    if (mask.formula == 0) {
        return mask;
    }
    const Bits exec = wave->scalars[SGPR_EXEC + word].bits;
    const uint32_t ones = lanes_implied(wave, mask, word);
    const uint32_t zeros = ones == bits_maybe(exec)
                               ? ~ones
                               : ~bits_maybe(bits_combine(wave->formulas, TABLE_AND, exec, mask));
    return (Bits){ones, ones | zeros, 0};
}

Scalar wave_mask_is_set(const Wave *wave, const Scalar *words, uint32_t count)
{
    const Scalar flag = scalars_are_nonzero(words, count);
    bool holds_exec =
        !scalar_is_known(flag) && count == wave->size / 32 && wave_active(wave).maybe != 0;
    for (uint32_t word = 0; holds_exec && word < count; word++) {
        const Bits exec = wave->scalars[SGPR_EXEC + word].bits;
        holds_exec = bits_outside(wave->formulas, exec, words[word].bits) == 0;
    }
    return holds_exec ? scalar_known(1) : flag;
}

const Vector *wave_load(const Wave *wave, const Vector *slot, Vector *spare)
{
    if (!slot->is_guarded &&
        (slot->partly_known == 0 || (slot->partly_known & wave_active(wave).maybe) == 0)) {
        return slot;
    }
    vector_copy(spare, slot);
    if (!slot->is_guarded) {
        const bool are_better =
            slot->partly_known_bits == UINT32_MAX || (slot->known & wave_active(wave).maybe) == 0;
        spare->known = slot->partly_known | (are_better ? 0 : slot->known);
        spare->known_bits = slot->partly_known_bits & (are_better ? UINT32_MAX : slot->known_bits);
        spare->offset_bits = spare->origin = 0;
        return spare;
    }
    spare->is_guarded = false;
    for (uint32_t word = 0; word < wave->size / 32; word++) {
        spare->known |= (LaneSet)lanes_implied(wave, slot->guard[word], word) << 32 * word;
    }
    return spare;
}

const Vector *wave_read(const Wave *wave, Operand operand, uint32_t word, Vector *spare)
{
    if (operand.kind == OPERAND_OPAQUE) {
        vector_set_unknown(spare, taint_make(TAINT_LAUNCH, 0));
    } else if (operand.kind != OPERAND_VECTOR) {
        vector_set_scalar(spare, wave_scalar(wave, operand, word));
    } else if (word >= operand.count) {
        vector_set_uniform(spare, 0);
    } else if (operand.first + word >= wave->vector_count) {
        vector_set_unknown(spare, taint_make(TAINT_UNINITIALISED, 0));
    } else {
        return wave_load(wave, &wave->vectors[operand.first + word], spare);
    }
    return spare;
}

/* `kept` are the lanes in which the old value still matters. */
static void blend(Vector *slot, const Vector *value, LaneSet written, LaneSet kept)
{
    if ((kept & ~written) == 0) {
        memmove(slot->lanes, value->lanes,
                value->varies ? sizeof slot->lanes : sizeof *slot->lanes);
        slot->varies = value->varies;
        return;
    }
    if (written == 0 || (!slot->varies && !value->varies && slot->lanes[0] == value->lanes[0])) {
        return;
    }
    vector_spread(slot);
    EACH_LANE (lane, written) {
        slot->lanes[lane] = vector_lane(value, lane);
    }
}

/* The new guard has the lanes that ran the write and got a known value, and those that did not run
 * it and still hold theirs. */
static void guard_write(const Wave *wave, Vector *slot, LaneSet written, LaneSet surviving)
{
    Bits guard[2] = {bits_known(0), bits_known(0)};
    for (uint32_t word = 0; word < wave->size / 32; word++) {
        const Bits exec = wave->scalars[SGPR_EXEC + word].bits;
        const Bits ran = only_in_lanes(wave, exec, lane_word(written, word));
        /* What was known of a lane holds if it was off, or if it was written with a known value. */
        const Bits before = guard_of(wave, slot, surviving, word);
        const Bits rested = (bits_maybe(before) & ~lane_word(written, word)) == 0
                                ? before
                                : bits_combine(wave->formulas, TABLE_AND_NOT, before, exec);
        guard[word] = bits_combine(wave->formulas, TABLE_OR, ran, rested);
    }
    set_guard(slot, guard);
}

/* It has something that holds only of lanes which were written together. */
static bool is_linked(const Vector *vector)
{
    return vector->offset_bits != 0 || vector->origin != 0;
}

/* Writes a whole register in the active lanes. `written` are the lanes that may get a known value,
 * and `kept` those that may be off and hold one already. */
/* All known lanes have one precision and one uniform base. So if the old and the new value differ
 * in those, only one of them stays `known`. The other becomes `partly_known`, or under an unknown
 * EXEC is lost. The old one stays if it is whole, unless the new may be an address. True if the new
 * one is to be `known`. */
static bool displace(Vector *slot, const Vector *value, LaneSet written, LaneSet kept,
                     bool is_certain)
{
    const bool keeps_old = slot->known_bits == UINT32_MAX && !is_linked(value);
    const LaneSet displaced = keeps_old ? written : kept;
    slot->partly_known_bits = keeps_old ? value->known_bits : slot->known_bits;
    slot->partly_known = is_certain && slot->partly_known_bits != 0 ? displaced : 0;
    return !keeps_old || (!is_certain && (value->known_bits & UINT16_MAX) == UINT16_MAX);
}

static void write_active_lanes(const Wave *wave, Vector *slot, const Vector *value)
{
    const ActiveLanes active = wave_active(wave);
    const LaneSet resting = all_lanes(wave) & ~active.surely;
    if (resting == 0) {
        vector_copy(slot, value);
        slot->partly_known = 0;
        slot->taint = (active.maybe & ~vector_known_lanes(value)) != 0 ? value->taint : 0;
        return;
    }
    if (active.maybe == 0) {
        return;
    }
    LaneSet written = value->known & active.maybe;
    LaneSet kept = vector_held_lanes(slot) & resting;
    const bool is_certain = active.surely == active.maybe && !slot->is_guarded;
    slot->partly_known &= is_certain ? resting : 0;
    LaneSet copied = written;
    if (written != 0 && kept != 0 &&
        (slot->known_bits != value->known_bits || is_linked(slot) || is_linked(value))) {
        if (displace(slot, value, written, kept, is_certain)) {
            kept = 0;
        } else {
            written = 0;
            copied = slot->partly_known;
        }
    }
    slot->taint = (active.maybe & ~vector_known_lanes(value)) != 0
                      ? value->taint
                      : taint_join(slot->taint, active.taint);
    const LaneSet surviving =
        (kept & ~written) | vector_same_lanes(slot, value, kept & written, value->known_bits);
    if (is_certain || (written | kept) == 0) {
        slot->known = written | kept;
        slot->is_guarded = false;
    } else {
        guard_write(wave, slot, written, surviving);
    }
    if (written != 0) {
        slot->known_bits = value->known_bits;
        slot->offset_bits = value->offset_bits;
        slot->origin = value->origin;
    }
    blend(slot, value, copied, kept | slot->partly_known);
}

/* A whole word, with the value's low bits in the field that the operand selects. */
static void insert_field(const Wave *wave, Operand operand, const Vector *value, const Vector *old,
                         Vector *whole)
{
    const LaneSet active = wave_active(wave).maybe;
    const uint32_t field = ((1U << operand.width) - 1) << operand.shift;
    const uint32_t new_bits =
        (value->known & active) != 0 ? value->known_bits << operand.shift & field : 0;
    const uint32_t old_bits = (active & ~old->known) == 0 ? old->known_bits & ~field : 0;
    vector_set_unknown(whole, new_bits == field && (active & ~value->known) == 0 ? old->taint
                                                                                 : value->taint);
    whole->known_bits = new_bits | old_bits;
    whole->offset_bits =
        operand.shift == 0 && new_bits != field ? MIN(value->offset_bits, operand.width) : 0;
    if (whole->known_bits == 0 && whole->offset_bits == 0) {
        return;
    }
    whole->known = (new_bits != 0 || whole->offset_bits != 0 ? value->known : active) &
                   (old_bits != 0 ? old->known : active);
    whole->varies = value->varies || old->varies;
    for (uint32_t lane = 0; lane < (whole->varies ? wave->size : 1); lane++) {
        whole->lanes[lane] =
            (vector_lane(value, lane) << operand.shift & field) | (vector_lane(old, lane) & ~field);
    }
}

void wave_write(Wave *wave, Operand operand, uint32_t word, const Vector *value)
{
    if (operand.kind != OPERAND_VECTOR || word >= operand.count ||
        operand.first + word >= wave->vector_count) {
        return;
    }
    Vector *slot = &wave->vectors[operand.first + word];
    if (operand.width == 0) {
        write_active_lanes(wave, slot, value);
        return;
    }
    Vector rest;
    Vector whole;
    vector_set_uniform(&rest, 0);
    insert_field(wave, operand, value,
                 (operand.modifiers & MODIFIER_KEEP_REST) != 0 ? wave_load(wave, slot, &rest)
                                                               : &rest,
                 &whole);
    write_active_lanes(wave, slot, &whole);
}

void wave_forget(Wave *wave, Operand operand, Taint taint)
{
    Vector unknown;
    vector_set_unknown(&unknown, taint);
    for (uint32_t word = 0; word < operand.count; word++) {
        if (operand.kind == OPERAND_VECTOR) {
            wave_write(wave, operand, word, &unknown);
        } else {
            wave_set_scalar(wave, operand, word, scalar_unknown(taint));
        }
    }
}
