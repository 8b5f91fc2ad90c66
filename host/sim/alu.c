#include "sim/alu.h"

#include "base/text.h"

#include <string.h>

typedef enum {
    PART_REVERSED = 1,  /* the first two sources change places */
    PART_SHORT = 2,     /* a 16-bit constant, after the destination that is also the first source */
    PART_FLAG_IN = 4,   /* a carry or a condition comes in */
    PART_KEEPS_SCC = 8, /* as a scalar instruction, it leaves SCC alone */
    PART_EXEC = 16,     /* it writes EXEC */
    PART_TABLE = 32,    /* a truth table follows the operands */
    PART_FIRST_LANE = 64 /* a vector source and a scalar result */
} Trait;

enum { BIT_FIELD_INSERT = 0xca }; /* the truth table of a ? b : c */

typedef struct {
    const char *name;
    Step steps[2];
    unsigned traits;
} Part;

/* The words between the prefix and the type. The first match counts, so longer ones come first. */
static const Part parts[] = {
    {"mov", {STEP_MOVE}, PART_KEEPS_SCC},
    {"sext", {STEP_MOVE}, PART_KEEPS_SCC},
    {"readfirstlane", {STEP_MOVE}, PART_KEEPS_SCC | PART_FIRST_LANE},
    {"not", {STEP_NOT}, 0},
    {"addc", {STEP_ADD}, PART_FLAG_IN},
    {"add", {STEP_ADD}, 0},
    {"subb", {STEP_SUBTRACT}, PART_FLAG_IN},
    {"sub", {STEP_SUBTRACT}, 0},
    {"mul_hi", {STEP_MULTIPLY_HIGH}, PART_KEEPS_SCC},
    {"mul_lo", {STEP_MULTIPLY}, PART_KEEPS_SCC},
    {"mul", {STEP_MULTIPLY}, PART_KEEPS_SCC},
    {"mad", {STEP_MULTIPLY, STEP_ADD}, 0},
    {"xad", {STEP_XOR, STEP_ADD}, 0},
    {"minmax", {STEP_MINIMUM, STEP_MAXIMUM}, 0},
    {"maxmin", {STEP_MAXIMUM, STEP_MINIMUM}, 0},
    {"min", {STEP_MINIMUM}, 0},
    {"max", {STEP_MAXIMUM}, 0},
    {"and_not1", {STEP_AND_NOT}, 0},
    {"andn2", {STEP_AND_NOT}, 0},
    {"and", {STEP_AND}, 0},
    {"or_not1", {STEP_OR_NOT}, 0},
    {"orn2", {STEP_OR_NOT}, 0},
    {"or", {STEP_OR}, 0},
    {"xor", {STEP_XOR}, 0},
    {"xnor", {STEP_XNOR}, 0},
    {"nand", {STEP_NAND}, 0},
    {"nor", {STEP_NOR}, 0},
    {"lshl", {STEP_SHIFT_LEFT}, 0},
    {"lshr", {STEP_SHIFT_RIGHT}, 0},
    {"ashr", {STEP_SHIFT_RIGHT}, 0},
    {"bfm", {STEP_MAKE_MASK}, PART_KEEPS_SCC},
    {"bfe", {STEP_EXTRACT}, 0},
    {"bfi", {STEP_TRUTH_TABLE}, 0},
    {"bitop3", {STEP_TRUTH_TABLE}, PART_TABLE},
    {"bitop2", {STEP_TRUTH_TABLE}, PART_TABLE},
    {"cselect", {STEP_SELECT}, PART_FLAG_IN | PART_KEEPS_SCC},
    {"cndmask", {STEP_SELECT}, PART_FLAG_IN | PART_REVERSED},
    {"bitcmp0", {STEP_BIT_CLEAR}, 0},
    {"bitcmp1", {STEP_BIT_SET}, 0},
    {"cmpx", {STEP_NONE}, PART_EXEC},
    {"cmp", {STEP_NONE}, 0},
    {"eq", {STEP_EQUAL}, 0},
    {"ne", {STEP_NOT_EQUAL}, 0},
    {"lg", {STEP_NOT_EQUAL}, 0},
    {"lt", {STEP_LESS}, 0},
    {"le", {STEP_LESS_OR_EQUAL}, 0},
    {"gt", {STEP_GREATER}, 0},
    {"ge", {STEP_GREATER_OR_EQUAL}, 0},
    {"saveexec", {STEP_NONE}, PART_EXEC},
    {"co", {STEP_NONE}, 0}, /* the operands show whether a carry goes out */
    {"ci", {STEP_NONE}, PART_FLAG_IN},
    {"nc", {STEP_NONE}, PART_KEEPS_SCC},
};

typedef struct {
    unsigned traits;
    uint32_t fixed_shift; /* the N of s_lshlN_add_u32 */
} Name;

static bool add_step(Alu *alu, Step step)
{
    Step *slot = alu->first == STEP_NONE ? &alu->first : &alu->second;
    if (step == STEP_NONE || *slot != STEP_NONE) {
        return step == STEP_NONE;
    }
    *slot = step;
    return true;
}

/* One word with its ending, such as `subrev_`, `addk_` or `or3_`. */
static bool skip_part(const char **cursor, Alu *alu, Name *name)
{
    const Part *part = parts;
    while (part < parts + COUNT_OF(parts) && !text_skip_any_case(cursor, part->name)) {
        part++;
    }
    if (part == parts + COUNT_OF(parts)) {
        return false;
    }
    Step second = part->steps[1];
    name->traits |= part->traits;
    if (text_skip_any_case(cursor, "rev")) {
        name->traits |= PART_REVERSED;
    } else if (text_skip_any_case(cursor, "k")) {
        name->traits |= PART_SHORT;
    } else if (part->steps[0] == STEP_SHIFT_LEFT) {
        text_skip_number(cursor, &name->fixed_shift);
    } else if (text_skip_any_case(cursor, "3")) {
        second = part->steps[0];
    }
    return add_step(alu, part->steps[0]) && add_step(alu, second) &&
           text_skip_any_case(cursor, "_");
}

