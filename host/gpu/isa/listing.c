/* llvm-objdump ends each line with a comment that holds its address and its encoding, and llc with
 * one of no interest:
 *
 *     ds_read_b32 v2, v1      // 000000001310: D86C0000 02000001
 *     ds_read_b32 v2, v1      ; 4-byte Folded Reload
 */
#include "gpu/isa/listing.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum { WORD_DIGITS = 8, ADDRESS_DIGITS = 12 };

/* "0000000000001500 <name>:" from llvm-objdump, or "name: ; comment" from llc. */
static const char *function_name(char *line)
{
    char *bracket = isxdigit((unsigned char)*line) ? strstr(line, " <") : NULL;
    if (bracket == NULL) {
        line[strcspn(line, ";")] = '\0';
    }
    line = text_trim(line);
    const size_t length = strlen(line);
    /* Before LLVM 15, a basic block's label had no dot. */
    if (length < 2 || line[length - 1] != ':' || line[0] == '.' || text_starts(line, "BB")) {
        return NULL;
    }
    line[length - (bracket != NULL ? 2 : 1)] = '\0';
    return bracket != NULL ? bracket + strlen(" <") : line;
}

/* In capitals. Returns how many digits there were. strtoull() would take a tenth of a scan. */
static size_t skip_hex(const char **cursor, uint64_t *number)
{
    const char *at = *cursor;
    uint64_t value = 0;
    for (; (*at >= '0' && *at <= '9') || (*at >= 'A' && *at <= 'F'); at++) {
        value = value << 4 | (uint64_t)(*at <= '9' ? *at - '0' : *at - 'A' + 10);
    }
    const size_t digits = (size_t)(at - *cursor);
    *cursor = at;
    *number = value;
    return digits;
}

static bool read_encoding(const char *comment, Statement *statement)
{
    uint64_t number = 0;
    if (comment[1] != '/' || comment[2] != ' ') {
        return false;
    }
    const char *at = comment + strlen("// ");
    if (skip_hex(&at, &number) < ADDRESS_DIGITS || *at++ != ':') {
        return false;
    }
    statement->address = number;
    while (*at++ == ' ' && skip_hex(&at, &number) == WORD_DIGITS) {
        statement->word = statement->size == 0 ? (uint32_t)number : statement->word;
        statement->size += sizeof statement->word;
    }
    return true;
}

/* On gfx1250, a register is followed by a guess at its full number. The decoder works that out
 * itself. Any other remark is a complaint, and stays so that the line is not understood. */
static void drop_register_remarks(char *text)
{
    for (char *remark = text; (remark = strstr(remark, " /*v")) != NULL;) {
        const char *end = remark + strlen(" /*v");
        end += strspn(end, TEXT_DIGITS "[:].lh");
        if (text_starts(end, "*/")) {
            memmove(remark, end + strlen("*/"), strlen(end + strlen("*/")) + 1);
        } else {
            remark++;
        }
    }
}

static Statement read_statement(char *line)
{
    Statement statement = {0};
    while (*line == ' ' || *line == '\t') {
        line++;
    }
    char *const first_slash = strchr(line, '/');
    char *end = first_slash;
    while (end != NULL && !read_encoding(end, &statement)) {
        end = strchr(end + 1, '/');
    }
    const bool has_remarks = end != first_slash;
    end = end != NULL ? end : strchrnul(line, ';');
    while (end > line && (unsigned char)end[-1] <= ' ') {
        end--;
    }
    *end = '\0';
    if (has_remarks) {
        drop_register_remarks(line);
    }
    statement.text = line;
    return statement;
}

static void add_statement(Arena *arena, Function *function, Statement statement)
{
    const size_t count = function->statements.count;
    const Statement last = count > 0 ? function->statements.items[count - 1] : (Statement){0};
    if (last.size > 0 && last.address + last.size < statement.address) {
        LIST_PUSH(arena, &function->statements,
                  (Statement){"...", .address = last.address + last.size});
    }
    LIST_PUSH(arena, &function->statements, statement);
}

Listing listing_parse(Arena *arena, char *text)
{
    Listing listing = {0};
    while (*text != '\0') {
        char *line = text;
        text = strchrnul(text, '\n');
        if (*text != '\0') {
            *text++ = '\0';
        }
        if (*line != ' ' && *line != '\t') {
            const char *name = function_name(line);
            if (name != NULL) {
                LIST_PUSH(arena, &listing, (Function){.name = name});
            }
            continue;
        }
        const Statement statement = read_statement(line);
        if (*statement.text != '\0' && (*statement.text != '.' || statement.address != 0) &&
            listing.count > 0) {
            add_statement(arena, &listing.items[listing.count - 1], statement);
        }
    }
    return listing;
}

void listing_join(Arena *arena, Function *function, Function *rest)
{
    LIST_EACH (statement, &rest->statements) {
        add_statement(arena, function, *statement);
    }
    rest->statements.count = 0;
}

const Function *listing_find(const Listing *listing, const char *name)
{
    LIST_EACH (function, listing) {
        if (text_equal(function->name, name)) {
            return function;
        }
    }
    return NULL;
}

uint64_t statement_destination(const Statement *branch)
{
    /* A signed count of words from the next instruction. */
    return branch->address + (uint64_t)(4 + 4 * (int64_t)(int16_t)branch->word);
}

bool listing_branch_target(const Function *function, size_t branch, size_t *target)
{
    const Statement *statement = &function->statements.items[branch];
    if (!text_starts(statement->text, "s_cbranch_") && !text_starts(statement->text, "s_branch")) {
        return false;
    }
    const uint64_t address = statement_destination(statement);
    for (*target = 0; *target < function->statements.count; ++*target) {
        if (function->statements.items[*target].address == address) {
            return true;
        }
    }
    return false;
}
