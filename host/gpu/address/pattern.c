/* A file of addresses, as people save or paste one:
 *
 *     file   = header? (word | separator | comment)*
 *     header = the lines above the first digit
 *     word   = number | label | wrapper "(" | setting "=" value
 *
 * `lane` is a label, `np.int64` and `array` are wrappers, and `dtype` is a setting. Brackets and
 * line ends divide the numbers into rows. If every row has two, and one column numbers the lanes,
 * the other holds the addresses; otherwise they all are addresses, in the order of the lanes. */
#include "gpu/address/pattern.h"

#include "base/input.h"
#include "base/limits.h"
#include "base/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

/* What ends a row of numbers, and all that may stand between two numbers. */
#define ROW_ENDS "\n[]{}()"
#define SEPARATORS ROW_ENDS " \t,;:=|`\""

enum { MOST_NUMBERS = 2 * MAX_WAVE_SIZE, LONGEST_WORD = 64, LONGEST_NAME = 200 };

/* The file's numbers, before it is known whether some are lanes. */
typedef struct {
    uint32_t values[MOST_NUMBERS];
    size_t count;
    size_t in_row;
    size_t widest_row;
    bool odd_row;    /* some row does not hold just two */
    bool in_call;    /* just after `np.int64(` */
    bool in_mapping; /* since a ':' */
} NumberList;

Pattern *pattern_make(Arena *arena, const char *name, const uint32_t *addresses, uint32_t count,
                      LaneSet active)
{
    Pattern *pattern = NEW_COPY(arena, Pattern, {.name = name, .active = active});
    char text[MAX_WAVE_SIZE * sizeof " 4294967295"] = " ";
    for (size_t lane = 0, length = 0; lane < count; lane++) {
        const bool is_on = (active >> lane & 1) != 0;
        char *end = text + length;
        length += (size_t)(is_on ? snprintf(end, sizeof text - length, " %u", addresses[lane])
                                 : snprintf(end, sizeof text - length, " " LANE_IS_OFF));
        LIST_PUSH(arena, &pattern->addresses, addresses[is_on ? lane : lanes_first(active)]);
    }
    pattern->text = arena_string(arena, text + 1);
    return pattern;
}

const char *pattern_name_as_word(Arena *arena, const char *name)
{
    static const char letters[] = TEXT_LETTERS TEXT_DIGITS "._-";
    const char *rest = name + strspn(name, letters);
    const size_t digits = *rest == ':' && rest > name ? strspn(rest + 1, TEXT_DIGITS) : 0;
    if (digits > 0 && rest[1 + digits] != '.') {
        rest += 1 + strspn(rest + 1, letters);
    }
    return *rest == '\0' ? name : text_slug(arena, name);
}

static bool make_listed(Arena *arena, const char *stem, const uint32_t *addresses, size_t count,
                        LaneSet active, Pattern *pattern, Error *error)
{
    if (count != 32 && count != 64) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "it has %zu addresses; a wave needs one per lane, 32 or 64", count);
    }
    if (active == 0) {
        return FAIL(error, EXIT_BAD_INPUT, "no lane is on");
    }
    *pattern = *pattern_make(arena, "", addresses, (uint32_t)count, active);
    const unsigned hash = (unsigned)(text_hash(pattern->text, strlen(pattern->text)) >> 40);
    pattern->name =
        text_join(arena, text_slug(arena, stem), "-", arena_printf(arena, "h%06x", hash));
    return true;
}

