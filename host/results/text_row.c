#include "results/text_row.h"

#include "base/limits.h"
#include "base/text.h"
#include "results/text_remark.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_TIME = 40, LONGEST_WORD = 32 };

typedef struct {
    const char *at;
    bool by_offset; /* "misaligned by N" */
    bool has_number;
    uint32_t number;
    AxisSet given;
    bool dense; /* in so many words */
} Scanner;

static const char *next_word(const char *at)
{
    return at + strspn(at, TEXT_SPACE);
}

static bool take(Scanner *scanner, const char *word)
{
    const char *at = next_word(scanner->at);
    if (!text_skip_any_case(&at, word) ||
        (isalpha((unsigned char)*word) && isalpha((unsigned char)*at))) {
        return false;
    }
    scanner->at = at;
    return true;
}

static bool take_number(Scanner *scanner, uint32_t *number)
{
    const char *at = next_word(scanner->at);
    if (!text_skip_number(&at, number)) {
        return false;
    }
    scanner->at = at;
    return true;
}

/* The label runs on through counts, offsets and joined instructions. */
static const char *label_end(const char *start)
{
    const char *end = start;
    for (char last = '+'; end - start <= LIMIT_FIELD_BYTES; last = end[-1]) {
        const char *word = next_word(end);
        const bool continues = strncasecmp(word, "ds_", 3) == 0
                                   ? last == '+' || last == ';'
                                   : *word == '*' || *word == '+' || *word == ';' ||
                                         (last == '*' && isdigit((unsigned char)*word)) ||
                                         (end > start && text_starts(word, "offset"));
        if (!continues) {
            break;
        }
        end = word + strcspn(word, TEXT_SPACE);
    }
    return end;
}

static bool take_pattern_name(Arena *arena, Scanner *scanner, Axes *axes)
{
    const char *name = next_word(scanner->at);
    if (*name == '{') {
        const char *close = memchr(name, '}', strnlen(name, LIMIT_FIELD_BYTES + 2));
        scanner->at = close != NULL ? close + 1 : name + strcspn(name, "\n");
        axes->pattern = close != NULL ? text_squeeze(arena, name + 1, close) : "";
        return pattern_is_expression(axes->pattern);
    }
    scanner->at = name + strcspn(name, TEXT_SPACE ",:");
    axes->pattern = arena_copy(arena, name, (size_t)(scanner->at - name));
    return scanner->at > name && scanner->at - name <= LIMIT_FIELD_BYTES;
}

static bool take_plural(Scanner *scanner, const char *word)
{
    char plural[LONGEST_WORD];
    snprintf(plural, sizeof plural, "%ss", word);
    return take(scanner, plural) || take(scanner, word);
}

/* The opposite of words_axis. */
static bool take_axis(Arena *arena, Scanner *scanner, Axes *axes)
{
    for (PatternKind kind = ADDRESSES_DENSE; kind <= ADDRESSES_SHARED; kind++) {
        if (take(scanner, pattern_kind_names[kind])) {
            scanner->given |= AXIS_BIT(AXIS_STRIDE);
            scanner->dense = kind == ADDRESSES_DENSE;
            return true;
        }
    }
    uint32_t value = 1;
    const bool counted = take_number(scanner, &value);
    for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
        const AxisInfo *info = &axis_table[axis];
        if (info->wording == WORDING_NONE || counted != (info->wording == WORDING_COUNTED) ||
            !(counted ? take_plural : take)(scanner, info->word)) {
            continue;
        }
        scanner->given |= AXIS_BIT(axis);
        if (info->wording == WORDING_NAMED) {
            return take_pattern_name(arena, scanner, axes);
        }
        const bool complete = info->wording != WORDING_NUMBERED || take_number(scanner, &value);
        axes_set(axes, axis, value);
        return complete;
    }
    return false;
}

/* From "aligned" up to the time. A Markdown table has a bar, by now a space, for the colon. */
static bool take_case(Arena *arena, Scanner *scanner, Axes *axes)
{
    scanner->by_offset = take(scanner, "misaligned");
    if (!scanner->by_offset && !take(scanner, "aligned")) {
        return false;
    }
    scanner->has_number = take(scanner, "by");
    if (scanner->has_number ? !take_number(scanner, &scanner->number) : scanner->by_offset) {
        return false;
    }
    while (take(scanner, ",")) {
        if (!take_axis(arena, scanner, axes)) {
            return false;
        }
    }
    const char *time = next_word(scanner->at);
    return take(scanner, ":") || (time > scanner->at && isdigit((unsigned char)*time)) ||
           text_starts(time, status_names[STATUS_WRONG_DATA]) || text_starts(time, NO_TIME);
}

static bool two_times(Error *error)
{
    return FAIL(error, EXIT_BAD_INPUT,
                "the row has two times; make a table of each, and give both to 'dsbench compare'");
}

/* A number and one of the units, which end with NULL. */
static bool take_amount(Scanner *scanner, const char *const *units, Estimate *amount, Error *error)
{
    const char *start = next_word(scanner->at);
    const size_t length = strcspn(start, TEXT_SPACE "sS");
    char printed[LONGEST_TIME + 1] = "";
    memcpy(printed, start, length < LONGEST_TIME ? length : LONGEST_TIME);
    scanner->at = start + length;
    for (const char *const *unit = units; !take(scanner, *unit);) {
        if (*++unit == NULL) {
            return text_has_second_time(scanner->at)
                       ? two_times(error)
                       : FAIL(error, EXIT_BAD_INPUT,
                              "the row is cut short: it needs a time and '%s' at its end",
                              units[0]);
        }
    }
    char *comma = strchr(printed, ',');
    if (comma != NULL && strlen(comma + 1) == 3) {
        return FAIL(error, EXIT_BAD_INPUT, "'%s' is ambiguous; write it with a decimal point",
                    printed);
    }
    if (comma != NULL) {
        *comma = '.';
    }
    double value = 0;
    if (length > LONGEST_TIME || !text_to_real(printed, &value) || value <= 0) {
        return FAIL(error, EXIT_BAD_INPUT, "the time '%s' is not a finite number above zero",
                    printed);
    }
    *amount = estimate_from_print(value, printed);
    return true;
}

