/* A pasted line is
 *
 *     line      = { prefix } (directive | [statement { ";" statement }]) [comment]
 *     prefix    = ">" | "=>" | "->" | address | "<symbol>:" | label ":" | Markdown's fence
 *     statement = DS instruction | other instruction
 *     comment   = ("#" | "//" | ";") text
 *
 * All but the DS instructions is blanked out. On the way, their address register is followed, so
 * that the user can be warned if they do not share one base. */
#include "gpu/isa/paste.h"

#include "base/limits.h"
#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define COLOUR_CODE "\x1b["

typedef struct {
    Paste *paste;
    bool is_listing; /* of several lines */
    VgprRange base;  /* the first address operand; no register until there is one */
    bool base_overwritten;
    size_t kept; /* statements that are left for the parser */
} Cleaner;

static char *skip_blanks(char *at)
{
    return at + strspn(at, TEXT_BLANKS);
}

static void blank(char *from, const char *to)
{
    memset(from, ' ', (size_t)(to - from));
}

static bool is_other_instruction(const char *at)
{
    static const char *const prefixes[] = {"s_",      "v_",      "buffer_",  "tbuffer_",
                                           "flat_",   "global_", "scratch_", "image_",
                                           "tensor_", "cluster_"};
    ARRAY_EACH (prefix, prefixes) {
        if (text_skip_any_case(&at, *prefix)) {
            return true;
        }
    }
    return false;
}

/* Past one thing that may stand before an instruction: a mail's `>`, a debugger's `=>`, an address
 * or line number, a `<symbol+20>:`, a label, or a line of Markdown's fence. */
static char *skip_prefix(char *at)
{
    if (*at == '>' || text_starts(at, "=>") || text_starts(at, "->")) {
        return at + (*at == '>' ? 1 : 2);
    }
    char *symbol_end = *at == '<' ? strstr(at, ">:") : NULL;
    if (symbol_end != NULL) {
        return symbol_end + strlen(">:");
    }
    const size_t length = strcspn(at, TEXT_BLANKS ";");
    const bool is_fence = text_starts(at, "```") && memchr(at, '_', length) == NULL;
    const bool is_number =
        isdigit((unsigned char)*at) && strspn(at, TEXT_DIGITS "abcdefxABCDEF") == length;
    const bool is_label = length > 1 && at[length - 1] == ':' && !text_starts(at, "offset");
    return is_fence || is_number || is_label ? at + length : at;
}

/* A word such as an instruction's name, though perhaps a mistyped one. */
static bool looks_like_mnemonic(const char *at)
{
    const size_t length = strspn(at, TEXT_WORD_LETTERS);
    return isalpha((unsigned char)*at) && memchr(at, '_', length) != NULL && at[length] != ':';
}

/* In dsbench's own notation a `;` separates instructions; in assembly it starts a comment. */
static bool semicolon_separates(const Cleaner *cleaner, char *semicolon, bool is_assembly)
{
    if (!is_assembly) {
        return !text_starts(skip_blanks(semicolon + 1), "encoding:");
    }
    const bool stands_apart = isblank((unsigned char)semicolon[-1]);
    return !(cleaner->is_listing && stands_apart) &&
           looks_like_mnemonic(semicolon + strspn(semicolon, TEXT_BLANKS ";"));
}

static void note_write(Cleaner *cleaner, VgprRange written)
{
    cleaner->base_overwritten |=
        cleaner->base.count > 0 && cleaner->base.first - written.first < written.count;
}

/* True if it names registers. One that does not parse is left for the parser to refuse. */
static bool follow_ds(Cleaner *cleaner, const char *statement)
{
    Instruction instruction;
    DsOperands written;
    Error ignored;
    const char *cursor = statement;
    if (!instruction_parse(&cursor, &instruction, &written, &ignored) ||
        written.operand_count == 0) {
        return false;
    }
    Paste *paste = cleaner->paste;
    const VgprRange address = instruction_address_operand(&instruction, &written);
    paste->with_registers++;
    if (address.count > 0) {
        cleaner->base = cleaner->base.count > 0 ? cleaner->base : address;
        paste->several_bases |= address.first != cleaner->base.first || cleaner->base_overwritten;
    }
    const char *operands = statement + strspn(statement, TEXT_WORD_LETTERS);
    if (instruction.operation->returns && operands[strspn(operands, " ,")] == 'v') {
        note_write(cleaner, written.operands[0]);
    }
    return true;
}

static void drop_other(Cleaner *cleaner, char *statement, const char *end)
{
    const int length = (int)strspn(statement, TEXT_WORD_LETTERS);
    Paste *paste = cleaner->paste;
    if (paste->others++ == 0) {
        snprintf(paste->first_other, sizeof paste->first_other, "%.*s", length, statement);
    }
    const char *operand = skip_blanks(statement + length);
    VgprRange written;
    if (text_starts(statement, "v_") && *operand == 'v' &&
        instruction_skip_vgprs(&operand, &written)) {
        note_write(cleaner, written);
    }
    blank(statement, end);
}