bool pattern_parse_inline(Arena *arena, const char *text, Pattern *pattern, Error *error)
{
    uint32_t addresses[MAX_WAVE_SIZE] = {0};
    LaneSet active = 0;
    size_t count = 0;
    const char *at = strchr(text, '[') + 1;
    for (; *(at += strspn(at, TEXT_SPACE ",")) != ']'; count++) {
        const char *word = at;
        uint32_t address = 0;
        const bool is_on = !text_skip_any_case(&at, LANE_IS_OFF);
        if ((is_on && !text_skip_number(&at, &address)) || address > LIMIT_ADDRESS ||
            strspn(at, TEXT_SPACE ",]") == 0) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "lane %zu: '%.20s' is not an LDS address in bytes, a '" LANE_IS_OFF
                        "' for a lane that is off, or the closing ']'",
                        count, arena_copy(arena, word, strcspn(word, TEXT_SPACE ",")));
        }
        if (is_on && count < MAX_WAVE_SIZE) {
            addresses[count] = address;
            active |= UINT64_C(1) << count;
        }
    }
    if (!make_listed(arena, "listed", addresses, count, active, pattern, error)) {
        return false;
    }
    at += 1 + strspn(at + 1, TEXT_SPACE);
    const char *close = *at == '"' ? strchr(at + 1, '"') : NULL;
    if (close != NULL && close > at + 1 && close - at <= LONGEST_NAME) {
        pattern->name =
            pattern_name_as_word(arena, arena_copy(arena, at + 1, (size_t)(close - at - 1)));
        at = close + 1 + strspn(close + 1, TEXT_SPACE);
    }
    return *at == '\0' || *at == '#' ||
           FAIL(error, EXIT_BAD_INPUT,
                "only a name in double quotes, of up to %d bytes, may follow the ']'",
                LONGEST_NAME);
}

static bool is_one_of(const char *word, const char *const *patterns)
{
    for (; *patterns != NULL; patterns++) {
        if (fnmatch(*patterns, word, FNM_CASEFOLD) == 0) {
            return true;
        }
    }
    return false;
}

/* A spreadsheet's "1,008" would otherwise be two addresses. */
static bool has_thousands(const char *at)
{
    const size_t digits = strspn(at + 1, TEXT_DIGITS);
    const char *comma = at + 1 + digits;
    return *at == '"' && digits > 0 && digits <= 3 && *comma == ',' &&
           strspn(comma + 1, TEXT_DIGITS) == 3 && comma[4] == '"';
}

static void end_row(NumberList *list)
{
    list->odd_row |= list->in_row != 0 && list->in_row != 2;
    list->widest_row = MAX(list->widest_row, list->in_row);
    list->in_row = 0;
}

/* Takes a number, or skips a word that Python, NumPy or PyTorch print around numbers. */
static bool take_word(const char **cursor, NumberList *list, Error *error)
{
    static const char *const wrappers[] = {"*array", "*tensor", "*int", "*int[0-9]*", NULL};
    static const char *const settings[] = {"dtype", "device", NULL};
    static const char *const labels[] = {"lane", "addr", "address", "->", NULL};
    char word[LONGEST_WORD + 1] = "";
    /* A comment or a no-break space, whose first byte is 0xc2, also ends a word. */
    size_t length = strcspn(*cursor, SEPARATORS "#/\xc2");
    length = length > 0 ? length : strcspn(*cursor, SEPARATORS);
    memcpy(word, *cursor, MIN(length, LONGEST_WORD));
    const char *end = *cursor + length;
    uint32_t address = 0;
    if (*end == '(' && is_one_of(word, wrappers)) {
        /* The brackets of np.int64(144) end no row. */
        end += isdigit((unsigned char)end[1]) ? 1 : 0;
    } else if (*end == '=' && is_one_of(word, settings)) {
        end += strcspn(end, ",)\n");
    } else if (length <= LONGEST_WORD && isdigit((unsigned char)*word) &&
               text_to_whole(word, LIMIT_ADDRESS, &address)) {
        if (list->count == MOST_NUMBERS) {
            return FAIL(error, EXIT_BAD_INPUT, "more addresses than the %d lanes of a wave",
                        MAX_WAVE_SIZE);
        }
        list->values[list->count++] = address;
        list->in_row++;
        end += *end == ')' && list->in_call ? 1 : 0;
    } else if (!is_one_of(word, labels)) {
        return FAIL(error, EXIT_BAD_INPUT, "'%s' is not an LDS address in bytes", word);
    }
    list->in_call = end > *cursor + length && end[-1] == '(';
    *cursor = end;
    return true;
}

