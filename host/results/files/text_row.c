/* The grammar of a row. A line break may stand wherever a space may.
 *
 *   row     = label case [":"] time          (a Markdown table has a bar for the colon)
 *   label   = instruction {offset | "*" NUMBER | ("+" | ";") instruction}
 *   case    = ("aligned" ["by" NUMBER] | "misaligned" "by" NUMBER) {"," axis}
 *   axis    = "dense" | "shared" | "latency" | ("offset" | "stride") NUMBER
 *           | NUMBER ("waves" | "lanes") | "pattern" (NAME | "{" expression "}")
 *   time    = AMOUNT ("s" | "sec" | "secs" | "seconds") | AMOUNT "cycles" [","] AMOUNT "ns"
 *           | "wrong-data" | "no-time" | "unpriced"
 *   remarks = remark | "(" (remark | figure) {WORD} ")"
 *   remark  = "simulated" | "predicted" | "noisy" | "partial" | PLUS_MINUS AMOUNT ["%"] | "nominal"
 *           | FLAG
 *
 * isa/sequence.c parses the label, and axis_table gives the words of the axes. Text that fails
 * before its case is complete is prose; after that it is a row, and a fault in it is an error. */
#include "results/files/printed.h"

#include "base/limits.h"
#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { LONGEST_WORD = 40, LONGEST_BRACKET = 400, WORDS_BEFORE_SECOND_TIME = 3 };

static const char *const second_units[] = {"sec", "s", "secs", "seconds", NULL};

/* What a case says that the row's axes cannot hold until the label is known. */
typedef struct {
    bool by_offset;  /* "misaligned by N" */
    bool has_number; /* false for a bare "aligned" */
    uint32_t number;
    AxisSet given;
    bool dense;
    bool garbled; /* braces that hold no expression */
} CaseWords;

/* The one of a NULL-ended array that the text starts with, or NULL. */
static const char *prefix_of(const char *text, const char *const *prefixes)
{
    while (*prefixes != NULL && !text_starts(text, *prefixes)) {
        prefixes++;
    }
    return *prefixes;
}

/* Like cursor_take, but not if the keyword is only the start of a longer word. */
static bool take_keyword(TextCursor *cursor, const char *keyword)
{
    const char *end = cursor->at;
    return text_skip_any_case(&end, keyword) && !isalpha((unsigned char)*end) &&
           cursor_take(cursor, keyword);
}

static bool take_unit(TextCursor *cursor, const char *const *units)
{
    while (*units != NULL && !take_keyword(cursor, *units)) {
        units++;
    }
    return *units != NULL;
}

/* `last` is the last character of the label so far. */
static bool continues_label(char last, const char *word)
{
    if (text_skip_any_case(&word, "ds_")) {
        return last == '+' || last == ';';
    }
    return prefix_of(word, (const char *[]){"*", "+", ";", "offset", NULL}) != NULL ||
           (last == '*' && isdigit((unsigned char)*word));
}

/* Returns its length. */
static size_t take_label(TextCursor *cursor)
{
    const char *start = cursor->at;
    const char *end = start;
    char last = '+'; /* so that an instruction may come first */
    while (end - start <= LIMIT_FIELD_BYTES && continues_label(last, cursor->at)) {
        end = cursor_take_word(cursor);
        last = end[-1];
    }
    return (size_t)(end - start);
}

static bool take_pattern_name(Arena *arena, TextCursor *cursor, CaseWords *words, Axes *axes)
{
    const char *name = cursor->at;
    if (*name != '{') {
        size_t length = strcspn(name, TEXT_SPACE ",:");
        /* As in "gemm.hip:31", but not in "tile:4.4 sec". */
        const size_t digits = name[length] == ':' ? strspn(name + length + 1, TEXT_DIGITS) : 0;
        if (digits > 0 && name[length + 1 + digits] != '.') {
            length += 1 + strcspn(name + length + 1, TEXT_SPACE ",:");
        }
        cursor_move(cursor, name + length);
        axes->pattern = arena_copy(arena, name, length);
        return length > 0 && length <= LIMIT_FIELD_BYTES;
    }
    const char *close = memchr(name, '}', strnlen(name, LIMIT_FIELD_BYTES + 2));
    cursor_move(cursor, close != NULL ? close + 1 : strchrnul(name, '\n'));
    axes->pattern = close != NULL ? text_squeeze(arena, name + 1, close) : "";
    words->garbled = *axes->pattern != '\0' && !pattern_is_expression(axes->pattern);
    return *axes->pattern != '\0' && !words->garbled;
}

