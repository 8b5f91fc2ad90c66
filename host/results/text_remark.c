#include "results/text_remark.h"

#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { LONGEST_BRACKET = 400, WORDS_BEFORE_SECOND_TIME = 3, LONGEST_TIME = 40 };

/* A noisy row is less certain than its printed digits suggest. */
static void widen(Estimate *seconds, double spread)
{
    seconds->low = fmax(fmin(seconds->low, seconds->value * (1 - spread)), seconds->value / 1000);
    seconds->high = fmin(fmax(seconds->high, seconds->value * (1 + spread)), seconds->value * 1000);
}

static bool read_word(Arena *arena, const char *word, Row *row, bool *simulated)
{
    static const char *const flags[] = {FLAG_DRIFT,     FLAG_CLOCK_SAG,   FLAG_ABOVE_PEAK,
                                        FLAG_ONE_SIDED, FLAG_IMPLAUSIBLE, FLAG_EVENT_TIMED};
    if (text_starts(word, source_names[SOURCE_SIMULATED])) {
        return *simulated = true;
    }
    for (Status status = STATUS_NOISY; status <= STATUS_PARTIAL; status++) {
        if (text_starts(word, status_names[status]) && row->status != STATUS_WRONG_DATA) {
            row->status = status;
            return true;
        }
    }
    if (text_skip_any_case(&word, PLUS_MINUS)) {
        char *end = NULL;
        const double amount = strtod(word, &end);
        widen(&row->seconds,
              amount / (*end == '%' || !row_has_time(row) ? 100 : row->seconds.value));
        return true;
    }
    if (text_starts(word, CLOCK_NOMINAL)) {
        row->clock_source = row->cycles != 0 ? CLOCK_NOMINAL : "";
        return true;
    }
    for (size_t index = 0; index < COUNT_OF(flags); index++) {
        if (text_starts(word, flags[index])) {
            if (!row_has_flag(row, flags[index])) {
                row->flags = text_join(arena, row->flags, " ", flags[index]);
            }
            return true;
        }
    }
    return false;
}

/* Mail may have wrapped the bracket. One that is never closed ends with its line. */
static const char *bracket_end(const char *start)
{
    const char *line_end = NULL;
    const char *at = start;
    for (; *at != '\0' && at - start < LONGEST_BRACKET && !text_starts(at, "ds_"); at++) {
        if (*at == ')') {
            return at + 1;
        }
        line_end = line_end == NULL && *at == '\n' ? at : line_end;
    }
    return line_end != NULL ? line_end : at;
}

/* "2.00x dense" or "8.0 cycles". */
static bool starts_figure(const char *word)
{
    word += strspn(word, TEXT_DIGITS ".");
    return text_skip_phrase(&word, "x dense") || text_skip_phrase(&word, " cycles");
}

bool text_read_remarks(Arena *arena, const char **cursor, Row *row, bool *simulated)
{
    const char *word = *cursor + (**cursor == '(');
    if (text_skip_phrase(cursor, TOO_FEW_SAMPLES)) {
        return true;
    }
    if (word == *cursor) {
        const bool known = read_word(arena, word, row, simulated);
        *cursor += known ? strcspn(word, TEXT_SPACE) : 0;
        return known;
    }
    if (!read_word(arena, word, row, simulated) && !starts_figure(word) &&
        !text_starts(word, "dense") && !text_starts(word, PREDICTED)) {
        return false;
    }
    /* The words of a prediction are not about the time. */
    for (*cursor = bracket_end(word); word < *cursor && !text_starts(word, PREDICTED);) {
        read_word(arena, word, row, simulated);
        word += strcspn(word, TEXT_SPACE);
        word += strspn(word, TEXT_SPACE);
    }
    return true;
}

static bool is_arrow(const char *word)
{
    return strchr("-=/", *word) != NULL || text_starts(word, "\u2192") ||
           text_starts(word, "\u21d2") || text_starts(word, "vs");
}

static bool starts_time_unit(const char *at)
{
    static const char *const units[] = {"s", "sec", "secs", "seconds"};
    const size_t length = strspn(at, TEXT_LETTERS);
    for (size_t index = 0; index < COUNT_OF(units); index++) {
        if (length == strlen(units[index]) && strncasecmp(at, units[index], length) == 0) {
            return true;
        }
    }
    return false;
}

bool text_has_second_time(const char *at)
{
    bool after_arrow = false;
    for (int words = 0; words < WORDS_BEFORE_SECOND_TIME; words++) {
        at += strspn(at, " ");
        const char *end = at + strcspn(at, TEXT_SPACE);
        if (at == end || end - at > LONGEST_TIME || text_starts(at, "ds_") ||
            text_starts(at, PLUS_MINUS) || text_starts(at, "+/-") || text_starts(at, "+-")) {
            return false;
        }
        after_arrow |= is_arrow(at);
        while (at < end && !isalnum((unsigned char)*at)) {
            at++;
        }
        if (isdigit((unsigned char)*at)) {
            at += strspn(at, TEXT_DIGITS ".,");
            at += strspn(at, " ");
            return starts_time_unit(at) || (after_arrow && (*at == '\n' || *at == '\0'));
        }
        at = end;
    }
    return false;
}
