/* Comparing, parsing, joining and wrapping text. Nothing here depends on the locale, and whatever
 * is made belongs to an arena. */
#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <iconv.h>
#include <math.h>
#include <string.h>
#include <strings.h>

bool text_equal(const char *left, const char *right)
{
    return strcmp(left, right) == 0;
}

bool text_starts(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_skip_any_case(const char **cursor, const char *prefix)
{
    const size_t length = strlen(prefix);
    if (strncasecmp(*cursor, prefix, length) != 0) {
        return false;
    }
    *cursor += length;
    return true;
}

bool text_skip_phrase(const char **cursor, const char *phrase)
{
    const char *at = *cursor;
    for (; *phrase != '\0'; phrase++) {
        const size_t length = *phrase == ' '
                                  ? strspn(at, TEXT_SPACE)
                                  : tolower((unsigned char)*at) == tolower((unsigned char)*phrase);
        if (length == 0) {
            return false;
        }
        at += length;
    }
    *cursor = at + strspn(at, " ");
    return true;
}

bool text_skip_number(const char **cursor, uint32_t *number)
{
    if (!isdigit((unsigned char)**cursor)) {
        return false;
    }
    char *end = NULL;
    const int base = strncasecmp(*cursor, "0x", 2) == 0 ? 16 : 10;
    const unsigned long long value = strtoull(*cursor, &end, base);
    if (value > UINT32_MAX) {
        return false;
    }
    *number = (uint32_t)value;
    *cursor = end;
    return true;
}

bool text_skip_literal(const char **cursor, uint32_t *number)
{
    *cursor += strspn(*cursor, TEXT_BLANKS);
    const char *digits = *cursor;
    const int base = text_skip_any_case(&digits, "0b") ? 2 : 0;
    char *end = NULL;
    const unsigned long long value = strtoull(digits, &end, base);
    if (!isdigit((unsigned char)*digits) || isalnum((unsigned char)*end) || value > UINT32_MAX) {
        return false;
    }
    *number = (uint32_t)value;
    *cursor = end;
    return true;
}

bool text_to_number(const char *text, uint32_t *number)
{
    return text_skip_number(&text, number) && *text == '\0';
}

bool text_to_real(const char *text, double *real)
{
    char *end = NULL;
    *real = strtod(text, &end);
    return end != text && *end == '\0' && isfinite(*real) && strpbrk(text, "xX") == NULL;
}

bool text_to_whole(const char *text, uint32_t most, uint32_t *number)
{
    if (text_to_number(text, number)) {
        return *number <= most;
    }
    double real = 0;
    if (!text_to_real(text, &real) || real < 0 || real > most || real != floor(real)) {
        return false;
    }
    *number = (uint32_t)real;
    const char *point = strchr(text, '.');
    const bool may_be_thousands = point != NULL && strlen(point + 1) == 3 && most > 1000;
    return !may_be_thousands;
}

bool text_to_amount(const char *text, double *amount)
{
    const char *point = strchr(text, '.');
    return text_to_real(text, amount) && *amount >= 0 && *amount <= 0x1p63 &&
           (point == NULL || strlen(point + 1) != 3 || *text == '0');
}

bool text_to_dimensions(const char *text, uint32_t least, uint32_t sizes[3])
{
    SCRATCH_ARENA(arena);
    char *rest = arena_string(&arena, text);
    bool valid = true;
    for (size_t axis = 0; axis < 3; axis++) {
        char *item = strsep(&rest, ",x");
        sizes[axis] = least;
        valid = valid &&
                (item == NULL || text_to_whole(text_trim(item), UINT32_MAX, &sizes[axis])) &&
                sizes[axis] >= least;
    }
    return valid && rest == NULL;
}

int text_choice(const char *name, const char *const *choices)
{
    for (int index = 0; choices[index] != NULL; index++) {
        if (strcasecmp(name, choices[index]) == 0) {
            return index;
        }
    }
    return -1;
}

bool strings_hold(const Strings *strings, const char *text)
{
    LIST_EACH (held, strings) {
        if (text_equal(*held, text)) {
            return true;
        }
    }
    return false;
}

void strings_add(Arena *arena, Strings *strings, const char *text)
{
    if (*text != '\0' && !strings_hold(strings, text)) {
        LIST_PUSH(arena, strings, text);
    }
}

void strings_printf(Arena *arena, Strings *strings, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    LIST_PUSH(arena, strings, arena_vprintf(arena, format, arguments));
    va_end(arguments);
}

const char *text_list(Arena *arena, const char *const *choices)
{
    const char *list = "";
    for (; *choices != NULL; choices++) {
        list = text_join(arena, list, ", ", *choices);
    }
    return list;
}

char *text_trim(char *text)
{
    while (isblank((unsigned char)*text) || text_starts(text, TEXT_NO_BREAK_SPACE)) {
        text += isblank((unsigned char)*text) ? 1 : 2;
    }
    for (size_t length = strlen(text); length > 0; text[length] = '\0') {
        if (isblank((unsigned char)text[length - 1])) {
            length -= 1;
        } else if (length >= 2 && text_equal(text + length - 2, TEXT_NO_BREAK_SPACE)) {
            length -= 2;
        } else {
            break;
        }
    }
    return text;
}

const char *text_squeeze(Arena *arena, const char *start, const char *end)
{
    char *copy = NEW(arena, char, (size_t)(end - start) + 1);
    size_t length = 0;
    for (; start < end; start++) {
        if (!isspace((unsigned char)*start)) {
            copy[length++] = *start;
        } else if (length > 0 && copy[length - 1] != ' ') {
            copy[length++] = ' ';
        }
    }
    return text_trim(copy);
}

const char *text_utf8_end(const char *text)
{
    char *rest = (char *)text; /* iconv only reads it */
    size_t left = strlen(rest);
    /* Decoding is a tenth of the time for a large file, and ASCII needs none. */
    unsigned char seen = 0;
    for (size_t index = 0; index < left; index++) {
        seen |= (unsigned char)text[index];
    }
    if (isascii(seen)) {
        return text + left;
    }
    iconv_t decoder = iconv_open("WCHAR_T", "UTF-8");
    for (bool valid = true; valid && left > 0;) {
        char decoded[1 << 15];
        char *end = decoded;
        size_t room = sizeof decoded;
        valid = iconv(decoder, &rest, &left, &end, &room) != (size_t)-1 || errno == E2BIG;
    }
    iconv_close(decoder);
    return rest;
}

static const char *text_as_utf8(Arena *arena, const char *text)
{
    if (*text_utf8_end(text) == '\0') {
        return text;
    }
    char *copy = arena_string(arena, text);
    for (const char *bad = copy; *(bad = text_utf8_end(bad)) != '\0';) {
        copy[bad - copy] = '?';
    }
    return copy;
}

/* A terminal also obeys U+0080 to U+009F, of which one stands for "ESC [". */
static const char *without_controls(Arena *arena, const char *text, const char *kept)
{
    text = text_as_utf8(arena, text);
    char *copy = NULL;
    for (const unsigned char *at = (const unsigned char *)text; *at != '\0'; at++) {
        const bool is_wide = at[0] == 0xc2 && at[1] < 0xa0;
        if (is_wide || (iscntrl(*at) && strchr(kept, *at) == NULL)) {
            copy = copy != NULL ? copy : arena_string(arena, text);
            memset(copy + ((const char *)at - text), ' ', is_wide ? 2 : 1);
        }
    }
    return copy != NULL ? copy : text;
}

const char *text_printable(Arena *arena, const char *text)
{
    return without_controls(arena, text, "\t\r\n");
}

const char *text_one_line(Arena *arena, const char *text)
{
    return without_controls(arena, text, "");
}

const char *text_slug(Arena *arena, const char *text)
{
    enum { LONGEST_SLUG = 64 };
    char *slug = NEW(arena, char, LONGEST_SLUG + 1);
    size_t length = 0;
    for (; *text != '\0' && length < LONGEST_SLUG; text++) {
        if (isalnum((unsigned char)*text) || (length > 0 && strchr("._", *text) != NULL)) {
            slug[length++] = *text;
        } else if (length > 0 && slug[length - 1] != '-' && text[1] != '\0') {
            slug[length++] = '-';
        }
    }
    return slug;
}

const char *text_shell_word(Arena *arena, const char *text)
{
    if (*text != '\0' && text[strspn(text, TEXT_WORD_LETTERS "./+-")] == '\0') {
        return text;
    }
    const char *quoted = "";
    for (const char *quote; (quote = strchr(text, '\'')) != NULL; text = quote + 1) {
        quoted = arena_printf(arena, "%s%.*s'\\''", quoted, (int)(quote - text), text);
    }
    return arena_printf(arena, "'%s%s'", quoted, text);
}

const char *text_join(Arena *arena, const char *head, const char *separator, const char *tail)
{
    if (*head == '\0' || *tail == '\0') {
        return *head == '\0' ? tail : head;
    }
    return arena_printf(arena, "%s%s%s", head, separator, tail);
}

/* The end of the word at `text`. A phrase in single quotes is one word if it fits a line, so that
 * it can be pasted, and so is a product such as `ds_read_b32 * 2`. */
static const char *word_end(const char *text, size_t width)
{
    const char *closing = *text == '\'' ? strchr(text + 1, '\'') : NULL;
    const char *end = closing != NULL ? strchrnul(closing, ' ') : NULL;
    if (end == NULL || (size_t)(end - text) > width) {
        end = strchrnul(text, ' ');
    }
    return text_starts(end, " * ") ? strchrnul(end + strlen(" * "), ' ') : end;
}

const char *text_wrap(Arena *arena, const char *text, size_t width, const char *line_break)
{
    const char *wrapped = "";
    const char *line = text;
    for (const char *word = text; *word != '\0';) {
        const char *end = word_end(word, width);
        if ((size_t)(end - line) > width && word > line) {
            wrapped =
                arena_printf(arena, "%s%.*s%s", wrapped, (int)(word - 1 - line), line, line_break);
            line = word;
        }
        word = *end == ' ' ? end + 1 : end;
    }
    return arena_printf(arena, "%s%s", wrapped, line);
}

const char *text_plural(size_t count)
{
    return count == 1 ? "" : "s";
}

const char *text_counted(Arena *arena, size_t count, const char *noun)
{
    return count != 0 ? arena_printf(arena, "%zu %s%s", count, noun, text_plural(count)) : "";
}

uint64_t text_hash(const void *bytes, size_t size)
{
    uint64_t hash = 0xcbf29ce484222325U;
    for (size_t index = 0; index < size; index++) {
        hash = (hash ^ ((const uint8_t *)bytes)[index]) * 0x100000001b3U;
    }
    return hash;
}

bool range_parse(const char *text, Range *range)
{
    range->step = 1;
    const bool has_first = text_skip_number(&text, &range->first);
    range->last = range->first;
    const bool complete =
        !text_skip_any_case(&text, "-") ||
        (text_skip_number(&text, &range->last) &&
         (!text_skip_any_case(&text, ":") || text_skip_number(&text, &range->step)));
    return has_first && complete && *text == '\0' && range->first <= range->last && range->step > 0;
}
