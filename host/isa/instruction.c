#include "isa/instruction.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

#define WORD_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_" TEXT_DIGITS

enum { LARGEST_PLAIN_OFFSET = 0xffff, LARGEST_PAIRED_OFFSET = 0xff, LONGEST_QUOTE = 40 };

Instruction instruction_make(const Operation *operation)
{
    return (Instruction){
        .operation = operation, .direction = operation->direction, .bytes = operation->bytes};
}

size_t instruction_addresses(const Instruction *instruction)
{
    const Addressing addressing = instruction->operation->addressing;
    return addressing == ADDRESSING_TWO || addressing == ADDRESSING_STRIDE64 ? 2 : 1;
}

uint32_t instruction_words_per_address(const Instruction *instruction)
{
    return (instruction->bytes + 3) / 4;
}

/* Two-address offsets count elements, or 64 elements; the others count bytes. */
static uint32_t offset_unit(const Instruction *instruction)
{
    if (instruction_addresses(instruction) == 1) {
        return 1;
    }
    return instruction->bytes *
           (instruction->operation->addressing == ADDRESSING_STRIDE64 ? 64 : 1);
}

static uint32_t largest_offset(const Instruction *instruction)
{
    return instruction_addresses(instruction) == 1 ? LARGEST_PLAIN_OFFSET : LARGEST_PAIRED_OFFSET;
}

bool instruction_is_encodable(const Instruction *instruction)
{
    const uint32_t unit = offset_unit(instruction);
    for (size_t address = 0; address < instruction_addresses(instruction); address++) {
        const uint32_t offset = instruction->offsets[address];
        if (offset % unit != 0 || offset / unit > largest_offset(instruction)) {
            return false;
        }
    }
    return true;
}

bool instruction_skip_vgprs(const char **cursor, VgprRange *range)
{
    const char *at = *cursor;
    uint32_t last = 0;
    /* CDNA's accumulation registers may hold DS data too. */
    if (!text_skip(&at, "v") && !text_skip(&at, "a")) {
        return false;
    }
    if (text_skip_number(&at, &range->first)) {
        last = range->first;
    } else if (!text_skip(&at, "[") || !text_skip_number(&at, &range->first) ||
               !text_skip(&at, ":") || !text_skip_number(&at, &last) || !text_skip(&at, "]") ||
               last < range->first) {
        return false;
    }
    range->count = last - range->first + 1;
    *cursor = at;
    return true;
}

static bool parse_offset(const char **cursor, Instruction *instruction, unsigned *seen,
                         Error *error)
{
    const bool paired = instruction_addresses(instruction) == 2;
    const char *at = *cursor;
    const size_t address = paired && text_skip(&at, "offset1:");
    if (address == 0 && !text_skip(&at, paired ? "offset0:" : "offset:")) {
        return FAIL(error, EXIT_BAD_INPUT, "this instruction takes %s",
                    paired ? "offset0:N and offset1:N" : "offset:N");
    }
    if ((*seen >> address & 1) != 0) {
        return FAIL(error, EXIT_BAD_INPUT, "this offset is given twice");
    }
    *cursor = at + strspn(at, TEXT_BLANKS);
    at = *cursor;
    uint32_t offset = 0;
    if (!text_skip_number(&at, &offset) || isalnum((unsigned char)*at) ||
        offset > largest_offset(instruction)) {
        return FAIL(error, EXIT_BAD_INPUT, "the offset must be a number from 0 to %u",
                    largest_offset(instruction));
    }
    *seen |= 1U << address;
    instruction->offsets[address] = offset * offset_unit(instruction);
    *cursor = at;
    return true;
}

static int quoted_length(const char *at)
{
    const size_t length = strcspn(at, " \t\n,;");
    return length < LONGEST_QUOTE ? (int)length : LONGEST_QUOTE;
}

bool instruction_parse(const char **cursor, Instruction *instruction, Spelling *spelling,
                       Error *error)
{
    *instruction = (Instruction){0};
    *spelling = (Spelling){0};
    *cursor += strspn(*cursor, TEXT_BLANKS);
    const char *end = *cursor + strspn(*cursor, WORD_LETTERS);
    const Operation *operation = operation_find(*cursor, (size_t)(end - *cursor));
    if (operation == NULL) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "'%.*s' is not a plain, two-address or st64 DS read or write",
                    quoted_length(*cursor), *cursor);
    }
    *instruction = instruction_make(operation_base_form(operation));
    spelling->is_variant = instruction->operation != operation;
    *cursor = end;
    unsigned offsets_seen = 0;
    for (;;) {
        *cursor += strspn(*cursor, TEXT_BLANKS ",");
        if (strchr(";+*#\n", **cursor) != NULL || text_starts(*cursor, "//")) {
            spelling->has_offset = offsets_seen != 0;
            return true;
        }
        if (strncasecmp(*cursor, "offset", strlen("offset")) == 0) {
            if (!parse_offset(cursor, instruction, &offsets_seen, error)) {
                return false;
            }
        } else if (spelling->operand_count < COUNT_OF(spelling->operands) &&
                   instruction_skip_vgprs(cursor, &spelling->operands[spelling->operand_count])) {
            spelling->operand_count++;
        } else {
            return FAIL(error, EXIT_BAD_INPUT,
                        "expected a register, an offset or a ';', and found '%.*s'",
                        quoted_length(*cursor), *cursor);
        }
    }
}

VgprRange instruction_address_operand(const Instruction *instruction, const Spelling *spelling)
{
    return spelling->operands[instruction->direction == DIRECTION_READ ? 1 : 0];
}

uint32_t instruction_data_register(const Instruction *instruction, const Spelling *spelling,
                                   size_t address)
{
    if (instruction->direction == DIRECTION_WRITE) {
        return spelling->operands[1 + address].first;
    }
    return spelling->operands[0].first +
           (uint32_t)address * instruction_words_per_address(instruction);
}

const char *instruction_mnemonic(Arena *arena, const Instruction *instruction)
{
    (void)arena;
    return operation_name(instruction->operation);
}

const char *instruction_offset_text(Arena *arena, const Instruction *instruction)
{
    const uint32_t first = instruction->offsets[0] / offset_unit(instruction);
    const uint32_t second = instruction->offsets[1] / offset_unit(instruction);
    if (instruction_addresses(instruction) == 1) {
        return first == 0 ? "" : arena_printf(arena, " offset:%u", first);
    }
    return first == 0 ? arena_printf(arena, " offset1:%u", second)
                      : arena_printf(arena, " offset0:%u offset1:%u", first, second);
}

int instruction_compare(const void *left_item, const void *right_item)
{
    const Instruction *left = left_item;
    const Instruction *right = right_item;
    const int orders[] = {
        ORDER(left->offsets[0], right->offsets[0]), ORDER(left->offsets[1], right->offsets[1]),
        ORDER(left->bytes, right->bytes), ORDER(left->operation, right->operation)};
    return first_order(orders, COUNT_OF(orders));
}