/* A counted axis comes after its number, and no other does. */
static bool take_axis_word(TextCursor *cursor, const AxisInfo *info, bool after_number)
{
    if (info->wording != WORDING_COUNTED) {
        return !after_number && take_keyword(cursor, info->word);
    }
    return after_number && (take_keyword(cursor, info->plural) || take_keyword(cursor, info->word));
}

static bool take_axis(Arena *arena, TextCursor *cursor, CaseWords *words, Axes *axes)
{
    for (PatternKind kind = ADDRESSES_DENSE; kind <= ADDRESSES_SHARED; kind++) {
        if (take_keyword(cursor, pattern_kind_names[kind])) {
            words->given |= AXIS_BIT(AXIS_STRIDE);
            words->dense = kind == ADDRESSES_DENSE;
            return true;
        }
    }
    uint32_t value = 1;
    const bool after_number = cursor_take_number(cursor, &value);
    for (const Axis *axis = worded_axes; *axis != AXIS_COUNT; axis++) {
        const Wording wording = axis_table[*axis].wording;
        if (!take_axis_word(cursor, &axis_table[*axis], after_number)) {
            continue;
        }
        words->given |= AXIS_BIT(*axis);
        if (wording == WORDING_NAMED) {
            return take_pattern_name(arena, cursor, words, axes);
        }
        const bool complete = wording != WORDING_NUMBERED || cursor_take_number(cursor, &value);
        axes_set(axes, *axis, value);
        return complete;
    }
    return false;
}

/* Takes the colon too. Without one, the case is complete only if a time plainly comes next. */
static bool take_case(Arena *arena, TextCursor *cursor, CaseWords *words, Axes *axes)
{
    words->by_offset = take_keyword(cursor, "misaligned");
    if (!words->by_offset && !take_keyword(cursor, "aligned")) {
        return false;
    }
    words->has_number = take_keyword(cursor, "by");
    if (words->has_number ? !cursor_take_number(cursor, &words->number) : words->by_offset) {
        return false;
    }
    while (cursor_take(cursor, ",")) {
        if (!take_axis(arena, cursor, words, axes)) {
            return false;
        }
    }
    const char *time = cursor->at;
    return cursor_take(cursor, ":") ||
           (time == cursor->word->text && isdigit((unsigned char)*time)) ||
           text_starts(time, status_names[STATUS_WRONG_DATA]) ||
           text_starts(time, status_names[STATUS_UNPRICED]) || text_starts(time, NO_TIME);
}

/* Whether the line soon gives another time, as in "4.4 sec -> 2.2" or "4.4 sec (was 2.2 sec)". */
static bool has_second_time(TextCursor cursor)
{
    static const char *const not_times[] = {"ds_", PLUS_MINUS, "+/-", "+-", NULL};
    static const char *const arrows[] = {"-", "=", "/", "\u2192", "\u21d2", "vs", NULL};
    bool after_arrow = false;
    for (int words = 0; words < WORDS_BEFORE_SECOND_TIME && !cursor_starts_line(&cursor); words++) {
        if (strcspn(cursor.at, TEXT_SPACE) > LONGEST_WORD ||
            prefix_of(cursor.at, not_times) != NULL) {
            return false;
        }
        after_arrow |= prefix_of(cursor.at, arrows) != NULL;
        const char *first = cursor.at + strcspn(cursor.at, TEXT_DIGITS TEXT_LETTERS TEXT_SPACE);
        if (isdigit((unsigned char)*first)) {
            cursor_move(&cursor, first + strspn(first, TEXT_DIGITS ".,"));
            return cursor_starts_line(&cursor) ? after_arrow : take_unit(&cursor, second_units);
        }
        cursor_take_word(&cursor);
    }
    return false;
}

