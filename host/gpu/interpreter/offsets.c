/* Carries a uniform base through an instruction, as divergence analysis does with affine values
 * (Collange, Defour and Zhang, "Dynamic detection of uniform and affine vectors", 2009).
 *
 * Take v1 = (s0 + v0) << 2, with s0 unknown and v0 the lane's number. The opcode is first run on
 * the offsets alone, which gives 0, 4, 8... It is run again with the base raised, and every lane
 * rises by the same 4. So the result is those offsets plus a new base, which is a multiple of 4.
 *
 * That holds for any opcode whose sources are all uniform, for sums and products, and for logic and
 * shifts up to the first bit that they treat differently in two lanes. */
#include "gpu/interpreter/alu.h"

#include "gpu/interpreter/opcode.h"

/* NOLINTBEGIN(clang-analyzer-core.*): as in evaluate.c */
/* The low word of a source, as the opcode sees it. */
typedef struct {
    const Vector *vector;
    Vector spare;
    uint32_t unknown;     /* its bits that are not known */
    uint32_t offset_bits; /* it is base + offset in so many low bits; 32 if known or uniform */
    bool is_uniform;
} Term;

typedef struct {
    const Opcode *opcode;
    size_t term_count;
    Term terms[MOST_SOURCES];
    LaneSet lanes;  /* in which every term is as it says */
    uint32_t count; /* of the lanes that are computed: 1 or all */
    LaneValues values;
    uint32_t offsets[MAX_WAVE_SIZE];
    uint32_t offset_bits;
    uint32_t known_low_bits;
} AffineTrial;

static FormShape source_shape(const Opcode *opcode, size_t index)
{
    const Form form = opcode->sources[index];
    return form_shapes[form == FORM_SAME ? opcode->results[0] : form];
}

static uint32_t source_width(const Op *op, size_t index)
{
    const uint32_t bits = MIN(source_shape(op->opcode, index).bits, 32);
    const uint32_t width = op->sources[index].width;
    return width != 0 ? MIN(width, bits) : bits;
}

static bool is_uniform(const Vector *vector, LaneSet lanes, uint32_t bits)
{
    if ((lanes & ~vector->known) != 0 ||
        (bits & ~(vector->known_bits | low_mask(vector->offset_bits))) != 0) {
        return false;
    }
    const uint32_t compared =
        bits | (vector->offset_bits != 0 ? low_mask(32 - (uint32_t)__builtin_clz(bits)) : 0);
    Vector first;
    vector_set_uniform(&first, vector_lane(vector, lanes_first(lanes)));
    return vector_same_lanes(vector, &first, lanes, compared) == lanes;
}

/* A lane mask counts only if it is known, and the same for all these lanes. */
static void read_mask(const Wave *wave, Operand operand, LaneSet lanes, Vector *vector)
{
    LaneSet set = 0;
    LaneSet clear = 0;
    for (uint32_t word = 0; word < wave->size / 32; word++) {
        const Bits bits = wave_mask_when_on(wave, wave_scalar(wave, operand, word).bits, word);
        set |= (LaneSet)bits.value << 32 * word;
        clear |= (LaneSet)~bits_maybe(bits) << 32 * word;
    }
    if ((lanes & ~set) == 0 || (lanes & ~clear) == 0) {
        vector_set_uniform(vector, (lanes & set) != 0);
    } else {
        vector_set_unknown(vector, 0);
    }
}

static void read_term(const Wave *wave, const Op *op, size_t index, LaneSet active,
                      AffineTrial *trial)
{
    Term *term = &trial->terms[index];
    const Operand operand = op->sources[index];
    const Form form = op->opcode->sources[index];
    term->vector = &term->spare;
    if (form == FORM_MASK) {
        read_mask(wave, operand, active, &term->spare);
    } else if (form == FORM_LANE) {
        vector_set_unknown(&term->spare, 0);
    } else {
        term->vector = wave_read(wave, operand, 0, &term->spare);
    }
    const Vector *vector = term->vector;
    const LaneSet lanes = vector->known & active;
    const uint32_t field = low_mask(source_width(op, index));
    const bool is_signed = source_shape(op->opcode, index).is_signed ||
                           (operand.modifiers & MODIFIER_SIGN_EXTEND) != 0;
    term->unknown = lanes != 0 ? ~vector->known_bits >> operand.shift & field : field;
    term->unknown |= is_signed && term->unknown > field / 2 ? ~field : 0;
    term->is_uniform = lanes != 0 && is_uniform(vector, lanes, field << operand.shift);
    const uint32_t offset_bits =
        lanes != 0 && operand.shift == 0 ? MIN(vector->offset_bits, source_width(op, index)) : 0;
    term->offset_bits =
        term->unknown == 0 || term->is_uniform ? 32 : MAX(offset_bits, low_zeros(term->unknown));
    trial->lanes &= lanes != 0 ? lanes : active;
}

