#include "results/source_mark.h"

#include "base/limits.h"
#include "base/text.h"

#include <string.h>

typedef enum {
    TABLE,
    ROWS,
    DEVICE,
    WAVE_SIZE,
    MODE,
    WAVES,
    PATTERN,
    SUITE,
    OVERRIDES,
    CREDIT,
    FIELD_COUNT
} Field;
static const char *const field_names[FIELD_COUNT] = {
    "table:", "rows:",    "device:", "wave size:", "mode:",
    "waves:", "pattern:", "suite:",  "overrides:", "credit:"};

static const char *count_text(Arena *arena, uint32_t count)
{
    return count != 0 ? arena_printf(arena, "%u", count) : "";
}

const char *source_mark_format(Arena *arena, const Table *table)
{
    if (table->source == SOURCE_PUBLISHED && *table->credit == '\0') {
        return "";
    }
    const char *const values[FIELD_COUNT] = {
        [TABLE] = table->name,
        [ROWS] = count_text(arena, (uint32_t)table->rows.count),
        [DEVICE] = table->device,
        [WAVE_SIZE] = count_text(arena, table->wave_size),
        [MODE] = mode_names[table->mode],
        [WAVES] = count_text(arena, table->waves),
        [PATTERN] = table->patterns_by_row ? "" : pattern_kind_names[table->pattern],
        [SUITE] = table->suite,
        [OVERRIDES] = table->overrides,
        [CREDIT] = table->credit};
    const char *mark = arena_printf(arena, SOURCE_MARK " %s", source_names[table->source]);
    for (Field field = 0; field < FIELD_COUNT; field++) {
        char *value = arena_string(arena, values[field]);
        for (char *bracket = value; (bracket = strpbrk(bracket, "[]")) != NULL;) {
            *bracket = *bracket == '[' ? '(' : ')';
        }
        if (*value != '\0') {
            mark = arena_printf(arena, "%s [%s %s]", mark, field_names[field], value);
        }
    }
    return mark;
}

static void fill_table(const char *const values[FIELD_COUNT], Table *table)
{
    const int mode = text_choice(values[MODE], mode_names);
    table->name = *values[TABLE] != '\0' ? values[TABLE] : table->name;
    table->device = values[DEVICE];
    table->mode = mode > 0 ? (Mode)mode : MODE_UNKNOWN;
    table->suite = values[SUITE];
    table->overrides = values[OVERRIDES];
    table->credit = values[CREDIT];
    text_to_number(values[WAVE_SIZE], &table->wave_size);
    text_to_number(values[WAVES], &table->waves);
}

bool source_mark_parse(Arena *arena, const char **cursor, Table *table, uint32_t *rows,
                       Error *error)
{
    *cursor += strspn(*cursor, TEXT_SPACE);
    for (table->source = 0; !text_skip_any_case(cursor, source_names[table->source]);
         table->source++) {
        if (source_names[table->source + 1] == NULL) {
            return FAIL(error, EXIT_BAD_INPUT, "the source must be one of %s",
                        text_list(arena, source_names));
        }
    }
    const char *values[FIELD_COUNT] = {"", "", "", "", "", "", "", "", "", ""};
    for (const char *open; *(open = *cursor + strspn(*cursor, TEXT_SPACE)) == '[';) {
        const char *close = memchr(open, ']', strnlen(open, LIMIT_FIELD_BYTES));
        if (close == NULL) {
            return FAIL(error, EXIT_BAD_INPUT, "the source line is cut short: a '[' has no ']'");
        }
        const char *contents = text_squeeze(arena, open + 1, close);
        for (Field field = 0; field < FIELD_COUNT; field++) {
            const char *value = contents;
            values[field] = text_skip_any_case(&value, field_names[field])
                                ? value + strspn(value, " ")
                                : values[field];
        }
        *cursor = close + 1;
    }
    const int pattern = text_choice(values[PATTERN], pattern_kind_names);
    if (*values[PATTERN] != '\0' && (pattern < 0 || pattern > ADDRESSES_UNSTATED)) {
        return FAIL(error, EXIT_BAD_INPUT, "the pattern '%s' is not shared, dense or unstated",
                    values[PATTERN]);
    }
    table->pattern = pattern >= 0 ? (PatternKind)pattern : table->pattern;
    *rows = 0;
    text_to_number(values[ROWS], rows);
    fill_table(values, table);
    return true;
}
