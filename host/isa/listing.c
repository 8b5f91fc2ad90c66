#include "isa/listing.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

/* "0000000000001500 <name>:" from llvm-objdump, or "name:" from llc. */
static const char *function_name(char *line)
{
    const size_t length = strlen(line);
    if (length < 2 || line[length - 1] != ':' || line[0] == '.') {
        return NULL;
    }
    char *bracket = strchr(line, '<');
    line[length - (bracket != NULL ? 2 : 1)] = '\0';
    return bracket != NULL ? bracket + 1 : line;
}

Listing listing_parse(Arena *arena, char *text)
{
    Listing listing = {0};
    for (char *line; (line = strsep(&text, "\n")) != NULL;) {
        const bool indented = isblank((unsigned char)*line);
        const char *comment = strstr(line, "//");
        char *colon = NULL;
        const uint64_t address = comment != NULL ? strtoull(comment + 2, &colon, 16) : 0;
        const uint32_t word =
            colon != NULL && *colon == ':' ? (uint32_t)strtoul(colon + 1, NULL, 16) : 0;
        line[strcspn(line, "/;")] = '\0';
        line = text_trim(line);
        if (!indented) {
            /* Before LLVM 15, a basic block's label had no dot. */
            const char *name = text_starts(line, "BB") ? NULL : function_name(line);
            if (name != NULL) {
                LIST_PUSH(arena, &listing, (Function){.name = name});
            }
        } else if (*line != '\0' && (*line != '.' || address != 0) && listing.count > 0) {
            LIST_PUSH(arena, &listing.items[listing.count - 1].statements,
                      (Statement){line, address, word});
        }
    }
    return listing;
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

bool listing_branch_target(const Function *function, size_t branch, size_t *target)
{
    const Statement *statement = &function->statements.items[branch];
    const char *operand = strchr(statement->text, ' ');
    if (operand == NULL || (!text_starts(statement->text, "s_cbranch_") &&
                            !text_starts(statement->text, "s_branch"))) {
        return false;
    }
    /* A signed count of words from the next instruction. */
    const int64_t words = (int16_t)strtol(operand, NULL, 0);
    const uint64_t address = statement->address + (uint64_t)(4 + 4 * words);
    for (*target = 0; *target < function->statements.count; ++*target) {
        if (function->statements.items[*target].address == address) {
            return true;
        }
    }
    return false;
}