static void load_term(const Op *op, size_t index, AffineTrial *trial)
{
    const Operand operand = op->sources[index];
    const Vector *vector = trial->terms[index].vector;
    const uint32_t width = source_width(op, index);
    const bool is_signed =
        operand.width != 0 && operand.width < source_shape(op->opcode, index).bits
            ? (operand.modifiers & MODIFIER_SIGN_EXTEND) != 0
            : source_shape(op->opcode, index).is_signed;
    const uint32_t field = low_mask(width);
    const uint32_t sign = is_signed ? field / 2 + 1 : 0;
    const uint32_t first = lanes_first(trial->lanes);
    for (uint32_t lane = 0; lane < trial->count; lane++) {
        const uint32_t word = vector_lane(vector, trial->count > 1 ? lane : first);
        trial->values.sources[index][lane] = ((word >> operand.shift & field) ^ sign) - sign;
    }
}

static void run_opcode(AffineTrial *trial, uint32_t *results)
{
    trial->opcode->compute(&trial->values, trial->count);
    for (uint32_t lane = 0; lane < trial->count; lane++) {
        results[lane] = (uint32_t)trial->values.results[0][lane];
    }
}

static LaneSet computed_lanes(const AffineTrial *trial)
{
    return trial->count > 1 ? trial->lanes : 1;
}

/* The result rises by each term's slope times that term's base. */
static void follow_sum(AffineTrial *trial)
{
    const Term *terms = trial->terms;
    const LaneSet lanes = computed_lanes(trial);
    for (size_t index = 0; index < trial->term_count; index++) {
        if (terms[index].unknown == 0) {
            continue;
        }
        uint32_t raised[MAX_WAVE_SIZE];
        EACH (value, trial->values.sources[index], trial->count) {
            ++*value;
        }
        run_opcode(trial, raised);
        EACH (value, trial->values.sources[index], trial->count) {
            --*value;
        }
        const uint32_t first_slope =
            raised[lanes_first(lanes)] - trial->offsets[lanes_first(lanes)];
        uint32_t slopes = 0;
        uint32_t differences = 0;
        EACH_LANE (lane, lanes) {
            slopes |= raised[lane] - trial->offsets[lane];
            differences |= raised[lane] - trial->offsets[lane] - first_slope;
        }
        const uint32_t base_zeros = low_zeros(terms[index].unknown);
        trial->known_low_bits = MIN(trial->known_low_bits, base_zeros + low_zeros(slopes));
        trial->offset_bits = MIN(trial->offset_bits, base_zeros + low_zeros(differences));
        trial->offset_bits = MIN(trial->offset_bits, terms[index].offset_bits + low_zeros(slopes));
    }
    if ((trial->opcode->traits & PRODUCT) != 0 && terms[0].unknown != 0 && terms[1].unknown != 0) {
        const uint32_t zeros = low_zeros(terms[0].unknown) + low_zeros(terms[1].unknown);
        trial->known_low_bits = MIN(trial->known_low_bits, zeros);
        trial->offset_bits =
            MIN(trial->offset_bits, MIN(terms[0].offset_bits, terms[1].offset_bits));
    }
}

/* Sets these of a term's unknown bits, and clears the rest of them. */
static void fill_term(AffineTrial *trial, size_t index, uint32_t bits)
{
    const uint32_t unknown = trial->terms[index].unknown;
    EACH (value, trial->values.sources[index], trial->count) {
        *value = (*value & ~(uint64_t)unknown) | (bits & unknown);
    }
}

/* Returns the result's bits that a term's unknown ones reach. It adds to `bad` those that they
 * do not reach in every lane, or that they flip in one lane and not in another. */