static bool check_one_time(const TextCursor *cursor, Error *error)
{
    return !has_second_time(*cursor) ||
           FAIL(error, EXIT_BAD_INPUT,
                "the row has two times; make a table of each, and give both to 'dsbench compare'");
}

/* A number, with a decimal point or comma, and then one of the units. */
static bool take_amount(TextCursor *cursor, const char *const *units, Estimate *amount,
                        Error *error)
{
    const size_t length = strcspn(cursor->at, TEXT_SPACE "sS");
    char printed[LONGEST_WORD + 1] = "";
    memcpy(printed, cursor->at, MIN(length, LONGEST_WORD));
    cursor_move(cursor, cursor->at + length);
    if (!take_unit(cursor, units)) {
        return check_one_time(cursor, error) &&
               FAIL(error, EXIT_BAD_INPUT,
                    "the row is cut short: it needs a time and '%s' at its end", units[0]);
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
    if (length > LONGEST_WORD || !text_to_real(printed, &value) || value <= 0) {
        return FAIL(error, EXIT_BAD_INPUT, "the time '%s' is not a finite number above zero",
                    printed);
    }
    *amount = estimate_from_print(value, printed);
    return true;
}

static bool take_time(TextCursor *cursor, Row *row, Error *error)
{
    if (take_keyword(cursor, status_names[STATUS_WRONG_DATA])) {
        row->status = STATUS_WRONG_DATA;
        return true;
    }
    if (take_keyword(cursor, status_names[STATUS_UNPRICED])) {
        row->status = STATUS_UNPRICED;
        return true;
    }
    if (take_keyword(cursor, NO_TIME)) {
        row->status = STATUS_PARTIAL;
        return true;
    }
    TextCursor ahead = *cursor;
    Estimate cycles;
    if (row->axes.metric != METRIC_LATENCY ||
        !take_amount(&ahead, (const char *[]){"cycles", NULL}, &cycles, &(Error){0})) {
        return take_amount(cursor, second_units, &row->seconds, error) &&
               check_one_time(cursor, error);
    }
    *cursor = ahead;
    cursor_take(cursor, ",");
    const bool timed = take_amount(cursor, (const char *[]){"ns", NULL}, &row->seconds, error);
    row->cycles = cycles.value;
    row->nanoseconds = row->seconds.value;
    return timed && check_one_time(cursor, error);
}

/* Parses the label, which gives the row its sequence, direction and width. */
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
    memcpy(label, start, length);
    label[length] = '\0';
    blank_controls(label);
    row->sequence = reading_sequence(reading, label, false, error);
    if (row->sequence == NULL) {
        return FAIL_WITHIN(error, "in the label");
    }
    row->label = row->sequence->label;
    row->axes.direction = row->sequence->direction;
    row->axes.bits = row->sequence->bytes * 8;
    return true;
}

static void complete_axes(const CaseWords *words, Row *row)
{
    Axes *axes = &row->axes;
    const uint32_t dense = row_dense_stride(row);
    row->states_stride = (words->given & ADDRESS_AXES) != 0;
    axes->stride = row->states_stride && !words->dense ? axes->stride : dense;
    if (axes->metric == METRIC_LATENCY && axes->waves == 0) {
        axes->waves = 1;
    }
    if (words->by_offset) {
        axes->offset = words->number;
        axes->align = alignment_of(words->number + row_start(row), dense);
        return;
    }
    axes->align = words->has_number ? words->number : natural_alignment(dense);
    if ((words->given & AXIS_BIT(AXIS_OFFSET)) == 0) {
        axes->offset = row_plain_offset(row);
    }
}

/* Whether the line holds nothing more, or only the start of a word that a case could go on with. */
static bool ends_early(TextCursor cursor)
{
    static const char *const keywords[] = {"aligned", "misaligned", "by", "shared", "dense"};
    if (cursor_starts_line(&cursor)) {
        return true;
    }
    const char *stump = cursor.at;
    const size_t length = (size_t)(cursor_take_word(&cursor) - stump);
    bool begins_keyword = false;
    ARRAY_EACH (keyword, keywords) {
        begins_keyword |= strncasecmp(stump, *keyword, length) == 0;
    }
    for (const Axis *axis = worded_axes; *axis != AXIS_COUNT; axis++) {
        const AxisInfo *info = &axis_table[*axis];
        const char *longest = info->plural != NULL ? info->plural : info->word;
        begins_keyword |= strncasecmp(stump, longest, length) == 0;
    }
    return begins_keyword && cursor_starts_line(&cursor);
}

