/* operands = operand { "," operand }
 * operand  = [ "-" ] ( "|" plain "|" | wrapper "(" operand ")" | plain )
 * wrapper  = "neg" | "abs" | "sext" | "lit" | "lit64"
 * plain    = file ( number | "[" number ":" number "]" ) [ ".l" | ".h" ] | name | integer | real
 * file     = "v" | "a" | "s" | "ttmp"
 *
 * Anything else, up to the next comma or space outside brackets, is an opaque operand. Most of the
 * time of decoding a library goes here, so it reads characters itself. */
#include "gpu/interpreter/operand.h"

#include <string.h>

static const struct {
    const char *name;
    OperandKind kind;
    uint16_t first;
    uint16_t count;
} named[] = {{"vcc_lo", OPERAND_SCALAR, SGPR_VCC, 1},
             {"exec_lo", OPERAND_SCALAR, SGPR_EXEC, 1},
             {"vcc", OPERAND_SCALAR, SGPR_VCC, 2},
             {"exec", OPERAND_SCALAR, SGPR_EXEC, 2},
             {"off", OPERAND_NONE, 0, 0},
             {"null", OPERAND_NONE, 0, 0},
             {"vcc_hi", OPERAND_SCALAR, SGPR_VCC + 1, 1},
             {"exec_hi", OPERAND_SCALAR, SGPR_EXEC + 1, 1},
             {"m0", OPERAND_SCALAR, SGPR_M0, 1},
             {"src_scc", OPERAND_SCALAR, SGPR_SCC, 1},
             {"src_shared_base", OPERAND_SCALAR, SGPR_SHARED_BASE, 2},
             {"src_private_base", OPERAND_SCALAR, SGPR_PRIVATE_BASE, 2},
             {"src_shared_limit", OPERAND_OPAQUE, SGPR_SHARED_BASE, 0},
             {"src_private_limit", OPERAND_OPAQUE, SGPR_PRIVATE_BASE, 0},
             {"src_flat_scratch_base_lo", OPERAND_OPAQUE, SGPR_PRIVATE_BASE, 0},
             {"src_flat_scratch_base_hi", OPERAND_OPAQUE, SGPR_PRIVATE_BASE, 0},
             {"flat_scratch", OPERAND_SCALAR, SGPR_FLAT_SCRATCH, 2},
             {"flat_scratch_lo", OPERAND_SCALAR, SGPR_FLAT_SCRATCH, 1},
             {"flat_scratch_hi", OPERAND_SCALAR, SGPR_FLAT_SCRATCH + 1, 1},
             {"xnack_mask", OPERAND_SCALAR, SGPR_XNACK_MASK, 2},
             {"xnack_mask_lo", OPERAND_SCALAR, SGPR_XNACK_MASK, 1},
             {"xnack_mask_hi", OPERAND_SCALAR, SGPR_XNACK_MASK + 1, 1}};

static const struct {
    const char *prefix;
    OperandKind kind;
    uint32_t first;
    uint32_t size;
} files[] = {{"v", OPERAND_VECTOR, 0, FIRST_AGPR},
             {"s", OPERAND_SCALAR, 0, SGPR_VCC},
             {"a", OPERAND_VECTOR, FIRST_AGPR, AGPR_COUNT},
             {"ttmp", OPERAND_SCALAR, SGPR_TTMP, SGPR_M0 - SGPR_TTMP}};

static const struct {
    const char *opening;
    char closing;
    uint8_t modifier;
} wrappers[] = {{"|", '|', MODIFIER_ABSOLUTE},
                {"abs(", ')', MODIFIER_ABSOLUTE},
                {"sext(", ')', MODIFIER_SIGN_EXTEND},
                {"neg(", ')', MODIFIER_NEGATE},
                {"lit(", ')', 0},
                {"lit64(", ')', 0}};

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static bool ends_operand(char letter)
{
    return letter == '\0' || letter == ',' || letter == ' ';
}