/* Lines with no digit above the first number are a title or a header. */
static const char *skip_header(const char *text)
{
    const char *digit = text + strcspn(text, TEXT_DIGITS);
    const char *line_end = memrchr(text, '\n', (size_t)(digit - text));
    return line_end != NULL && *digit != '\0' ? line_end + 1 : text;
}

static bool scan_numbers(const char *text, NumberList *list, Error *error)
{
    for (const char *at = skip_header(text); *at != '\0';) {
        if (*at == '#' || text_starts(at, "//")) {
            at = strchrnul(at, '\n');
        } else if (has_thousands(at)) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "line %zu: write %.*s without its thousands separator",
                        input_line_at(text, at), (int)strcspn(at + 1, "\"") + 2, at);
        } else if (strchr(SEPARATORS, *at) != NULL) {
            /* In {0: 0, 1: 144}, a comma ends a row. */
            list->in_mapping = *at == ':' || (list->in_mapping && strchr(ROW_ENDS, *at) == NULL);
            if (strchr(ROW_ENDS, *at) != NULL || (*at == ',' && list->in_mapping)) {
                end_row(list);
            }
            at++;
        } else if (!text_skip_any_case(&at, "\u00a0") && !take_word(&at, list, error)) {
            return FAIL_WITHIN(error, "line %zu", input_line_at(text, at));
        }
    }
    end_row(list);
    return true;
}

/* How many of `count` consecutive lanes are named by as many values, `stride` apart. `first`
 * becomes the number of the first lane. */
static size_t lanes_named(const uint32_t *values, size_t count, size_t stride, uint32_t *first)
{
    *first = UINT32_MAX;
    for (size_t index = 0; index < count; index++) {
        *first = MIN(*first, values[index * stride]);
    }
    LaneSet named = 0;
    for (size_t index = 0; index < count; index++) {
        const uint32_t lane = values[index * stride] - *first;
        named |= lane < count ? UINT64_C(1) << lane : 0;
    }
    return lanes_count(named);
}

/* Refuses lane numbers that would pass for addresses: a table whose address column is empty, or
 * whose lanes run across the page. A bare list of 0 to 31 is taken as addresses. */
static bool check_not_only_lanes(const char *text, const NumberList *list, Error *error)
{
    const size_t count = list->widest_row < 32 ? list->count : 32;
    const bool is_table = strcasestr(text, "lane") != NULL ||
                          (list->widest_row == 1 && strpbrk(text, ",;:|\t") != NULL);
    uint32_t first = 0;
    return !is_table || count < 32 || count > MAX_WAVE_SIZE ||
           lanes_named(list->values, count, 1, &first) < count ||
           FAIL(error, EXIT_BAD_INPUT,
                "%u to %zu look like lane numbers with no address beside them; give a row for each "
                "lane, with the lane and then its address",
                first, first + count - 1);
}

/* Rows of two are a lane and its address if either column is a run of numbers, in any order. */
static bool drop_lane_column(NumberList *list, Error *error)
{
    const size_t rows = list->count / 2;
    size_t most = 0;
    for (size_t column = 0; column < 2 && !list->odd_row; column++) {
        uint32_t first = 0;
        const size_t named = lanes_named(list->values + column, rows, 2, &first);
        if (named == rows) {
            const NumberList pairs = *list;
            for (size_t index = 0; index < pairs.count; index += 2) {
                list->values[pairs.values[index + column] - first] =
                    pairs.values[index + 1 - column];
            }
            list->count = rows;
            return true;
        }
        most = MAX(most, named);
    }
    return most * 4 <= rows * 3 ||
           FAIL(error, EXIT_BAD_INPUT,
                "its %zu rows look like lanes and addresses, but some lane is missing or repeated",
                rows);
}

bool pattern_parse(Arena *arena, const char *stem, const char *text, Pattern *pattern, Error *error)
{
    NumberList list = {0};
    if (!scan_numbers(text, &list, error) || !check_not_only_lanes(text, &list, error) ||
        !drop_lane_column(&list, error)) {
        return false;
    }
    return make_listed(arena, stem, list.values, list.count,
                       lanes_below((uint32_t)MIN(list.count, MAX_WAVE_SIZE)), pattern, error);
}
