#include "results/text_clean.h"

#include "base/list.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

/* No replacement is longer than what it replaces. */
static const struct {
    const char *found;
    const char *meant;
} replacements[] = {
    {">", " "},      {"|", " "},      {"`", " "},      {"\t", " "},     {"\f", " "},
    {"**", " "},     {"&nbsp;", " "}, {"&gt;", " "},   {"<br>", " "},   {"\u00a0", " "},
    {"\u2002", " "}, {"\u2003", " "}, {"\u2007", " "}, {"\u2009", " "}, {"\u202f", " "},
    {"\u3000", " "}, {"\u200b", ""},  {"\u200e", ""},  {"\u2060", ""},  {"\ufeff", ""},
    {"\u00ad", ""},  {"\u00d7", "*"}, {"\u2212", "-"},
};

static bool replace(const char **from, char **to)
{
    for (size_t index = 0; index < COUNT_OF(replacements); index++) {
        if (**from == *replacements[index].found && text_skip(from, replacements[index].found)) {
            *to = mempcpy(*to, replacements[index].meant, strlen(replacements[index].meant));
            return true;
        }
    }
    return false;
}

void text_clean(char *text)
{
    const char *from = text;
    while (*from != '\0') {
        if (isalnum((unsigned char)*from) || *from == ' ') {
            *text++ = *from++;
        } else if (*from == '\033' && text_skip(&from, "\033[")) {
            from += strspn(from, TEXT_DIGITS ";");
            from += *from == 'm';
        } else {
            from += *from == '\\' && ispunct((unsigned char)from[1]);
            if (!replace(&from, &text)) {
                *text++ = *from++;
            }
        }
    }
    *text = '\0';
}
