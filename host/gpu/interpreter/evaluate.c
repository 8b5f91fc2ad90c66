/* Runs a row's expression over the lanes, and finds out how much of the result is known.
 *
 * A lane needs all of each source that is a number. A source that is a set of bits may be partly
 * unknown: no two of its bits affect the same bit of the result, so it is enough to try its unknown
 * bits all clear and all set. What every such trial agrees on is known. That one rule covers x & 0,
 * a select on a known condition, shifts, fields and half registers.
 *
 * If no source varies, one lane is computed for all. */
#include "gpu/interpreter/alu.h"

#include "gpu/interpreter/opcode.h"

/* NOLINTBEGIN(clang-analyzer-core.*): clearing these large structs would take most of the time, and
 * the analyzer cannot see that the table's rows read only the parts that were filled in. */
typedef struct {
    Operand operand;
    FormShape shape;
    bool is_real;
    uint32_t word_count;
    const Vector *words[2];
    Vector spares[2];
    LaneSet whole; /* the lanes in which all that matters of it is known */
    bool is_blank; /* nothing of it is known in any lane */
    bool varies;
    Taint taint;
} AluSource;

typedef struct {
    const Wave *wave;
    const Op *op;
    const Opcode *row;
    LaneSet active;
    size_t source_count;
    AluSource sources[MOST_SOURCES];
    LaneSet usable;     /* the active lanes that have every number they need */
    uint32_t partial;   /* a bit for each source that needs trials */
    uint64_t unreached; /* of an UPWARD result: the bits above those that its sources give */
    bool has_unknown_bits;
    uint32_t count; /* of the lanes that are computed: 1 or all */
    Taint taint;
    LaneValues values;
    uint64_t unknown_bits[2][MAX_WAVE_SIZE]; /* the bits that are not known */
} Evaluation;

static FormShape shape_of(const Opcode *row, Form form)
{
    return form_shapes[form == FORM_SAME || form == FORM_EXEC ? row->results[0] : form];
}

/* A lane mask, as a vector of 0 and 1. */
static void spread_mask(const Wave *wave, Operand operand, LaneSet active, Vector *vector)
{
    LaneSet set = 0;
    vector_set_varying(vector, 0, 0);
    for (uint32_t word = 0; word < wave->size / 32; word++) {
        const Scalar scalar = wave_scalar(wave, operand, word);
        const Bits bits = wave_mask_when_on(wave, scalar.bits, word);
        set |= (LaneSet)bits.value << 32 * word;
        vector->known |= (LaneSet)bits.known << 32 * word;
        vector->taint = taint_join(vector->taint, scalar.taint);
    }
    const LaneSet seen = active & vector->known;
    vector->varies = (set & seen) != 0 && (set & seen) != seen;
    vector->lanes[0] = (set & seen) != 0;
    for (uint32_t lane = 0; vector->varies && lane < wave->size; lane++) {
        vector->lanes[lane] = set >> lane & 1;
    }
}

static const Vector *read_word(const Evaluation *work, Form form, Operand operand, uint32_t word,
                               Vector *spare)
{
    if (form == FORM_MASK) {
        spread_mask(work->wave, operand, work->active, spare);
    } else if (form == FORM_LANE) {
        vector_set_varying(spare, UINT64_MAX, 0);
        for (uint32_t lane = 0; lane < MAX_WAVE_SIZE; lane++) {
            spare->lanes[lane] = lane;
        }
    } else {
        return wave_read(work->wave, operand, word, spare);
    }
    return spare;
}

static void read_source(const Evaluation *work, size_t index, AluSource *source)
{
    const Form form = work->row->sources[index];
    const Operand operand = work->op->sources[index];
    source->operand = operand;
    source->shape = shape_of(work->row, form);
    source->is_real = form == FORM_F32;
    source->word_count = source->shape.bits == 64 ? 2 : 1;
    source->whole = work->active;
    source->is_blank = true;
    source->varies = false;
    source->taint = 0;
    const uint32_t width = operand.width != 0 && operand.width < source->shape.bits
                               ? operand.width
                               : source->shape.bits;
    const uint32_t needed = (uint32_t)(ones(width) << operand.shift);
    for (uint32_t word = 0; word < source->word_count; word++) {
        const Vector *vector = read_word(work, form, operand, word, &source->spares[word]);
        const LaneSet known = (vector->known_bits & needed) != 0 ? vector->known & work->active : 0;
        const LaneSet whole = (vector->known_bits & needed) == needed ? known : 0;
        source->words[word] = vector;
        source->whole &= whole;
        source->is_blank &= known == 0;
        source->varies |= known != 0 && (vector->varies || known != work->active);
        source->taint = taint_join(source->taint, whole != work->active ? vector->taint : 0);
    }
}

