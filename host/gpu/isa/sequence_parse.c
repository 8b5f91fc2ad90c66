/* The two notations of a sequence, which do not mix:
 *
 *     assembly = instruction { (";" | newline) instruction }
 *     label    = term { "+" term }
 *     term     = mnemonic ["*" count]
 *
 * Assembly states its offsets. In a label, each instruction starts where the last one ended. */
#include "gpu/isa/sequence.h"

#include "base/input.h"
#include "base/limits.h"
#include "base/text.h"

#include <string.h>

typedef struct {
    const char *cursor;
    Instruction instructions[LIMIT_SEQUENCE_INSTRUCTIONS];
    size_t count;
    uint32_t packed_bytes;
    bool is_assembly; /* has a `;` or an offset */
    bool is_label;    /* has a `*` or a `+` */
} SequenceParser;

static bool at_comment(const char *at)
{
    /* llc and llvm-mc start their note of the encoding with the ';' that separates here. */
    return *at == '#' || text_starts(at, "//") || text_starts(at, "encoding:");
}

/* Skips separators, blanks and comments. */
static const char *next_instruction(const char *at)
{
    for (at += strspn(at, TEXT_BLANKS ";\r\n"); at_comment(at);) {
        at = strchrnul(at, '\n');
        at += strspn(at, TEXT_BLANKS ";\r\n");
    }
    return at;
}

static bool append(SequenceParser *parser, Instruction instruction, bool packed, Error *error)
{
    if (parser->count == LIMIT_SEQUENCE_INSTRUCTIONS) {
        return FAIL(error, EXIT_BAD_INPUT, "more instructions than the limit of %d",
                    LIMIT_SEQUENCE_INSTRUCTIONS);
    }
    /* Alone, an st64 instruction stands for its nearest two elements. */
    if (packed && !parser->is_label && instruction.operation->addressing == ADDRESSING_STRIDE64) {
        instruction.offsets[1] = STRIDE64_ELEMENTS * instruction.bytes;
    } else if (packed) {
        instruction_place(&instruction, &parser->packed_bytes);
    }
    if (!instruction_is_encodable(&instruction)) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "this instruction cannot address bytes %u and %u; give it offsets of its own",
                    instruction.offsets[0], instruction.offsets[1]);
    }
    parser->instructions[parser->count++] = instruction;
    return true;
}

static bool parse_repeats(SequenceParser *parser, uint32_t *repeats, Error *error)
{
    *repeats = 1;
    if (!text_skip_any_case(&parser->cursor, "*")) {
        return true;
    }
    parser->is_label = true;
    parser->cursor += strspn(parser->cursor, TEXT_BLANKS);
    if (!text_skip_number(&parser->cursor, repeats) || *repeats == 0) {
        return FAIL(error, EXIT_BAD_INPUT, "expected a count of 1 or more after '*'");
    }
    parser->cursor += strspn(parser->cursor, TEXT_BLANKS);
    return strchr(";+\n", *parser->cursor) != NULL || at_comment(parser->cursor) ||
           FAIL(error, EXIT_BAD_INPUT, "expected '+' or the end after the count");
}

static bool parse_term(SequenceParser *parser, bool *more, Error *error)
{
    const char *start = parser->cursor + strspn(parser->cursor, TEXT_BLANKS);
    Instruction instruction;
    DsOperands written;
    uint32_t repeats = 0;
    if (!instruction_parse(&parser->cursor, &instruction, &written, error) ||
        !parse_repeats(parser, &repeats, error)) {
        return false;
    }
    const bool joined = text_skip_any_case(&parser->cursor, "+");
    const char *next = joined ? parser->cursor : next_instruction(parser->cursor);
    *more = joined || *next != '\0';
    parser->is_label |= joined;
    parser->is_assembly |= written.has_offset || (*more && !joined);
    parser->cursor = start;
    if (parser->is_label && parser->is_assembly) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "'*' and '+' place each instruction after the last, so they do not go with "
                    "offsets or ';'");
    }
    /* A bare ds_read2_b64 is a label, as in the tables; with registers it is what it says. */
    const bool packed = parser->is_label || (!parser->is_assembly && written.operand_count == 0);
    for (; repeats > 0; repeats--) {
        if (!append(parser, instruction, packed, error)) {
            return false;
        }
    }
    parser->cursor = next;
    return true;
}

static bool parse(const char *text, SequenceParser *parser, Error *error)
{
    parser->cursor = next_instruction(text);
    for (bool more = *parser->cursor != '\0'; more;) {
        if (parse_term(parser, &more, error)) {
            continue;
        }
        const size_t number = input_line_at(text, parser->cursor);
        const char *newline = memrchr(text, '\n', (size_t)(parser->cursor - text));
        const ptrdiff_t column = parser->cursor - (newline != NULL ? newline + 1 : text) + 1;
        return number == 1 ? FAIL_WITHIN(error, "column %td", column)
                           : FAIL_WITHIN(error, "line %zu, column %td", number, column);
    }
    return true;
}

const Sequence *sequence_parse(Arena *arena, const char *text, Error *error)
{
    SequenceParser parser = {0};
    return parse(text, &parser, error)
               ? sequence_make(arena, parser.instructions, parser.count, error)
               : NULL;
}

const Sequence *sequence_parse_exact(Arena *arena, const char *text, Error *error)
{
    SequenceParser parser = {0};
    return parse(text, &parser, error)
               ? sequence_make_exact(arena, parser.instructions, parser.count, error)
               : NULL;
}