/* Such as `u32`; `b` is unsigned too. */
static bool skip_type(const char **cursor, Alu *alu, uint32_t *bits)
{
    const char *after = *cursor;
    const bool is_signed = text_skip_any_case(&after, "i");
    if (!(is_signed || text_skip_any_case(&after, "u") || text_skip_any_case(&after, "b")) ||
        !text_skip_number(&after, bits)) {
        return false;
    }
    alu->is_signed = is_signed;
    text_skip_any_case(&after, "_");
    *cursor = after;
    return true;
}

static bool decode_name(const char *cursor, Alu *alu, Name *name)
{
    alu->is_vector = text_skip_any_case(&cursor, "v_dual_") || text_skip_any_case(&cursor, "v_");
    if (!alu->is_vector && !text_skip_any_case(&cursor, "s_")) {
        return false;
    }
    while (!skip_type(&cursor, alu, &alu->bits)) {
        if (!skip_part(&cursor, alu, name)) {
            return false;
        }
    }
    alu->source_bits = alu->bits;
    skip_type(&cursor, alu, &alu->source_bits);
    const bool ends = *cursor == ' ' || text_starts(cursor, "e32 ") || text_starts(cursor, "e64 ");
    return ends && alu->first != STEP_NONE && (alu->bits == 32 || alu->bits == 64) &&
           alu->source_bits > 0 && alu->source_bits <= alu->bits;
}

static void insert(Operands *operands, size_t index, Operand operand)
{
    if (index <= operands->count && operands->count < MOST_OPERANDS) {
        Operand *slot = &operands->items[index];
        memmove(slot + 1, slot, (operands->count++ - index) * sizeof *slot);
        *slot = operand;
    }
}

static size_t count_sources(const Alu *alu)
{
    if (alu->first == STEP_MOVE || alu->first == STEP_NOT) {
        return 1;
    }
    return alu->second != STEP_NONE || alu->first == STEP_TRUTH_TABLE ||
                   (alu->first == STEP_EXTRACT && alu->is_vector)
               ? 3
               : 2;
}

/* Writes out the operands that the name or the encoding implies. */
static void complete(const Alu *alu, Name name, uint32_t wave_size, Operands *operands)
{
    const bool compares = alu->first >= STEP_EQUAL;
    if ((name.traits & PART_SHORT) != 0) {
        Operand *constant = &operands->items[1];
        constant->value = alu->is_signed ? (uint64_t)(int16_t)constant->value : constant->value;
        if (!compares && alu->first != STEP_MOVE) {
            insert(operands, 0, operands->items[0]);
        }
    }
    if (name.fixed_shift != 0) {
        insert(operands, 2, (Operand){name.fixed_shift, 0});
    }
    if (alu->first == STEP_TRUTH_TABLE && operands->count == 3) {
        insert(operands, 3, (Operand){0});
    }
    if (compares && operands->count == 2) {
        insert(operands, 0, (Operand){0});
    }
    if (alu->sets_exec && !compares) {
        insert(operands, 2, (Operand){SGPR_EXEC, alu->bits / 32});
    }
    if (alu->first == STEP_SELECT && alu->is_vector && operands->count == 3) {
        insert(operands, 3, (Operand){SGPR_VCC, wave_size / 32});
    }
}

static bool assign(Alu *alu, const Operands *operands)
{
    const size_t sources = count_sources(alu);
    const bool has_mask_in = alu->is_vector && alu->reads_flag;
    const size_t plain_count = 1 + sources + has_mask_in;
    const bool has_mask_out = alu->is_vector && operands->count == plain_count + 1;
    if (operands->count != plain_count + has_mask_out) {
        return false;
    }
    const Operand *next = operands->items;
    *(alu->first >= STEP_EQUAL ? &alu->mask_out : &alu->result) = *next++;
    alu->mask_out = has_mask_out ? *next++ : alu->mask_out;
    for (size_t index = 0; index < sources; index++) {
        alu->sources[index] = *next++;
    }
    alu->mask_in = has_mask_in ? *next : alu->mask_in;
    bool fits = true;
    for (next = operands->items; next < operands->items + operands->count; next++) {
        fits = fits && next->count <= 2;
    }
    return fits;
}

bool alu_decode(const char *text, uint32_t wave_size, Alu *alu)
{
    *alu = (Alu){0};
    Name name = {0};
    Operands operands = sim_operands_parse(text);
    if (!decode_name(text, alu, &name)) {
        return false;
    }
    if ((name.traits & PART_TABLE) == 0) {
        alu->truth_table = BIT_FIELD_INSERT;
    } else if (text_skip_any_case(&operands.rest, " bitop3:")) {
        text_skip_number(&operands.rest, &alu->truth_table);
    }
    alu->is_vector = alu->is_vector && (name.traits & PART_FIRST_LANE) == 0;
    alu->reads_flag = (name.traits & PART_FLAG_IN) != 0;
    alu->sets_scc = !alu->is_vector && (name.traits & PART_KEEPS_SCC) == 0;
    alu->sets_exec = (name.traits & PART_EXEC) != 0;
    complete(alu, name, wave_size, &operands);
    if (*operands.rest != '\0' || !assign(alu, &operands)) {
        return false;
    }
    if ((name.traits & PART_REVERSED) != 0) {
        const Operand first = alu->sources[0];
        alu->sources[0] = alu->sources[1];
        alu->sources[1] = first;
    }
    return true;
}
