#include "results/text_clean.h"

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

void text_clean(char *text)
{
    const char *const start = text;
    const char *from = text;
    bool computing = false;
    while (*from != '\0') {
        if (isalnum((unsigned char)*from) || *from == ' ') {
            *text++ = *from++;
        } else if (*from == '\033' && text_skip_any_case(&from, "\033[")) {
            from += strspn(from, TEXT_DIGITS ";");
            from += *from == 'm';
        } else {
            from += *from == '\\' && ispunct((unsigned char)from[1]);
            if (!(computing && replace(in_expression, &from, &text)) &&
                !replace(in_prose, &from, &text)) {
                *text++ = *from++;
            }
        }
        if (text > start) {
            const char last = text[-1];
            computing = last == '{' || (computing && last != '}' && last != ' ' && last != '\n');
        }
    }
    *text = '\0';
}