static void fill_unknown_bits(const AluSource *source, LaneSet active, bool set, uint32_t count,
                              uint64_t *values)
{
    for (uint32_t word = 0; word < source->word_count; word++) {
        const Vector *vector = source->words[word];
        const LaneSet known = count == 1 ? (vector->known & active) != 0 : vector->known;
        for (uint32_t lane = 0; lane < count; lane++) {
            const uint64_t unknown =
                (uint64_t)((known >> lane & 1) != 0 ? ~vector->known_bits : UINT32_MAX)
                << 32 * word;
            values[lane] = set ? values[lane] | unknown : values[lane] & ~unknown;
        }
    }
}

static void keep_field(uint32_t shift, uint32_t width, bool is_signed, uint32_t count,
                       uint64_t *values)
{
    const uint64_t sign = is_signed ? UINT64_C(1) << (width - 1) : 0;
    const uint64_t mask = ones(width);
    for (uint32_t lane = 0; lane < count; lane++) {
        values[lane] = ((values[lane] >> shift & mask) ^ sign) - sign;
    }
}

/* Turns register contents into what the row's expression sees. */
static void apply_modifiers(const AluSource *source, uint32_t count, uint64_t *values)
{
    const Operand operand = source->operand;
    const FormShape shape = source->shape;
    if (operand.width != 0) {
        keep_field(operand.shift, operand.width, (operand.modifiers & MODIFIER_SIGN_EXTEND) != 0,
                   count, values);
    }
    if (operand.width != 0 || shape.bits < 32 || shape.is_signed) {
        keep_field(0, shape.bits, shape.is_signed, count, values);
    }
    if (source->is_real && operand.modifiers != 0) {
        const uint64_t sign = UINT64_C(1) << 31;
        const uint64_t cleared = (operand.modifiers & MODIFIER_ABSOLUTE) != 0 ? sign : 0;
        const uint64_t flipped = (operand.modifiers & MODIFIER_NEGATE) != 0 ? sign : 0;
        for (uint32_t lane = 0; lane < count; lane++) {
            values[lane] = (values[lane] & ~cleared) ^ flipped;
        }
    }
}

static void load_source(Evaluation *work, size_t index, bool sets_unknown_bits)
{
    const AluSource *source = &work->sources[index];
    uint64_t *values = work->values.sources[index];
    const uint32_t count = source->varies ? work->count : 1;
    for (uint32_t lane = 0; lane < count; lane++) {
        values[lane] = vector_lane(source->words[0], lane);
    }
    for (uint32_t lane = 0; source->word_count == 2 && lane < count; lane++) {
        values[lane] |= (uint64_t)vector_lane(source->words[1], lane) << 32;
    }
    if ((work->partial >> index & 1) != 0) {
        fill_unknown_bits(source, work->active, sets_unknown_bits, count, values);
    }
    apply_modifiers(source, count, values);
    for (uint32_t lane = count; lane < work->count; lane++) {
        values[lane] = values[0];
    }
}

/* The lanes in which a factor is known to be 0. */
static LaneSet zero_lanes(Evaluation *work, size_t index)
{
    const AluSource *source = &work->sources[index];
    if (source->whole == 0) {
        return 0;
    }
    load_source(work, index, false);
    const uint64_t *values = work->values.sources[index];
    if (!source->varies) {
        return values[0] == 0 ? source->whole : 0;
    }
    LaneSet zeros = 0;
    for (uint32_t lane = 0; lane < work->count; lane++) {
        zeros |= (LaneSet)(values[lane] == 0) << lane;
    }
    return source->whole & zeros;
}

/* The lanes in which enough of a number is known: all of it, or for an UPWARD row at least its low
 * byte. The result's higher bits are then `unreached`. */
static LaneSet adequate_lanes(Evaluation *work, const AluSource *source)
{
    const Vector *low = source->words[0];
    if ((low->known & work->active & ~source->whole) == 0 || (work->row->traits & UPWARD) == 0 ||
        work->op->clamps) {
        return source->whole;
    }
    const uint32_t count =
        (uint32_t)__builtin_ctzll(~(uint64_t)(low->known_bits >> source->operand.shift));
    if (count < 8) {
        return source->whole;
    }
    work->unreached |= ~ones(count);
    return low->known & work->active;
}

