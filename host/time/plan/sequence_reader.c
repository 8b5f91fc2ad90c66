#include "time/plan/sequence_reader.h"

#include "base/limits.h"
#include "base/text.h"

#include <string.h>

static bool read_list(SequenceReader *reader, const char *text, const char *sign,
                      AddressedSequence *item, Error *error)
{
    Arena *arena = reader->arena;
    Pattern *pattern = NEW(arena, Pattern, 1);
    char *instructions = arena_copy(arena, text, (size_t)(sign - text));
    paste_clean(&reader->paste, instructions);
    item->access.sequence = paste_parse(arena, &reader->paste, instructions, error);
    if (item->access.sequence == NULL || !pattern_parse_inline(arena, sign, pattern, error)) {
        return false;
    }
    pattern->name = map_unique_name(arena, &reader->list_names, pattern->name, "-");
    LIST_PUSH(arena, &item->patterns, pattern);
    return true;
}

static bool add_addressed(SequenceReader *reader, const char *text, const char *sign, Error *error)
{
    AddressedSequence item = {0};
    const bool is_list = sign[1 + strspn(sign + 1, TEXT_SPACE)] == '[';
    if (is_list ? !read_list(reader, text, sign, &item, error)
                : !access_parse(reader->arena, text, reader->sweep, &item.access, error)) {
        return false;
    }
    if (!item.access.sequence->uses_addresses) {
        return FAIL(error, EXIT_BAD_INPUT, "%s takes no address from its lanes; leave out the '@'",
                    item.access.sequence->label);
    }
    reader->used |= item.access.expression.names;
    LIST_PUSH(reader->arena, &reader->selection->addressed, item);
    return true;
}

/* The text has been cleaned. */
static bool add_plain(SequenceReader *reader, const char *text, Error *error)
{
    const Sequence *sequence = paste_parse(reader->arena, &reader->paste, text, error);
    if (sequence != NULL) {
        sequences_add(reader->arena, &reader->selection->sequences, sequence);
    }
    return sequence != NULL;
}

bool sequence_reader_add(SequenceReader *reader, const char *text, Error *error)
{
    reader->paste = (Paste){0};
    const char *sign = paste_address_sign(text);
    bool added = false;
    if (sign != NULL) {
        added = add_addressed(reader, text, sign, error);
    } else {
        char *cleaned = arena_string(reader->arena, text);
        paste_clean(&reader->paste, cleaned);
        added =
            add_plain(reader, cleaned, error) || FAIL_WITHIN(error, "--sequence '%.200s'", text);
    }
    paste_note(&reader->paste);
    return added;
}

/* The first '@' that is in no comment and is not the assembler's own; NULL if there is none. */
static const char *address_sign_of_line(Arena *arena, const char *line)
{
    const char *sign = strchr(line, '@');
    if (sign == NULL) {
        return NULL;
    }
    char *start = arena_copy(arena, line, (size_t)(sign + 1 - line));
    return paste_clean(&(Paste){0}, start) && strchr(start, '@') != NULL ? sign : NULL;
}

bool sequence_reader_add_lines(SequenceReader *reader, char *text, Error *error)
{
    reader->paste = (Paste){0};
    size_t number = 0;
    size_t found = 0;
    for (char *line; (line = strsep(&text, "\n")) != NULL;) {
        number++;
        const char *sign = address_sign_of_line(reader->arena, line);
        if (sign == NULL && !paste_clean(&reader->paste, line)) {
            continue;
        }
        if (++found > LIMIT_SEQUENCES) {
            return FAIL(error, EXIT_BAD_INPUT, "line %zu: more sequences than the limit of %d",
                        number, LIMIT_SEQUENCES);
        }
        if (sign != NULL ? !add_addressed(reader, line, sign, error)
                         : !add_plain(reader, line, error)) {
            return FAIL_WITHIN(error, "line %zu", number);
        }
    }
    paste_note(&reader->paste);
    if (found > 1 && reader->paste.with_registers == found) {
        note("each of the %zu lines is timed as a sequence of its own; to time a listing as one, "
             "give it as --sequence \"$(cat FILE)\"",
             found);
    }
    return found > 0 || FAIL(error, EXIT_BAD_INPUT, "it holds no sequence");
}