/* "4.4 sec", or for a latency "72.0 cycles, 36.0 ns". */
static bool take_time(Scanner *scanner, Row *row, Error *error)
{
    if (take(scanner, status_names[STATUS_WRONG_DATA])) {
        row->status = STATUS_WRONG_DATA;
        return true;
    }
    if (take(scanner, NO_TIME)) {
        row->status = STATUS_PARTIAL;
        return true;
    }
    Scanner ahead = *scanner;
    Estimate cycles;
    if (row->axes.metric == METRIC_LATENCY &&
        take_amount(&ahead, (const char *[]){"cycles", NULL}, &cycles, &(Error){0})) {
        *scanner = ahead;
        take(scanner, ",");
        row->cycles = cycles.value;
        if (!take_amount(scanner, (const char *[]){"ns", NULL}, &row->seconds, error)) {
            return false;
        }
        row->nanoseconds = row->seconds.value;
    } else if (!take_amount(scanner, (const char *[]){"sec", "s", "secs", "seconds", NULL},
                            &row->seconds, error)) {
        return false;
    }
    return !text_has_second_time(scanner->at) || two_times(error);
}

static bool name_row(Reading *reading, const char *start, size_t length, Row *row, Error *error)
{
    if (length == 0) {
        return FAIL(error, EXIT_BAD_INPUT, "this row does not start with a DS sequence");
    }
    if (length > LIMIT_FIELD_BYTES) {
        return FAIL(error, EXIT_BAD_INPUT, "the label is longer than the limit of %d bytes",
                    LIMIT_FIELD_BYTES);
    }
    char label[LIMIT_FIELD_BYTES + 1];
    *(char *)mempcpy(label, start, length) = '\0';
    text_blank_controls(label);
    row->sequence = reading_sequence(reading, label, false, error);
    if (row->sequence == NULL) {
        return FAIL_WITHIN(error, "in the label");
    }
    row->label = row->sequence->label;
    row->axes.direction = row->sequence->direction;
    row->axes.bits = row->sequence->bytes * 8;
    return true;
}

static void complete_axes(const Scanner *scanner, Row *row)
{
    Axes *axes = &row->axes;
    const uint32_t dense = row_dense_stride(row);
    row->states_stride = (scanner->given & ADDRESS_AXES) != 0;
    axes->stride = row->states_stride && !scanner->dense ? axes->stride : dense;
    if (axes->metric == METRIC_LATENCY && axes->waves == 0) {
        axes->waves = 1;
    }
    if (scanner->by_offset) {
        axes->offset = scanner->number;
        axes->align = alignment_of(scanner->number + row_start(row), dense);
        return;
    }
    axes->align = scanner->has_number ? scanner->number : natural_alignment(dense);
    axes->offset =
        (scanner->given & AXIS_BIT(AXIS_OFFSET)) != 0 ? axes->offset : row_plain_offset(row);
}

/* Whether the line holds nothing more, or only the start of a word that a row could go on with. */
static bool ends_early(const char *at)
{
    static const char *const words[] = {"aligned", "misaligned", "by",   "shared",
                                        "dense",   "waves",      "lanes"};
    at += strspn(at, " ");
    const size_t length = strcspn(at, TEXT_SPACE);
    const char after = at[length + strspn(at + length, " ")];
    bool begins_word = false;
    for (size_t index = 0; index < COUNT_OF(words); index++) {
        begins_word |= strncasecmp(at, words[index], length) == 0;
    }
    for (const AxisInfo *info = axis_table; info < axis_table + AXIS_COUNT; info++) {
        begins_word |= info->word != NULL && strncasecmp(at, info->word, length) == 0;
    }
    return begins_word && (after == '\n' || after == '\0');
}

Scan text_scan_row(Reading *reading, const char **cursor, Row *row, Error *error)
{
    const char *start = *cursor;
    Scanner scanner = {.at = label_end(start)};
    const size_t label_length = (size_t)(scanner.at - start);
    const bool has_case = take_case(reading->arena, &scanner, &row->axes);
    *cursor = scanner.at;
    if (!has_case && *row->axes.pattern != '\0' && scanner.at[-1] == '}' &&
        !pattern_is_expression(row->axes.pattern)) {
        error_set(error, EXIT_BAD_INPUT, "the pattern in braces is garbled; was its line broken?");
        return SCAN_FAILED;
    }
    if (!has_case && label_length <= LIMIT_FIELD_BYTES) {
        return ends_early(scanner.at) ? SCAN_UNFINISHED : SCAN_PROSE;
    }
    const bool timed = take_time(&scanner, row, error);
    if (!timed && label_length == 0) {
        return SCAN_PROSE;
    }
    if (!name_row(reading, start, label_length, row, error) || !timed) {
        return SCAN_FAILED;
    }
    complete_axes(&scanner, row);
    *cursor = scanner.at;
    return SCAN_ROW;
}
