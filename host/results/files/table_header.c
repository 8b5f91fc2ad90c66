/* Writes and reads the header of a printed table, so that each wording has one home.
 *
 *   mark    = SOURCE_MARK SOURCE {"[" NAME ":" TEXT "]"}
 *   unit    = UNIT_START AMOUNT UNIT_MIDDLE ("CU" | "WGP" | "CU or WGP") [AT_MODEL_CLOCK]
 *   pattern = PATTERN_START ("dense" | "shared") [gloss] | PATTERNS_BY_ROW */
#include "results/files/printed.h"

#include "base/limits.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

#define UNIT_START "Each time is for "
#define UNIT_MIDDLE " billion wave accesses on one "
#define AT_MODEL_CLOCK " at 2 GHz, so it is also the cycles of one access"
#define PATTERN_START "Address pattern:"
#define PATTERNS_BY_ROW                                                                            \
    "Address patterns: shared has all lanes on one address, and dense has them side by side."

const char *const markdown_headings[] = {"Sequence",      "Case",   "Time",       "95% interval",
                                         "Against dense", "GB/s",   "Cycles",     "B/clock",
                                         "Of peak",       "Source", "Bank model", NULL};

static const char *const pattern_glosses[] = {
    [ADDRESSES_DENSE] = ", with the lanes side by side as in an array.",
    [ADDRESSES_SHARED] = ", with all lanes on one address."};

const char *table_unit(Arena *arena, const Table *table)
{
    return table->accesses == 0 ? ""
                                : arena_printf(arena, "%g" UNIT_MIDDLE "%s", table->accesses / 1e9,
                                               mode_unit_name(table->mode));
}

static const char *count_text(Arena *arena, size_t count)
{
    return count != 0 ? arena_printf(arena, "%zu", count) : "";
}

/* Empty for a published table with no credit, which is thus printed as it came. */
static const char *source_mark(Arena *arena, const Table *table)
{
    if (table->source == SOURCE_PUBLISHED && *table->credit == '\0') {
        return "";
    }
    const char *const fields[][2] = {
        {"table", table->name},
        {"rows", count_text(arena, table->rows.count)},
        {"device", table->device},
        {"wave size", count_text(arena, table->wave_size)},
        {"mode", mode_names[table->mode]},
        {"waves", count_text(arena, table->waves)},
        {"pattern", table->patterns_by_row ? "" : pattern_kind_names[table->pattern]},
        {"suite", table->suite},
        {"overrides", table->overrides},
        {"credit", table->credit}};
    const char *mark = arena_printf(arena, SOURCE_MARK " %s", source_names[table->source]);
    for (size_t index = 0; index < COUNT_OF(fields); index++) {
        char *value = arena_string(arena, fields[index][1]);
        for (char *bracket = value; (bracket = strpbrk(bracket, "[]")) != NULL;) {
            *bracket = *bracket == '[' ? '(' : ')';
        }
        if (*value != '\0') {
            mark = arena_printf(arena, "%s [%s: %s]", mark, fields[index][0], value);
        }
    }
    return mark;
}

/* Adds no line if `text` is empty. */
static void add_line(Arena *arena, Strings *lines, const char *start, const char *text)
{
    if (*text != '\0') {
        LIST_PUSH(arena, lines, text_one_line(arena, text_join(arena, start, "", text)));
    }
}

Strings table_header_lines(Arena *arena, const Table *table)
{
    Strings lines = {0};
    add_line(arena, &lines, "Using platform: ", table->platform);
    add_line(arena, &lines, "Using device: ", table->target_id);
    add_line(arena, &lines, "", source_mark(arena, table));
    if (table_is_instructions(table)) {
        return lines;
    }
    bool has_seconds = false;
    bool has_shared = false;
    LIST_EACH (row, &table->rows) {
        has_seconds |= !row_leads_with_cycles(*row);
        has_shared |= row_is_shared(*row);
    }
    /* Rows in cycles read back as ACCESSES_PER_ROW unless the header says otherwise. */
    if (table->accesses != 0 && (has_seconds || table->accesses != ACCESSES_PER_ROW)) {
        add_line(arena, &lines, UNIT_START,
                 arena_printf(arena, "%s%s.", table_unit(arena, table),
                              table->source == SOURCE_PREDICTED ? AT_MODEL_CLOCK : ""));
    }
    if (table->patterns_by_row) {
        add_line(arena, &lines, "", has_shared ? PATTERNS_BY_ROW : "");
    } else if (table->pattern < COUNT_OF(pattern_glosses)) {
        add_line(arena, &lines, PATTERN_START " ",
                 text_join(arena, pattern_kind_names[table->pattern], "",
                           pattern_glosses[table->pattern]));
    }
    return lines;
}

