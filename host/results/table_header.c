#include "results/table_header.h"

#include "base/text.h"
#include "results/source_mark.h"

#include <math.h>
#include <string.h>

#define UNIT_START "Each time is for "
#define UNIT_MIDDLE " billion wave accesses on one "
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

static void add_line(Arena *arena, Strings *lines, const char *start, const char *text)
{
    if (*text != '\0') {
        LIST_PUSH(arena, lines, text_one_line(arena, text_join(arena, start, "", text)));
    }
}

Strings table_origin_lines(Arena *arena, const Table *table)
{
    Strings lines = {0};
    add_line(arena, &lines, "Using platform: ", table->platform);
    add_line(arena, &lines, "Using device: ", table->target_id);
    add_line(arena, &lines, "", source_mark_format(arena, table));
    return lines;
}

Strings table_header_lines(Arena *arena, const Table *table)
{
    Strings lines = table_origin_lines(arena, table);
    bool has_seconds = false;
    bool has_shared = false;
    LIST_EACH (row, &table->rows) {
        has_seconds |= !row_leads_with_cycles(*row);
        has_shared |= row_is_shared(*row);
    }
    /* Rows in cycles read back as ACCESSES_PER_ROW unless the header says otherwise. */
    if (table->accesses != 0 && (has_seconds || table->accesses != ACCESSES_PER_ROW)) {
        add_line(arena, &lines, UNIT_START, arena_printf(arena, "%s.", table_unit(arena, table)));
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

bool table_header_read_unit(const char **cursor, double *accesses, Mode *mode)
{
    const char *at = *cursor;
    if (!text_skip_phrase(&at, UNIT_START)) {
        return false;
    }
    char *end = NULL;
    const double count = strtod(at, &end) * 1e9;
    at = end;
    if (!isnormal(count) || count < 0 || !text_skip_phrase(&at, UNIT_MIDDLE)) {
        return false;
    }
    for (*mode = MODE_UNKNOWN; !text_skip_phrase(&at, mode_unit_name(*mode)); ++*mode) {
        if (*mode == MODE_WGP) {
            return false;
        }
    }
    *accesses = count;
    *cursor = at;
    return true;
}

bool table_header_read_pattern(const char **cursor, PatternKind *pattern)
{
    *pattern = ADDRESSES_UNSTATED;
    if (text_skip_phrase(cursor, PATTERNS_BY_ROW)) {
        return true;
    }
    const char *at = *cursor;
    if (!text_skip_phrase(&at, PATTERN_START)) {
        return false;
    }
    at += strspn(at, TEXT_SPACE);
    for (PatternKind kind = 0; kind < COUNT_OF(pattern_glosses); kind++) {
        if (text_skip_any_case(&at, pattern_kind_names[kind])) {
            text_skip_phrase(&at, pattern_glosses[kind]);
            *pattern = kind;
            *cursor = at;
            return true;
        }
    }
    return false;
}

bool table_header_skip_heading(const char **cursor)
{
    for (const char *const *heading = markdown_headings; *heading != NULL; heading++) {
        if (text_skip_phrase(cursor, *heading)) {
            return true;
        }
    }
    return text_skip_phrase(cursor, "<details <summary All") ||
           text_skip_phrase(cursor, "rows</summary");
}
