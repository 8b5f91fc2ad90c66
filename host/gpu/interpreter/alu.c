/* Executes an ALU instruction: works out its results, and then writes them. Most rows go to
 * evaluate.c. Two kinds are done here: scalar logic, which goes through the formulas of value.h so
 * that lane masks keep them, and reading or writing a single lane. */
#include "gpu/interpreter/alu.h"

#include "gpu/interpreter/opcode.h"

#include <string.h>

/* False if it selects by an SCC that is unknown. */
static bool evaluate_logic(const Wave *wave, const Op *op, Effect *effect)
{
    const Opcode *row = op->opcode;
    const Scalar selector = wave_scalar(wave, op->sources[2], 0);
    if ((selector.bits.known & 1) == 0) {
        return false;
    }
    /* On these sources, the expression gives its own truth table. */
    LaneValues tables;
    tables.sources[0][0] = 0xc;
    tables.sources[1][0] = 0xa;
    tables.sources[2][0] = selector.bits.value & 1;
    tables.sources[3][0] = 0;
    row->compute(&tables, 1);
    const uint32_t words = form_shapes[row->results[0]].bits / 32U;
    const size_t last = row->results[1] == FORM_EXEC;
    for (uint32_t word = 0; word < words; word++) {
        const Scalar left = wave_scalar(wave, op->sources[0], word);
        const Scalar right = wave_scalar(wave, op->sources[1], word);
        /* Only what is as wide as the wave, and is combined with something, may be a mask. */
        Formulas *naming = words == wave->size / 32 && op->sources[1].kind == OPERAND_SCALAR
                               ? wave->formulas
                               : NULL;
        const Bits lefts = bits_with_variable(naming, left.bits);
        const Bits rights = bits_with_variable(naming, right.bits);
        for (size_t index = 0; index <= last; index++) {
            const uint32_t table = tables.results[index][0] & 15;
            /* A source's taint counts only if the table depends on that source. */
            const Taint left_taint = (table & 3) != table >> 2 ? left.taint : 0;
            const Taint right_taint = (table & 5) != (table >> 1 & 5) ? right.taint : 0;
            effect->scalars[index][word] =
                (Scalar){bits_combine(wave->formulas, table, lefts, rights),
                         .taint = taint_join(left_taint, right_taint)};
        }
    }
    if (row->results[last + 1] == FORM_NONZERO) {
        const bool sets_exec = op->results[last].first == SGPR_EXEC;
        effect->scalars[last + 1][0] = sets_exec
                                           ? scalars_are_nonzero(effect->scalars[last], words)
                                           : wave_mask_is_set(wave, effect->scalars[last], words);
    }
    return true;
}

/* The lanes that the second source may name. */
static LaneSet named_lanes(const Wave *wave, const Op *op, Taint *taint)
{
    const Scalar lane = wave_scalar(wave, op->sources[1], 0);
    *taint = lane.taint;
    return scalar_is_known(lane) ? UINT64_C(1) << lane.bits.value % wave->size : ones(wave->size);
}

static Scalar read_lane(const Wave *wave, const Op *op)
{
    const Operand source = op->sources[0];
    Vector spare;
    if (op->opcode->sources[1] == FORM_NONE) {
        /* Any lane that may be on, up to the first that surely is. With none on, it is lane 0. */
        const ActiveLanes active = wave_active(wave);
        const LaneSet lanes = active.maybe & (active.surely ^ (active.surely - 1));
        return vector_pick(wave_read(wave, source, 0, &spare), lanes != 0 ? lanes : 1,
                           active.taint);
    }
    Taint taint = 0;
    const LaneSet lanes = named_lanes(wave, op, &taint);
    const bool exists = source.kind == OPERAND_VECTOR && source.first < wave->vector_count;
    return vector_pick(exists ? &wave->vectors[source.first] : wave_read(wave, source, 0, &spare),
                       lanes, taint);
}

static void write_lane(Wave *wave, const Op *op)
{
    Taint taint = 0;
    const LaneSet lanes = named_lanes(wave, op, &taint);
    const Scalar value = wave_scalar(wave, op->sources[0], 0);
    Vector vector;
    vector_set_scalar(&vector, value);
    if (!scalar_is_known(value) || (lanes & (lanes - 1)) != 0) {
        vector_set_unknown(&vector, taint_join(value.taint, taint));
    }
    const Scalar exec[] = {wave->scalars[SGPR_EXEC], wave->scalars[SGPR_EXEC + 1]};
    wave_set_exec(wave, lanes);
    wave_write(wave, op->results[0], 0, &vector);
    memcpy(&wave->scalars[SGPR_EXEC], exec, sizeof exec);
    /* Left in place, the other lanes' partly known values would make a later read of the whole
     * register, such as a spill, lose bits of this lane too. */
    if (op->results[0].kind == OPERAND_VECTOR && op->results[0].first < wave->vector_count) {
        wave->vectors[op->results[0].first].partly_known = 0;
    }
}

/* The missing row is to blame, unless a source is unknown for a worse taint, such as a load. */
static Taint taint_of_unknown(const Wave *wave, const Op *op)
{
    const LaneSet active = wave_active(wave).maybe;
    Taint taint = taint_make(TAINT_OPCODE, op->address);
    for (size_t index = 0; index < MOST_SOURCES; index++) {
        Vector spare;
        const Vector *source = wave_read(wave, op->sources[index], 0, &spare);
        taint = taint_join(taint, (active & ~vector_known_lanes(source)) != 0 ? source->taint : 0);
    }
    return taint;
}

static void evaluate(const Wave *wave, const Op *op, Effect *effect)
{
    if (op->kind != OP_ALU) {
        evaluate_as_unknown(wave, op, taint_of_unknown(wave, op), effect);
    } else if ((op->opcode->traits & READS_LANE) != 0) {
        effect->scalars[0][0] = read_lane(wave, op);
        effect->scalars[0][0].origin = 0;
    } else if ((op->opcode->traits & LOGIC) == 0 || !evaluate_logic(wave, op, effect)) {
        if (!evaluate_lanes(wave, op, effect)) {
            offsets_refine(wave, op, effect);
        }
    }
}

/* An unknown opcode's result may have more than two words, which are all alike. */
static void commit(Wave *wave, const Op *op, const Effect *effect)
{
    for (size_t index = 0; index < MOST_RESULTS; index++) {
        const Operand result = op->results[index];
        for (uint32_t word = 0; word < result.count; word++) {
            if (result.kind == OPERAND_VECTOR) {
                wave_write(wave, result, word, &effect->vectors[word != 0]);
            } else {
                /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): each result was filled in */
                wave_set_scalar(wave, result, word, effect->scalars[index][word != 0]);
            }
        }
    }
}

void alu_execute(Wave *wave, const Op *op)
{
    if (op->kind == OP_ALU && (op->opcode->traits & WRITES_LANE) != 0) {
        write_lane(wave, op);
        return;
    }
    Effect effects[2];
    evaluate(wave, op, &effects[0]);
    if (op->partner != NULL) {
        evaluate(wave, op->partner, &effects[1]);
    }
    commit(wave, op, &effects[0]);
    if (op->partner != NULL) {
        commit(wave, op->partner, &effects[1]);
    }
}