/* The lanes in which both factors are good enough, or one is 0. */
static LaneSet product_lanes(Evaluation *work)
{
    const AluSource *factors = work->sources;
    LaneSet lanes = factors[0].whole & factors[1].whole;
    if (lanes != work->active) {
        lanes |= zero_lanes(work, 0) | zero_lanes(work, 1);
    }
    if (lanes != work->active) {
        lanes |= adequate_lanes(work, &factors[0]) & adequate_lanes(work, &factors[1]);
    }
    return lanes;
}

/* Reads the sources. False if nothing of the result can be known. */
static bool prepare(Evaluation *work)
{
    const Opcode *row = work->row;
    bool varies = false;
    bool has_bits = false;
    bool knows_bits = false;
    work->usable = work->active;
    work->partial = 0;
    work->unreached = 0;
    work->taint = 0;
    for (size_t index = 0; index < work->source_count; index++) {
        AluSource *source = &work->sources[index];
        read_source(work, index, source);
        varies |= source->varies;
        work->taint = taint_join(work->taint, source->taint);
        if (source->shape.may_be_partly_known) {
            work->partial |= (uint32_t)(source->whole != work->active) << index;
            has_bits |= source->shape.bits > 1;
            knows_bits |= source->shape.bits > 1 && !source->is_blank;
        } else if ((row->traits & PRODUCT) == 0 || index >= 2) {
            work->usable &= adequate_lanes(work, source);
        }
    }
    work->count = varies ? work->wave->size : 1;
    if ((row->traits & PRODUCT) != 0 && work->usable != 0) {
        work->usable &= product_lanes(work);
    }
    work->has_unknown_bits = work->partial != 0 || work->unreached != 0;
    /* With no bit known, as in a select between unknown values, trials in every lane are a waste.
     */
    return work->usable != 0 && !(varies && has_bits && !knows_bits);
}

static void clamp(FormShape shape, uint32_t count, uint64_t *values)
{
    const int64_t most = (int64_t)ones(shape.bits - (uint32_t)shape.is_signed);
    const int64_t least = shape.is_signed ? -most - 1 : 0;
    for (uint32_t lane = 0; lane < count; lane++) {
        const int64_t value = MAX((int64_t)values[lane], least);
        values[lane] = (uint64_t)MIN(value, most);
    }
}

/* Both have a bit for each source: whether its unknown bits are set, and whether to load it anew.
 */
static void run_trial(Evaluation *work, uint32_t trial, uint32_t changed)
{
    for (size_t index = 0; index < work->source_count; index++) {
        if ((changed >> index & 1) != 0) {
            load_source(work, index, (trial >> index & 1) != 0);
        }
    }
    work->row->compute(&work->values, work->count);
}

static void compute(Evaluation *work)
{
    run_trial(work, 0, UINT32_MAX);
    if (work->op->clamps) {
        clamp(form_shapes[work->row->results[0]], work->count, work->values.results[0]);
    }
    if (!work->has_unknown_bits) {
        return;
    }
    uint64_t firsts[2][MAX_WAVE_SIZE];
    for (uint32_t lane = 0; lane < work->count; lane++) {
        firsts[0][lane] = work->values.results[0][lane];
        firsts[1][lane] = work->values.results[1][lane];
        work->unknown_bits[0][lane] = work->unreached;
        work->unknown_bits[1][lane] = work->unreached != 0 ? UINT64_MAX : 0;
    }
    /* Every subset of the partly known sources but the empty one. */
    for (uint32_t trial = work->partial; trial != 0; trial = (trial - 1) & work->partial) {
        run_trial(work, trial, work->partial);
        for (size_t result = 0; result < 2; result++) {
            for (uint32_t lane = 0; lane < work->count; lane++) {
                work->unknown_bits[result][lane] |=
                    firsts[result][lane] ^ work->values.results[result][lane];
            }
        }
    }
}

/* One word of the first result. If some lanes are whole, the others' known bits are given up. */
static void collect_vector(const Evaluation *work, uint32_t word, Vector *vector)
{
    const uint32_t mask = (uint32_t)ones(form_shapes[work->row->results[0]].bits);
    vector_set_varying(vector, work->usable, work->taint);
    vector->varies = work->count > 1;
    for (uint32_t lane = 0; lane < work->count; lane++) {
        vector->lanes[lane] = (uint32_t)(work->values.results[0][lane] >> 32 * word) & mask;
    }
    if (!work->has_unknown_bits) {
        return;
    }
    const LaneSet usable = work->count > 1 ? work->usable : 1;
    LaneSet whole = 0;
    uint32_t unknown = 0;
    EACH_LANE (lane, usable) {
        const uint32_t of_lane = (uint32_t)(work->unknown_bits[0][lane] >> 32 * word) & mask;
        whole |= (LaneSet)(of_lane == 0) << lane;
        unknown |= of_lane;
    }
    if (whole == 0) {
        vector->known_bits = ~unknown;
        vector->known = unknown == UINT32_MAX ? 0 : vector->known;
    } else if (work->count > 1) {
        vector->known = whole;
    }
}