static uint32_t find_affected_bits(AffineTrial *trial, size_t index, uint32_t bits,
                                   uint32_t *flipped, uint32_t *bad)
{
    uint32_t clear[MAX_WAVE_SIZE];
    uint32_t set[MAX_WAVE_SIZE];
    fill_term(trial, index, bits);
    run_opcode(trial, set);
    fill_term(trial, index, 0);
    run_opcode(trial, clear);
    const uint32_t first = lanes_first(computed_lanes(trial));
    const uint32_t affected = clear[first] ^ set[first];
    *flipped = clear[first] & affected;
    EACH_LANE (lane, computed_lanes(trial)) {
        *bad |= (clear[lane] ^ set[lane] ^ affected) | ((clear[lane] & affected) ^ *flipped);
    }
    return affected;
}

/* A term that varies must keep its unknown bits from the lowest up, all flipped or none. */
static uint32_t bits_that_stay_linear(AffineTrial *trial, size_t index, uint32_t affected,
                                      uint32_t flipped)
{
    const Term *term = &trial->terms[index];
    uint32_t ignored = 0;
    const uint32_t lowest =
        find_affected_bits(trial, index, term->unknown & -term->unknown, &ignored, &ignored);
    if (lowest == 0) {
        return low_zeros(affected);
    }
    const uint32_t from = low_zeros(term->unknown);
    const uint32_t to = low_zeros(lowest);
    const uint32_t moved = term->unknown >> from << to;
    const uint32_t mixed_polarity = (flipped & lowest) != 0 ? affected & ~flipped : flipped;
    return MIN(low_zeros((moved ^ affected) | mixed_polarity), term->offset_bits - from + to);
}

/* `unknowns` are one or two terms. Where their bits do not meet, logic adds them like a sum. */
static void follow_logic(AffineTrial *trial, const size_t *unknowns, size_t count)
{
    uint32_t bad = 0;
    uint32_t reached = 0;
    for (size_t which = 0; which < count; which++) {
        const size_t index = unknowns[which];
        const size_t other = unknowns[count - 1 - which];
        uint32_t flipped = 0;
        fill_term(trial, other, 0);
        const uint32_t affected = find_affected_bits(trial, index, UINT32_MAX, &flipped, &bad);
        if (!trial->terms[index].is_uniform) {
            const uint32_t linear = bits_that_stay_linear(trial, index, affected, flipped);
            trial->offset_bits = MIN(trial->offset_bits, linear);
        }
        if (other != index) {
            fill_term(trial, other, UINT32_MAX);
            bad |= affected ^ find_affected_bits(trial, index, UINT32_MAX, &flipped, &bad);
        }
        bad |= affected & reached;
        reached |= affected;
    }
    trial->offset_bits = MIN(trial->offset_bits, low_zeros(bad));
    trial->known_low_bits = 0;
}

/* False if the opcode does not keep a base. */
static bool follow_opcode(const Op *op, AffineTrial *trial)
{
    const uint32_t traits = trial->opcode->traits;
    const bool is_sum = (traits & UPWARD) != 0;
    if (op->clamps || (traits & (UPWARD | IN_ORDER)) == 0) {
        return false;
    }
    size_t unknowns[MOST_SOURCES];
    size_t count = 0;
    for (size_t index = 0; index < trial->term_count; index++) {
        const Term *term = &trial->terms[index];
        const bool may_have_base = is_sum
                                       ? (traits & (uint32_t)NONLINEAR_A << index) == 0
                                       : source_shape(trial->opcode, index).may_be_partly_known &&
                                             trial->opcode->sources[index] != FORM_MASK;
        if (!may_have_base && (term->unknown != 0 || (!is_sum && !term->is_uniform))) {
            return false;
        }
        unknowns[count] = index;
        count += term->unknown != 0;
    }
    if (count == 0 || (!is_sum && count > 2)) {
        return false;
    }
    for (size_t index = 0; index < trial->term_count; index++) {
        load_term(op, index, trial);
    }
    run_opcode(trial, trial->offsets);
    trial->offset_bits = trial->known_low_bits = 32;
    if (is_sum) {
        follow_sum(trial);
    } else {
        follow_logic(trial, unknowns, count);
    }
    return true;
}

/* The low bits of a scalar sum, which prove the alignment of what is made of it. */
static void refine_scalar(const Wave *wave, const Op *op, AffineTrial *trial, Scalar *result)
{
    for (size_t index = 0; index < trial->term_count; index++) {
        read_term(wave, op, index, 1, trial);
    }
    trial->count = 1;
    if (follow_opcode(op, trial) && (low_mask(trial->known_low_bits) & ~result->bits.known) != 0) {
        const uint32_t known = low_mask(trial->known_low_bits);
        result->bits =
            (Bits){result->bits.value | (trial->offsets[0] & known), result->bits.known | known, 0};
    }
}