static bool skip_index(const char **cursor, uint32_t *index)
{
    const char *start = *cursor;
    for (*index = 0; is_digit(**cursor) && *index < VECTOR_COUNT; ++*cursor) {
        *index = *index * 10 + (uint32_t)(**cursor - '0');
    }
    return *cursor != start;
}

static bool skip_registers(const char **cursor, Operand *operand)
{
    const char *at = *cursor;
    size_t file = 0;
    while (file < COUNT_OF(files) && !skip_text(&at, files[file].prefix)) {
        file++;
    }
    uint32_t first = 0;
    const bool is_range = skip_text(&at, "[");
    if (file == COUNT_OF(files) || !skip_index(&at, &first)) {
        return false;
    }
    uint32_t last = first;
    if (is_range && !(skip_text(&at, ":") && skip_index(&at, &last) && skip_text(&at, "]"))) {
        return false;
    }
    if (last < first || last >= files[file].size) {
        return false;
    }
    *operand = operand_registers(files[file].kind, files[file].first + first, last - first + 1);
    if (skip_text(&at, ".l") || skip_text(&at, ".h")) {
        operand_select_half(operand, at[-1] == 'h');
    }
    *cursor = at;
    return true;
}

static bool skip_name(const char **cursor, Operand *operand)
{
    ARRAY_EACH (special, named) {
        const char *at = *cursor;
        if (skip_text(&at, special->name) && *at != '_') {
            *operand = operand_registers(special->kind, special->first, special->count);
            *cursor = at;
            return true;
        }
    }
    return false;
}

static bool skip_constant(const char **cursor, Operand *operand)
{
    if (!is_digit((*cursor)[**cursor == '-'])) {
        return false;
    }
    char *end = NULL;
    *operand = operand_constant(strtoull(*cursor, &end, 0));
    if (*end == '.') {
        const double real = strtod(*cursor, &end);
        memcpy(&operand->constant, &real, sizeof real);
        operand->modifiers = MODIFIER_REAL;
    }
    *cursor = end;
    return true;
}

static bool skip_plain(const char **cursor, Operand *operand)
{
    return skip_registers(cursor, operand) || skip_constant(cursor, operand) ||
           skip_name(cursor, operand);
}

static bool skip_operand(const char **cursor, Operand *operand)
{
    if (skip_plain(cursor, operand)) {
        return true;
    }
    const uint8_t sign = skip_text(cursor, "-") ? MODIFIER_NEGATE : 0;
    size_t wrapper = 0;
    while (wrapper < COUNT_OF(wrappers) && !skip_text(cursor, wrappers[wrapper].opening)) {
        wrapper++;
    }
    const bool is_wrapped = wrapper < COUNT_OF(wrappers);
    if (!skip_plain(cursor, operand) || (is_wrapped && **cursor != wrappers[wrapper].closing)) {
        return false;
    }
    *cursor += is_wrapped;
    operand->modifiers |= sign | (is_wrapped ? wrappers[wrapper].modifier : 0);
    return true;
}

static const char *end_of_opaque(const char *cursor)
{
    for (int depth = 0; *cursor != '\0' && (depth > 0 || !ends_operand(*cursor)); cursor++) {
        depth += (*cursor == '(' || *cursor == '[') - (*cursor == ')' || *cursor == ']');
    }
    return cursor;
}

void operands_parse(const char *text, Operands *operands)
{
    operands->count = 0;
    while (operands->count < MOST_OPERANDS &&
           (operands->count == 0 ? *text == ' ' : *text == ',')) {
        const char *start = text + 1;
        while (*start == ' ') {
            start++;
        }
        Operand *operand = &operands->items[operands->count++];
        text = start;
        if (!skip_operand(&text, operand) || !ends_operand(*text)) {
            *operand = (Operand){.kind = OPERAND_OPAQUE};
            text = end_of_opaque(start);
        }
    }
    operands->rest = text;
}