static Scalar collect_scalar(const Evaluation *work, size_t result, uint32_t word, uint32_t mask)
{
    const uint32_t known = work->has_unknown_bits
                               ? ~((uint32_t)(work->unknown_bits[result][0] >> 32 * word) & mask)
                               : UINT32_MAX;
    const uint32_t value = (uint32_t)(work->values.results[result][0] >> 32 * word) & mask;
    return (Scalar){{value & known, known, 0}, .taint = work->taint};
}

/* Lanes that are off get 0. */
static void limit_to_exec(const Wave *wave, LaneSet set, LaneSet known, Taint taint,
                          Scalar words[2])
{
    for (uint32_t word = 0; word < wave->size / 32; word++) {
        const Scalar exec = wave->scalars[SGPR_EXEC + word];
        const uint32_t off = ~bits_maybe(exec.bits);
        const Bits bits = {(uint32_t)((set & known) >> 32 * word) & ~off,
                           (uint32_t)(known >> 32 * word) | off, 0};
        words[word] = (Scalar){bits_combine(wave->formulas, TABLE_AND, exec.bits,
                                            bits_with_variable(wave->formulas, bits)),
                               .taint = taint_join(exec.taint, taint)};
    }
}

static void collect_mask(const Evaluation *work, size_t result, Scalar words[2])
{
    LaneSet set = 0;
    LaneSet unknown = 0;
    for (uint32_t lane = 0; lane < work->count; lane++) {
        set |= (work->values.results[result][lane] & 1) << lane;
    }
    for (uint32_t lane = 0; work->has_unknown_bits && lane < work->count; lane++) {
        unknown |= (work->unknown_bits[result][lane] & 1) << lane;
    }
    if (work->count == 1) {
        set = 0 - set;
        unknown = 0 - unknown;
    }
    limit_to_exec(work->wave, set, work->usable & ~unknown, work->taint, words);
}

void evaluate_as_unknown(const Wave *wave, const Op *op, Taint taint, Effect *effect)
{
    const bool is_compare = op->kind == OP_ALU ? (op->opcode->traits & VALU) != 0 : op->is_compare;
    vector_set_unknown(&effect->vectors[0], taint);
    vector_set_unknown(&effect->vectors[1], taint);
    for (size_t index = 0; index < MOST_RESULTS; index++) {
        effect->scalars[index][0] = effect->scalars[index][1] = scalar_unknown(taint);
        if (is_compare && op->results[index].kind == OPERAND_SCALAR) {
            limit_to_exec(wave, 0, 0, taint, effect->scalars[index]);
        }
    }
}

bool evaluate_lanes(const Wave *wave, const Op *op, Effect *effect)
{
    const Opcode *row = op->opcode;
    const bool is_vector = (row->traits & VALU) != 0;
    Evaluation work;
    work.wave = wave;
    work.op = op;
    work.row = row;
    work.active = is_vector ? wave_active(wave).maybe : 1;
    work.source_count = 0;
    while (work.source_count < MOST_SOURCES && row->sources[work.source_count] != FORM_NONE) {
        work.source_count++;
    }
    if (!prepare(&work)) {
        evaluate_as_unknown(wave, op, work.taint, effect);
        return false;
    }
    compute(&work);
    const uint32_t words = form_shapes[row->results[0]].bits == 64 ? 2 : 1;
    for (size_t index = 0; index < MOST_RESULTS && row->results[index] != FORM_NONE; index++) {
        const Form form = row->results[index];
        Scalar *scalars = effect->scalars[index];
        if (form == FORM_NONZERO) {
            scalars[0] = scalars_are_nonzero(effect->scalars[0], words);
        } else if (form == FORM_SCC) {
            scalars[0] = collect_scalar(&work, index, 0, 1);
        } else if (!is_vector) {
            scalars[0] = collect_scalar(&work, index, 0, UINT32_MAX);
            scalars[1] = collect_scalar(&work, index, 1, UINT32_MAX);
        } else if (form == FORM_MASK || form == FORM_GFX9_MASK || form == FORM_EXEC) {
            collect_mask(&work, index, scalars);
        } else {
            for (uint32_t word = 0; word < words; word++) {
                collect_vector(&work, word, &effect->vectors[word]);
            }
        }
    }
    return !work.has_unknown_bits && work.usable == work.active;
}
/* NOLINTEND(clang-analyzer-core.*) */