static bool are_high_words_uniform(const Wave *wave, const Op *op, const AffineTrial *trial)
{
    for (size_t index = 0; index < trial->term_count; index++) {
        Vector spare;
        if (source_shape(trial->opcode, index).bits == 64 &&
            !is_uniform(wave_read(wave, op->sources[index], 1, &spare), trial->lanes, UINT32_MAX)) {
            return false;
        }
    }
    return true;
}

/* `result` has the known bits, which are true of the offsets too. */
static void set_offsets(const AffineTrial *trial, LaneSet active, Vector *result)
{
    const uint32_t width = MIN(form_shapes[trial->opcode->results[0]].bits, 32);
    const bool has_bits = (trial->lanes & ~result->known) == 0;
    const uint32_t known_bits =
        (has_bits ? result->known_bits : 0) | low_mask(trial->known_low_bits) | ~low_mask(width);
    const uint32_t offset_bits = MIN(trial->offset_bits, width);
    if (offset_bits < FEWEST_OFFSET_BITS || (vector_known_lanes(result) & active) != 0) {
        return;
    }
    uint32_t *lanes = vector_set_varying(result, trial->lanes, result->taint);
    result->known_bits = known_bits;
    result->offset_bits = known_bits != UINT32_MAX ? (uint8_t)offset_bits : 0;
    result->varies = trial->count > 1;
    for (uint32_t lane = 0; lane < trial->count; lane++) {
        lanes[lane] = trial->offsets[lane] & low_mask(width);
    }
}

static void set_uniform(LaneSet lanes, Vector *result)
{
    if ((vector_known_lanes(result) & lanes) == 0) {
        const Scalar value = vector_pick(result, lanes, 0);
        vector_set_scalar(result, (Scalar){value.bits, .taint = result->taint});
        result->known = lanes;
    }
}

/* Most instructions have no source with a base, and this is the quick way to tell. */
static bool has_base(const Wave *wave, const Op *op)
{
    ARRAY_EACH (source, op->sources) {
        if (source->kind == OPERAND_SCALAR
                ? !scalar_is_known(wave->scalars[source->first])
                : source->kind == OPERAND_VECTOR && source->first < wave->vector_count &&
                      wave->vectors[source->first].offset_bits != 0) {
            return true;
        }
    }
    return false;
}

/* Without one, a scalar's result has none either. */
static bool has_known_low_bit(const Wave *wave, const Op *op)
{
    ARRAY_EACH (source, op->sources) {
        if (source->kind != OPERAND_NONE && (wave_scalar(wave, *source, 0).bits.known & 1) != 0) {
            return true;
        }
    }
    return false;
}

void offsets_refine(const Wave *wave, const Op *op, Effect *effect)
{
    const Opcode *opcode = op->opcode;
    const bool is_vector = (opcode->traits & VALU) != 0;
    const LaneSet active = is_vector ? wave_active(wave).maybe : 1;
    if (is_vector ? op->results[0].kind != OPERAND_VECTOR || active == 0 || !has_base(wave, op)
                  : (opcode->traits & UPWARD) == 0 || !has_known_low_bit(wave, op)) {
        return;
    }
    AffineTrial trial;
    trial.opcode = opcode;
    trial.lanes = active;
    trial.term_count = 0;
    while (trial.term_count < MOST_SOURCES && opcode->sources[trial.term_count] != FORM_NONE) {
        trial.term_count++;
    }
    if (!is_vector) {
        refine_scalar(wave, op, &trial, &effect->scalars[0][0]);
        return;
    }
    bool are_uniform = true;
    for (size_t index = 0; index < trial.term_count; index++) {
        read_term(wave, op, index, active, &trial);
        are_uniform &= trial.terms[index].is_uniform;
    }
    if (trial.lanes == 0) {
        return;
    }
    trial.count = are_uniform ? 1 : wave->size;
    const bool is_all_uniform = are_uniform && are_high_words_uniform(wave, op, &trial);
    if ((!is_all_uniform || (opcode->traits & UPWARD) != 0) && follow_opcode(op, &trial)) {
        set_offsets(&trial, active, &effect->vectors[0]);
    }
    for (uint32_t word = 0; is_all_uniform && word < MIN(op->results[0].count, 2); word++) {
        set_uniform(trial.lanes, &effect->vectors[word]);
    }
}
/* NOLINTEND(clang-analyzer-core.*) */