RowMatch text_take_row(Reading *reading, TextCursor *cursor, Row *row, Error *error)
{
    const char *label = cursor->at;
    const size_t label_length = take_label(cursor);
    CaseWords words = {0};
    const bool has_case = take_case(reading->arena, cursor, &words, &row->axes);
    if (words.garbled) {
        error_set(error, EXIT_BAD_INPUT, "the pattern in braces is garbled; was its line broken?");
        return ROW_REFUSED;
    }
    if (!has_case && label_length <= LIMIT_FIELD_BYTES) {
        return ends_early(*cursor) ? ROW_UNFINISHED : ROW_IS_PROSE;
    }
    const bool timed = take_time(cursor, row, error);
    if (!timed && label_length == 0) {
        return ROW_IS_PROSE;
    }
    /* A fault in the label is the one to report. */
    if (!name_row(reading, label, label_length, row, error) || !timed) {
        return ROW_REFUSED;
    }
    complete_axes(&words, row);
    return ROW_FOUND;
}

/* False if the word is no remark. */
static bool apply_remark(Arena *arena, const char *word, Row *row, Source *source)
{
    const char *flag = prefix_of(word, flag_names);
    if (flag != NULL) {
        row->flags = text_join(arena, row->flags, " ", row_has_flag(row, flag) ? "" : flag);
    } else if (text_starts(word, source_names[SOURCE_SIMULATED])) {
        *source = SOURCE_SIMULATED;
    } else if (text_starts(word, source_names[SOURCE_PREDICTED]) &&
               !text_starts(word, BANK_PREDICTION)) {
        *source = SOURCE_PREDICTED;
    } else if (text_starts(word, status_names[STATUS_NOISY]) && !row_is_wrong(row)) {
        row->status = STATUS_NOISY;
    } else if (text_starts(word, status_names[STATUS_PARTIAL]) && !row_is_wrong(row)) {
        row->status = STATUS_PARTIAL;
    } else if (text_starts(word, CLOCK_NOMINAL)) {
        row->clock_source = row->cycles != 0 ? CLOCK_NOMINAL : "";
    } else if (text_skip_any_case(&word, PLUS_MINUS)) {
        char *end = NULL;
        const double amount = strtod(word, &end);
        const bool in_percent = *end == '%' || !row_has_time(row);
        estimate_widen(&row->seconds, amount / (in_percent ? 100 : row->seconds.value));
    } else {
        return false;
    }
    return true;
}

/* "2.00x dense", "8.0 cycles" or a prediction: dsbench's own, but nothing that a row keeps. */
static bool starts_figure(const char *word)
{
    const char *unit = word + strspn(word, TEXT_DIGITS ".");
    return text_skip_phrase(&unit, "x dense") || text_skip_phrase(&unit, " cycles") ||
           text_starts(word, "dense") || text_starts(word, BANK_PREDICTION);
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

bool text_take_remarks(Arena *arena, TextCursor *cursor, Row *row, Source *source)
{
    if (cursor_take(cursor, TOO_FEW_SAMPLES)) {
        return true;
    }
    if (*cursor->at != '(') {
        const bool known = apply_remark(arena, cursor->at, row, source);
        if (known) {
            cursor_take_word(cursor);
        }
        return known;
    }
    const char *first = cursor->at + 1;
    if (!apply_remark(arena, first, row, source) && !starts_figure(first)) {
        return false;
    }
    const char *end = bracket_end(first);
    TextCursor inside = *cursor;
    /* The words of a prediction are not about the time. */
    for (cursor_move(&inside, first); inside.at < end && !text_starts(inside.at, BANK_PREDICTION);
         cursor_take_word(&inside)) {
        apply_remark(arena, inside.at, row, source);
    }
    cursor_move(cursor, end);
    return true;
}
