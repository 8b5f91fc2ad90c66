#include "sim/arithmetic.h"

typedef struct {
    uint64_t values[MAX_WAVE_SIZE];
    uint64_t flags; /* a bit for each lane */
} Outcome;

/* Values are held in 64 bits, sign-extended if their type is signed. */
static inline uint64_t extend(uint64_t value, uint32_t bits, bool is_signed)
{
    const uint32_t spare = 64 - bits;
    return is_signed ? (uint64_t)((int64_t)(value << spare) >> spare) : value << spare >> spare;
}

static inline bool is_less(const Alu *alu, uint64_t one, uint64_t other)
{
    return alu->is_signed ? (int64_t)one < (int64_t)other : one < other;
}

static inline uint64_t shift_right(const Alu *alu, uint64_t value, uint64_t amount)
{
    amount &= alu->bits - 1;
    return alu->is_signed ? (uint64_t)((int64_t)value >> amount) : value >> amount;
}

/* The scalar form packs the field's width above its offset. */
static uint64_t extract(const Alu *alu, uint64_t value, uint64_t offset, uint64_t third)
{
    const uint32_t width = (uint32_t)(alu->is_vector ? third & 31 : offset >> 16 & 127);
    return width == 0
               ? 0
               : extend(shift_right(alu, value, offset), width < 64 ? width : 64, alu->is_signed);
}

static uint64_t look_up_bits(uint32_t truth_table, const uint64_t sources[3])
{
    uint64_t result = 0;
    for (uint32_t row = 0; row < 8; row++) {
        uint64_t matches = 0 - (uint64_t)(truth_table >> row & 1);
        for (uint32_t index = 0; index < 3; index++) {
            matches &= (row >> (2 - index) & 1) != 0 ? sources[index] : ~sources[index];
        }
        result |= matches;
    }
    return result;
}

static bool holds(const Alu *alu, uint64_t left, uint64_t right)
{
    switch (alu->first) {
    case STEP_EQUAL:
        return left == right;
    case STEP_NOT_EQUAL:
        return left != right;
    case STEP_LESS:
    case STEP_MINIMUM:
        return is_less(alu, left, right);
    case STEP_LESS_OR_EQUAL:
        return !is_less(alu, right, left);
    case STEP_GREATER:
    case STEP_MAXIMUM: /* the manuals disagree about SCC for equal sources */
        return is_less(alu, right, left);
    case STEP_GREATER_OR_EQUAL:
        return !is_less(alu, left, right);
    default:
        return (shift_right(alu, left, right) & 1) == (alu->first == STEP_BIT_SET);
    }
}

/* Not cut to the result's width, so that a carry still shows. */
static inline uint64_t apply(const Alu *alu, Step step, uint64_t left, uint64_t right, bool flag)
{
    switch (step) {
    case STEP_NOT:
        return ~left;
    case STEP_ADD:
        return left + right + flag;
    case STEP_SUBTRACT:
        return left - right - flag;
    case STEP_MULTIPLY:
        return left * right;
    case STEP_MULTIPLY_HIGH:
        return left * right >> 32;
    case STEP_MINIMUM:
        return is_less(alu, left, right) ? left : right;
    case STEP_MAXIMUM:
        return is_less(alu, left, right) ? right : left;
    case STEP_AND:
        return left & right;
    case STEP_OR:
        return left | right;
    case STEP_XOR:
        return left ^ right;
    case STEP_XNOR:
        return ~(left ^ right);
    case STEP_NAND:
        return ~(left & right);
    case STEP_NOR:
        return ~(left | right);
    case STEP_AND_NOT:
        return left & ~right;
    case STEP_OR_NOT:
        return left | ~right;
    case STEP_SHIFT_LEFT:
        return left << (right & (alu->bits - 1));
    case STEP_SHIFT_RIGHT:
        return shift_right(alu, left, right);
    case STEP_MAKE_MASK:
        return ((UINT64_C(1) << (left & (alu->bits - 1))) - 1) << (right & (alu->bits - 1));
    case STEP_SELECT:
        return flag ? left : right;
    default:
        return left;
    }
}

