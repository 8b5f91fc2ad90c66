/* One pass over the text undoes what pasting did to it, and a second lists its words with their
 * lines. The readers then move a cursor over those. */
#include "results/files/printed.h"

#include "base/limits.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    const char *found;
    const char *meant; /* never longer */
} Replacement;

static const Replacement in_prose[] = {
    {">", " "},      {"|", " "},      {"`", " "},      {"\t", " "},     {"\f", " "},
    {"**", " "},     {"&nbsp;", " "}, {"&gt;", " "},   {"<br>", " "},   {"\u00a0", " "},
    {"\u2002", " "}, {"\u2003", " "}, {"\u2007", " "}, {"\u2009", " "}, {"\u202f", " "},
    {"\u3000", " "}, {"\u200b", ""},  {"\u200e", ""},  {"\u2060", ""},  {"\ufeff", ""},
    {"\u00ad", ""},  {"\u00d7", "*"}, {"\u2212", "-"}, {NULL, NULL}};

/* In the word after an opening brace, where these are operators. */
static const Replacement in_expression[] = {{">", ">"},    {"|", "|"},     {"&gt;", ">"},
                                            {"&lt;", "<"}, {"&amp;", "&"}, {NULL, NULL}};

/* If the text at `from` starts with one of the replacements, copies what it means and moves on. */
static bool replace(const Replacement *replacement, const char **from, char **to)
{
    for (; replacement->found != NULL; replacement++) {
        if (**from == *replacement->found && text_skip_any_case(from, replacement->found)) {
            *to = mempcpy(*to, replacement->meant, strlen(replacement->meant));
            return true;
        }
    }
    return false;
}

/* Quote marks, table bars, code marks and odd spaces become plain spaces, and backslash escapes
 * and terminal colours go. Every line stays on its line. */
static void clean(char *text)
{
    const char *const start = text;
    const char *from = text;
    bool in_braces = false;
    while (*from != '\0') {
        if (isalnum((unsigned char)*from) || *from == ' ') {
            *text++ = *from++;
        } else if (*from == '\033' && text_skip_any_case(&from, "\033[")) {
            from += strspn(from, TEXT_DIGITS ";");
            from += *from == 'm';
        } else {
            from += *from == '\\' && ispunct((unsigned char)from[1]);
            if (!(in_braces && replace(in_expression, &from, &text)) &&
                !replace(in_prose, &from, &text)) {
                *text++ = *from++;
            }
        }
        if (text > start) {
            const char last = text[-1];
            in_braces = last == '{' || (in_braces && last != '}' && last != ' ' && last != '\n');
        }
    }
    *text = '\0';
}

bool text_split(Arena *arena, char *text, TextCursor *cursor, Error *error)
{
    clean(text);
    /* Room for as many words as there could be: pages that are never written cost nothing. */
    const size_t most = strnlen(text, 2 * (size_t)LIMIT_PASTED_WORDS) / 2 + 1;
    TextWord *words = NEW(arena, TextWord, most + 2);
    size_t count = 0;
    for (uint32_t line = 1; *text != '\0';) {
        if (*text == ' ' || *text == '\n') {
            line += *text++ == '\n';
        } else if (count == LIMIT_PASTED_WORDS) {
            return FAIL(error, EXIT_BAD_INPUT, "more words than the limit of %d",
                        LIMIT_PASTED_WORDS);
        } else {
            words[++count] = (TextWord){text, (uint32_t)strcspn(text, TEXT_SPACE), line};
            text += words[count].length;
        }
    }
    words[count + 1] = (TextWord){.text = text, .line = UINT32_MAX};
    *cursor = (TextCursor){&words[1], words[1].text};
    return true;
}

void cursor_move(TextCursor *cursor, const char *position)
{
    while (cursor->word->length > 0 && cursor->word->text + cursor->word->length <= position) {
        cursor->word++;
    }
    cursor->at = MAX(position, cursor->word->text);
}

const char *cursor_take_word(TextCursor *cursor)
{
    const char *end = cursor->word->text + cursor->word->length;
    cursor_move(cursor, end);
    return end;
}

bool cursor_take(TextCursor *cursor, const char *phrase)
{
    const char *end = cursor->at;
    const bool found = text_skip_phrase(&end, phrase);
    cursor_move(cursor, end);
    return found;
}

bool cursor_take_number(TextCursor *cursor, uint32_t *number)
{
    const char *end = cursor->at;
    const bool found = text_skip_number(&end, number);
    cursor_move(cursor, end);
    return found;
}

int cursor_take_one_of(TextCursor *cursor, const char *const *phrases)
{
    for (int index = 0; phrases[index] != NULL; index++) {
        if (cursor_take(cursor, phrases[index])) {
            return index;
        }
    }
    return -1;
}

size_t cursor_last_line(const TextCursor *cursor)
{
    return cursor->at > cursor->word->text ? cursor->word->line : cursor->word[-1].line;
}

bool cursor_starts_line(const TextCursor *cursor)
{
    return cursor_last_line(cursor) != cursor->word->line;
}
