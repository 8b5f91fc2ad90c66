#include "results/text_row.h"

#include "base/limits.h"
#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_TIME = 40, LONGEST_WORD = 32 };

typedef struct {
    const char *at;
    bool by_offset; /* "misaligned by N" */
    bool has_number;
    uint32_t number;
    AxisSet given;
} Scanner;

static const char *next_word(const char *at)
{
    return at + strspn(at, TEXT_SPACE);
}

static bool take(Scanner *scanner, const char *word)
{
    const char *at = next_word(scanner->at);
    if (!text_skip(&at, word) || (isalpha((unsigned char)*word) && isalpha((unsigned char)*at))) {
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
    const char *start = next_word(scanner->at);
    const size_t length = strcspn(start, TEXT_SPACE "sS");
    char printed[LONGEST_TIME + 1] = "";
    memcpy(printed, start, length < LONGEST_TIME ? length : LONGEST_TIME);
    scanner->at = start + length;
    if (!take(scanner, "sec") && !take(scanner, "s") && !take(scanner, "secs") &&
        !take(scanner, "seconds")) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "the row is cut short: it needs a time and 'sec' at its end");
    }
    char *comma = strchr(printed, ',');
    if (comma != NULL && strlen(comma + 1) == 3) {
        return FAIL(error, EXIT_BAD_INPUT, "'%s' is ambiguous; write it with a decimal point",
                    printed);
    }
    if (comma != NULL) {
        *comma = '.';
    }
    double seconds = 0;
    if (length > LONGEST_TIME || !text_to_real(printed, &seconds) || seconds <= 0) {
        return FAIL(error, EXIT_BAD_INPUT, "the time '%s' is not a finite number above zero",
                    printed);
    }
    row->seconds = estimate_from_print(seconds, printed);
    return true;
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
    row->sequence = reading_sequence(reading, label, error);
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
    axes->stride = (scanner->given & ADDRESS_AXES) != 0 ? axes->stride : dense;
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
    static const char *const words[] = {"aligned", "misaligned", "by"};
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

bool text_read_remark(Arena *arena, const char *word, Row *row, Table *table)
{
    static const char *const flags[] = {FLAG_DRIFT,     FLAG_CLOCK_SAG,   FLAG_ABOVE_PEAK,
                                        FLAG_ONE_SIDED, FLAG_IMPLAUSIBLE, FLAG_EVENT_TIMED};
    word += *word == '(';
    if (text_starts(word, source_names[SOURCE_SIMULATED])) {
        table->source = SOURCE_SIMULATED;
        return true;
    }
    for (Status status = STATUS_NOISY; status <= STATUS_PARTIAL; status++) {
        if (text_starts(word, status_names[status]) && row->status != STATUS_WRONG_DATA) {
            row->status = status;
            return true;
        }
    }
    if (text_skip(&word, PLUS_MINUS)) {
        /* A noisy row is less certain than its printed digits suggest. */
        const double spread = strtod(word, NULL) / 100;
        Estimate *seconds = &row->seconds;
        seconds->low =
            fmax(fmin(seconds->low, seconds->value * (1 - spread)), seconds->value / 1000);
        seconds->high =
            fmin(fmax(seconds->high, seconds->value * (1 + spread)), seconds->value * 1000);
        return true;
    }
    for (size_t index = 0; index < COUNT_OF(flags); index++) {
        if (text_starts(word, flags[index]) && strstr(row->flags, flags[index]) == NULL) {
            row->flags = text_join(arena, row->flags, " ", flags[index]);
            return true;
        }
    }
    return false;
}