static inline uint64_t compute(const Alu *alu, const uint64_t sources[3], bool flag)
{
    if (alu->first == STEP_EXTRACT) {
        return extract(alu, sources[0], sources[1], sources[2]);
    }
    if (alu->first == STEP_TRUTH_TABLE) {
        return look_up_bits(alu->truth_table, sources);
    }
    const uint64_t value = apply(alu, alu->first, sources[0], sources[1], flag);
    if (alu->second == STEP_NONE) {
        return value;
    }
    /* What a sum's first step loses still counts toward its carry. */
    return apply(alu, alu->second,
                 alu->second == STEP_ADD ? value : extend(value, alu->bits, alu->is_signed),
                 sources[2], false);
}

/* For sums it is the carry, or for a signed type the overflow. */
static bool flag_of(const Alu *alu, const uint64_t sources[3], uint64_t uncut)
{
    const Step last = alu->second != STEP_NONE ? alu->second : alu->first;
    const uint64_t result = extend(uncut, alu->bits, alu->is_signed);
    if (last == STEP_ADD || last == STEP_SUBTRACT) {
        return alu->bits == 64 ? uncut < sources[2] : result != uncut; /* only a mad has 64 */
    }
    return last >= STEP_EQUAL || last == STEP_MINIMUM || last == STEP_MAXIMUM
               ? holds(alu, sources[0], sources[1])
               : result != 0;
}

static uint32_t first_active_lane(const Wave *wave)
{
    const uint64_t active = wave_active_lanes(wave);
    return active != 0 ? (uint32_t)__builtin_ctzll(active) : 0;
}

static bool evaluate(const Wave *wave, const Alu *alu, Outcome *outcome, Error *error)
{
    uint64_t read[3][MAX_WAVE_SIZE];
    for (size_t index = 0; index < COUNT_OF(read); index++) {
        if (!wave_check_read(wave, alu->sources[index], error)) {
            return false;
        }
        wave_get_lanes(wave, alu->sources[index], read[index]);
    }
    if (!wave_check_read(wave, alu->mask_in, error)) {
        return false;
    }
    const uint64_t flags_in = alu->is_vector                 ? wave_get_wide(wave, alu->mask_in)
                              : alu->reads_flag && wave->scc ? UINT64_MAX
                                                             : 0;
    const bool wants_flags = alu->sets_scc || alu->sets_exec || alu->mask_out.count > 0;
    const uint32_t first = alu->is_vector ? 0 : first_active_lane(wave);
    const uint32_t count = alu->is_vector ? wave->lanes : 1;
    outcome->flags = 0;
    outcome->values[0] = 0;
    for (uint32_t lane = 0; lane < count; lane++) {
        const uint64_t sources[] = {extend(read[0][first + lane], alu->source_bits, alu->is_signed),
                                    extend(read[1][first + lane], alu->source_bits, alu->is_signed),
                                    extend(read[2][first + lane], alu->bits, alu->is_signed)};
        const uint64_t value = compute(alu, sources, (flags_in >> lane & 1) != 0);
        outcome->values[lane] = value;
        outcome->flags |= (uint64_t)(wants_flags && flag_of(alu, sources, value)) << lane;
    }
    return true;
}

static bool commit(Wave *wave, const Alu *alu, const Outcome *outcome, Error *error)
{
    if (!wave_claim(wave, alu->result, error) || !wave_claim(wave, alu->mask_out, error)) {
        return false;
    }
    const Operand exec = {SGPR_EXEC, wave->dispatch->program->machine.wave_size / 32};
    const uint64_t mask = outcome->flags & wave_active_lanes(wave);
    if (operand_is_vector(alu->result)) {
        wave_set_lanes(wave, alu->result, outcome->values);
    } else {
        wave_set_wide(wave, alu->result,
                      alu->sets_exec ? wave_get_wide(wave, exec) : outcome->values[0]);
    }
    wave_set_wide(wave, alu->mask_out, mask);
    if (alu->sets_exec) {
        wave_set_wide(wave, exec, alu->is_vector ? mask : outcome->values[0]);
    }
    wave->scc = alu->sets_scc ? outcome->flags != 0 : wave->scc;
    return true;
}

bool arithmetic_execute(Wave *wave, const Alu *alu, const Alu *partner, Error *error)
{
    Outcome outcomes[2];
    return evaluate(wave, alu, &outcomes[0], error) &&
           (partner == NULL || evaluate(wave, partner, &outcomes[1], error)) &&
           commit(wave, alu, &outcomes[0], error) &&
           (partner == NULL || commit(wave, partner, &outcomes[1], error));
}