/* Returns where the line's comment starts, or its end. */
static char *clean_statements(Cleaner *cleaner, char *at)
{
    if (*at == '.') {
        return at; /* a directive */
    }
    while (*at != ';') {
        char *end = at + strcspn(at, ";#");
        char *slashes = memmem(at, (size_t)(end - at), "//", strlen("//"));
        end = slashes != NULL ? slashes : end;
        const bool is_other = is_other_instruction(at);
        cleaner->kept += !is_other && end > at;
        if (cleaner->kept > LIMIT_SEQUENCE_INSTRUCTIONS) {
            return strchr(at, '\0'); /* the parser stops here at the latest */
        }
        const bool is_assembly = is_other || follow_ds(cleaner, at);
        const bool continues = *end == ';' && semicolon_separates(cleaner, end, is_assembly);
        if (is_other) {
            drop_other(cleaner, at, end + continues);
        }
        if (!continues) {
            return end;
        }
        at = end + 1 + strspn(end + 1, TEXT_BLANKS ";");
    }
    return at;
}

static void clean_line(Cleaner *cleaner, char *line)
{
    char *start = skip_blanks(line);
    for (char *next;
         *start != '#' && !text_starts(start, "//") && (next = skip_prefix(start)) != start;) {
        start = skip_blanks(next);
    }
    blank(line, start);
    char *comment = clean_statements(cleaner, start);
    /* After a '#' or '//' that is plain to see; after a ';' it may have been meant to run. */
    cleaner->paste->commented_out +=
        *comment == ';' && (strstr(comment, " ds_") != NULL || strstr(comment, ";ds_") != NULL);
    blank(comment, strchr(comment, '\0'));
}

bool paste_clean(Paste *paste, char *text)
{
    for (char *at = text; *at != '\0'; at++) {
        if (*at == '\r' || *at == '\t') {
            *at = *at == '\r' && at[1] != '\n' ? '\n' : ' ';
        } else if (text_starts(at, TEXT_NO_BREAK_SPACE)) {
            blank(at, at + strlen(TEXT_NO_BREAK_SPACE));
        } else if (text_starts(at, COLOUR_CODE)) {
            const char *last =
                at + strlen(COLOUR_CODE) + strspn(at + strlen(COLOUR_CODE), TEXT_DIGITS ";");
            blank(at, *last == 'm' ? last + 1 : at);
        }
    }
    const char *second = strchrnul(text + strspn(text, TEXT_SPACE), '\n');
    Cleaner cleaner = {.paste = paste, .is_listing = second[strspn(second, TEXT_SPACE)] != '\0'};
    for (char *rest = text, *line; (line = strsep(&rest, "\n")) != NULL;) {
        clean_line(&cleaner, line);
        if (rest != NULL) {
            rest[-1] = '\n';
        }
    }
    return text[strspn(text, TEXT_SPACE)] != '\0';
}

/* llc writes `.type f,@function`, `f: ; @f` and `s_add_u32 s4, s4, g@rel32@lo`. */
static bool is_assemblers_sign(const char *line, const char *sign)
{
    line += strspn(line, TEXT_BLANKS);
    if (*line == '.') {
        return true;
    }
    if (sign - line < 2 || isspace((unsigned char)sign[1])) {
        return false;
    }
    return text_starts(sign - 2, "; ") ||
           (is_other_instruction(line) && !isblank((unsigned char)sign[-1]));
}

const char *paste_address_sign(const char *text)
{
    const char *found = NULL;
    const char *line = text;
    for (const char *at = text; *at != '\0'; at++) {
        if (*at == '\n') {
            line = at + 1;
        } else if (*at == '@' && !is_assemblers_sign(line, at)) {
            found = at;
        }
    }
    return found;
}

const Sequence *paste_parse(Arena *arena, Paste *paste, const char *text, Error *error)
{
    const Sequence *sequence = sequence_parse(arena, text, error);
    Error ignored; /* only the written order can need too many registers */
    const Sequence *written = sequence_parse_exact(arena, text, &ignored);
    if (sequence != NULL && (written == NULL || !text_equal(written->text, sequence->text)) &&
        paste->rewritten++ == 0) {
        paste->first_rewrite =
            arena_printf(arena, "'%s' is taken as '%s'", written != NULL ? written->text : "...",
                         sequence->label);
    }
    return sequence;
}

void paste_note(const Paste *paste)
{
    if (paste->others == 1) {
        note("skipped %s, which is not a DS instruction", paste->first_other);
    } else if (paste->others > 1) {
        note("skipped %s and %zu more that are not DS instructions", paste->first_other,
             paste->others - 1);
    }
    if (paste->commented_out > 0) {
        note("skipped %zu commented-out DS instruction%s; in a listing, ';' starts a comment",
             paste->commented_out, text_plural(paste->commented_out));
    }
    if (paste->several_bases) {
        note("warning: the addresses come from more than one register or value, so this is no "
             "contiguous access; it is timed from one base, with the offsets as written");
    }
    if (paste->rewritten > 0) {
        note("%s%s: plain accesses go in address order, and only --instructions tells signed and "
             "d16 forms apart",
             paste->first_rewrite, paste->rewritten > 1 ? ", and others likewise" : "");
    }
}

const Sequence *sequence_from_paste(Arena *arena, const char *text, Error *error)
{
    Paste paste = {0};
    char *cleaned = arena_string(arena, text);
    paste_clean(&paste, cleaned);
    const Sequence *sequence = paste_parse(arena, &paste, cleaned, error);
    paste_note(&paste);
    return sequence;
}