/* The value in the last bracket that starts with `name`; empty if there is none. */
static const char *mark_field(const Strings *brackets, const char *name)
{
    const char *value = "";
    LIST_EACH (bracket, brackets) {
        const char *rest = *bracket;
        value = text_skip_phrase(&rest, name) ? rest : value;
    }
    return value;
}

bool table_header_take_mark(Arena *arena, TextCursor *cursor, Table *table, uint32_t *rows,
                            Error *error)
{
    const int source = cursor_take_one_of(cursor, source_names);
    if (source < 0) {
        return FAIL(error, EXIT_BAD_INPUT, "the source must be one of %s",
                    text_list(arena, source_names));
    }
    Strings brackets = {0};
    while (*cursor->at == '[') {
        const char *close = memchr(cursor->at, ']', strnlen(cursor->at, LIMIT_FIELD_BYTES));
        if (close == NULL) {
            return FAIL(error, EXIT_BAD_INPUT, "the source line is cut short: a '[' has no ']'");
        }
        LIST_PUSH(arena, &brackets, text_squeeze(arena, cursor->at + 1, close));
        cursor_move(cursor, close + 1);
    }
    const char *pattern_name = mark_field(&brackets, "pattern:");
    const int pattern = text_choice(pattern_name, pattern_kind_names);
    if (*pattern_name != '\0' && (pattern < 0 || pattern > ADDRESSES_UNSTATED)) {
        return FAIL(error, EXIT_BAD_INPUT, "the pattern '%s' is not shared, dense or unstated",
                    pattern_name);
    }
    const char *name = mark_field(&brackets, "table:");
    const int mode = text_choice(mark_field(&brackets, "mode:"), mode_names);
    table->source = (Source)source;
    table->name = *name != '\0' ? name : table->name;
    table->pattern = pattern >= 0 ? (PatternKind)pattern : table->pattern;
    table->mode = mode > 0 ? (Mode)mode : MODE_UNKNOWN;
    table->device = mark_field(&brackets, "device:");
    table->suite = mark_field(&brackets, "suite:");
    table->overrides = mark_field(&brackets, "overrides:");
    table->credit = mark_field(&brackets, "credit:");
    text_to_number(mark_field(&brackets, "wave size:"), &table->wave_size);
    text_to_number(mark_field(&brackets, "waves:"), &table->waves);
    *rows = 0;
    text_to_number(mark_field(&brackets, "rows:"), rows);
    return !table_is_instructions(table) ||
           FAIL(error, EXIT_BAD_INPUT,
                "a printed instruction table has no times to read back; use the run's CSV file");
}

bool table_header_take_unit(TextCursor *cursor, double *accesses, Mode *mode)
{
    TextCursor ahead = *cursor;
    if (!cursor_take(&ahead, UNIT_START)) {
        return false;
    }
    char *end = NULL;
    *accesses = strtod(ahead.at, &end) * 1e9;
    const char *unit = end;
    if (!isnormal(*accesses) || *accesses < 0 || !text_skip_phrase(&unit, UNIT_MIDDLE)) {
        return false;
    }
    cursor_move(&ahead, unit);
    for (*mode = MODE_UNKNOWN; *mode <= MODE_WGP; ++*mode) {
        if (cursor_take(&ahead, mode_unit_name(*mode))) {
            cursor_take(&ahead, &AT_MODEL_CLOCK[1]);
            *cursor = ahead;
            return true;
        }
    }
    return false;
}

bool table_header_take_pattern(TextCursor *cursor, PatternKind *pattern)
{
    TextCursor ahead = *cursor;
    if (cursor_take(&ahead, PATTERN_START)) {
        for (*pattern = 0; *pattern < COUNT_OF(pattern_glosses); ++*pattern) {
            if (cursor_take(&ahead, pattern_kind_names[*pattern])) {
                cursor_take(&ahead, pattern_glosses[*pattern]);
                *cursor = ahead;
                return true;
            }
        }
    }
    *pattern = ADDRESSES_UNSTATED;
    return cursor_take(cursor, PATTERNS_BY_ROW);
}

bool table_header_take_heading(TextCursor *cursor)
{
    return cursor_take_one_of(cursor, markdown_headings) >= 0 ||
           cursor_take(cursor, "<details <summary All") || cursor_take(cursor, "rows</summary");
}
