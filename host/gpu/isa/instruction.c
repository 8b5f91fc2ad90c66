/* An instruction as assemblers and disassemblers write it, under any generation's name:
 *
 *     instruction = mnemonic { [","] (registers | offset) }
 *     registers   = "v" number | "v[" number ":" number "]"
 *     offset      = ("offset" | "offset0" | "offset1") ":" (number | swizzle)
 *
 * Offsets are kept in bytes, and go back into the encoding's unit when they are printed. */
#include "gpu/isa/instruction.h"

#include "base/text.h"

#include <string.h>

enum { LARGEST_PLAIN_OFFSET = 0xffff, LONGEST_QUOTE = 40 };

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
    return DIVIDE_UP(instruction->bytes, 4);
}

uint32_t instruction_result_words(const Instruction *instruction)
{
    return instruction->operation->returns ? instruction_words_per_address(instruction) *
                                                 (uint32_t)instruction_addresses(instruction)
                                           : 0;
}

uint32_t instruction_input_word(const Instruction *instruction, size_t input)
{
    return instruction_result_words(instruction) +
           (uint32_t)input * instruction_words_per_address(instruction);
}

uint32_t instruction_words(const Instruction *instruction)
{
    return instruction_input_word(instruction, instruction->operation->inputs);
}

/* Two-address offsets count elements, or 64 elements; the others count bytes. */
static uint32_t offset_unit(const Instruction *instruction)
{
    if (instruction_addresses(instruction) == 1) {
        return 1;
    }
    return instruction->bytes *
           (instruction->operation->addressing == ADDRESSING_STRIDE64 ? STRIDE64_ELEMENTS : 1);
}

static uint32_t largest_offset(const Instruction *instruction)
{
    return instruction_addresses(instruction) == 1 ? LARGEST_PLAIN_OFFSET : LARGEST_PAIRED_OFFSET;
}

void instruction_place(Instruction *instruction, uint32_t *next)
{
    if (instruction->direction == ACCESS_CROSSLANE) {
        return;
    }
    const bool whole_wave = instruction->operation->addressing == ADDRESSING_LANE_ID;
    for (size_t address = 0; address < instruction_addresses(instruction); address++) {
        instruction->offsets[address] = *next;
        *next += instruction->bytes * (whole_wave ? MAX_WAVE_SIZE : 1);
    }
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
    if (!text_skip_any_case(&at, "v") && !text_skip_any_case(&at, "a")) {
        return false;
    }
    if (text_skip_number(&at, &range->first)) {
        last = range->first;
    } else if (!text_skip_any_case(&at, "[") || !text_skip_number(&at, &range->first) ||
               !text_skip_any_case(&at, ":") || !text_skip_number(&at, &last) ||
               !text_skip_any_case(&at, "]") || last < range->first) {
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
    const size_t address = paired && text_skip_any_case(&at, "offset1:");
    if (address == 0 && !text_skip_any_case(&at, paired ? "offset0:" : "offset:")) {
        return FAIL(error, EXIT_BAD_INPUT, "this instruction takes %s",
                    paired ? "offset0:N and offset1:N" : "offset:N");
    }
    if ((*seen >> address & 1) != 0) {
        return FAIL(error, EXIT_BAD_INPUT, "this offset is given twice");
    }
    *seen |= 1U << address;
    *cursor = at + strspn(at, TEXT_BLANKS);
    if (instruction->operation->addressing == ADDRESSING_PATTERN) {
        return swizzle_parse(cursor, &instruction->pattern, error);
    }
    at = *cursor;
    uint32_t offset = 0;
    if (!text_skip_literal(&at, &offset) || offset > largest_offset(instruction)) {
        return FAIL(error, EXIT_BAD_INPUT, "the offset must be a number from 0 to %u%s",
                    largest_offset(instruction),
                    **cursor == '0' ? "; after a leading 0 the assembler reads octal" : "");
    }
    instruction->offsets[address] = offset * offset_unit(instruction);
    *cursor = at;
    return true;
}

static int quoted_length(const char *at)
{
    const size_t length = *at == ',' ? 1 : strcspn(at, " \t\n,;");
    return length < LONGEST_QUOTE ? (int)length : LONGEST_QUOTE;
}

static bool parse_mnemonic(const char **cursor, Instruction *instruction, Error *error)
{
    *cursor += strspn(*cursor, TEXT_BLANKS);
    const size_t length = strspn(*cursor, TEXT_WORD_LETTERS);
    const Operation *operation = operation_find(*cursor, length);
    if (operation != NULL) {
        *instruction = instruction_make(operation);
        *cursor += length;
        return true;
    }
    const char *reason = operation_exclusion(*cursor, length);
    if (reason != NULL) {
        return FAIL(error, EXIT_BAD_INPUT, "dsbench leaves out %.*s: %s", quoted_length(*cursor),
                    *cursor, reason);
    }
    const char *nearest = operation_nearest_name(*cursor, length);
    if (nearest != NULL) {
        return FAIL(error, EXIT_BAD_INPUT, "'%.*s' is not a DS instruction; did you mean %s?",
                    quoted_length(*cursor), *cursor, nearest);
    }
    return FAIL(
        error, EXIT_BAD_INPUT,
        "'%.*s' is not a DS instruction; 'dsbench list --instructions --target T' names them",
        quoted_length(*cursor), *cursor);
}

bool instruction_parse(const char **cursor, Instruction *instruction, DsOperands *written,
                       Error *error)
{
    *instruction = (Instruction){0};
    *written = (DsOperands){0};
    if (!parse_mnemonic(cursor, instruction, error)) {
        return false;
    }
    unsigned offsets_seen = 0;
    for (;;) {
        *cursor += strspn(*cursor, TEXT_BLANKS ",");
        if (strchr(";+*#\n", **cursor) != NULL || text_starts(*cursor, "//")) {
            written->has_offset = offsets_seen != 0;
            return true;
        }
        if (strncasecmp(*cursor, "offset", strlen("offset")) == 0) {
            if (!parse_offset(cursor, instruction, &offsets_seen, error)) {
                return false;
            }
        } else if (written->operand_count < COUNT_OF(written->operands) &&
                   instruction_skip_vgprs(cursor, &written->operands[written->operand_count])) {
            written->operand_count++;
        } else if (strncasecmp(*cursor, "gds", strlen("gds")) == 0) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "dsbench leaves out the GDS, and times only the LDS");
        } else {
            return FAIL(error, EXIT_BAD_INPUT,
                        "expected a register, an offset or a ';', and found '%.*s'",
                        quoted_length(*cursor), *cursor);
        }
    }
}

VgprRange instruction_address_operand(const Instruction *instruction, const DsOperands *written)
{
    const Operation *operation = instruction->operation;
    return operation_takes_address(operation) ? written->operands[operation->returns]
                                              : (VgprRange){0};
}

const char *instruction_offset_text(Arena *arena, const Instruction *instruction)
{
    if (instruction->pattern != 0) {
        return arena_printf(arena, " offset:%s", swizzle_text(arena, instruction->pattern));
    }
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
    return FIRST_ORDER(ORDER(left->offsets[0], right->offsets[0]),
                       ORDER(left->offsets[1], right->offsets[1]), ORDER(left->bytes, right->bytes),
                       ORDER(left->operation, right->operation),
                       ORDER(left->pattern, right->pattern));
}
