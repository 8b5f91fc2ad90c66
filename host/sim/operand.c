#include "sim/operand.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

/* gfx1250 code reads TTMP6 and then discards it, unless it runs in a cluster, which ours never do.
 */
enum { UNDEFINED_WORD = 0x5eadbeef };

static const struct {
    const char *name;
    Operand operand;
} named[] = {{"vcc_lo", {SGPR_VCC, 1}},
             {"vcc_hi", {SGPR_VCC + 1, 1}},
             {"vcc", {SGPR_VCC, 2}},
             {"exec_lo", {SGPR_EXEC, 1}},
             {"exec_hi", {SGPR_EXEC + 1, 1}},
             {"exec", {SGPR_EXEC, 2}},
             {"m0", {SGPR_M0, 1}},
             {"ttmp9", {SGPR_TTMP9, 1}},
             {"ttmp6", {UNDEFINED_WORD, 0}},
             {"null", {0, 0}},
             {"off", {0, 0}}};

/* `3` or `[4:7]`, in the file that starts at `base` and has `size` registers. */
static bool skip_registers(const char **cursor, uint32_t base, uint32_t size, Operand *operand)
{
    const bool is_range = text_skip_any_case(cursor, "[");
    uint32_t first = 0;
    if (!text_skip_number(cursor, &first)) {
        return false;
    }
    uint32_t last = first;
    if (is_range && !(text_skip_any_case(cursor, ":") && text_skip_number(cursor, &last) &&
                      text_skip_any_case(cursor, "]"))) {
        return false;
    }
    *operand = (Operand){(uint64_t)base + first, last - first + 1};
    return first <= last && last < size;
}

static bool skip_constant(const char **cursor, Operand *operand)
{
    if (!isdigit((unsigned char)(*cursor)[**cursor == '-'])) {
        return false;
    }
    char *end = NULL;
    *operand = (Operand){strtoull(*cursor, &end, 0), 0};
    /* An integer with the bits of a short float constant is printed as that float. */
    if (*end == '.') {
        const float real = strtof(*cursor, &end);
        uint32_t bits = 0;
        memcpy(&bits, &real, sizeof bits);
        operand->value = bits;
    }
    *cursor = end;
    return true;
}

static bool skip_operand(const char **cursor, Operand *operand)
{
    for (size_t index = 0; index < COUNT_OF(named); index++) {
        if (text_skip_any_case(cursor, named[index].name)) {
            *operand = named[index].operand;
            return true;
        }
    }
    if (text_skip_any_case(cursor, "v")) {
        return skip_registers(cursor, FIRST_VGPR, REGISTER_COUNT - FIRST_VGPR, operand);
    }
    if (text_skip_any_case(cursor, "s")) {
        return skip_registers(cursor, 0, SGPR_VCC, operand);
    }
    if (text_skip_any_case(cursor, "lit64(")) {
        return skip_constant(cursor, operand) && text_skip_any_case(cursor, ")");
    }
    return skip_constant(cursor, operand);
}

Operands sim_operands_parse(const char *instruction)
{
    Operands operands = {.rest = strchrnul(instruction, ' ')};
    const char *cursor = operands.rest;
    Operand operand = {0};
    while (operands.count < MOST_OPERANDS &&
           text_skip_any_case(&cursor, operands.count == 0 ? " " : ", ") &&
           skip_operand(&cursor, &operand)) {
        operands.items[operands.count++] = operand;
        operands.rest = cursor;
    }
    return operands;
}

bool operand_is_vector(Operand operand)
{
    return operand.count > 0 && operand.value >= FIRST_VGPR;
}
