#include "results/text_read.h"

#include "base/limits.h"
#include "base/text.h"
#include "results/table_header.h"
#include "results/text_clean.h"
#include "results/text_remark.h"
#include "results/text_row.h"
#include "results/text_tables.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

/* A diff, a list or a comment puts its sign right in front of a line. */
#define ROW_PREFIXES "+-*#/\""

enum { SHORTEST_COMMIT = 7, COMMIT_NAME_LENGTH = 12, MOST_LINE_NOTES = 10, LOOK_AHEAD = 80 };

typedef struct {
    Reading *reading;
    const char *cursor;
    size_t line;
    size_t word_line;  /* the line of the word before the cursor */
    const char *prose; /* where the words since the last row or header began */
    size_t table_line; /* the last line that belonged to a table; 0 once prose has come */
    size_t line_notes;
    TextTables tables;
} TextReader;

static void move_to(TextReader *reader, const char *position)
{
    for (; reader->cursor < position; reader->cursor++) {
        reader->line += *reader->cursor == '\n';
    }
}

/* It runs up to the device, even if mail wrapped it or a paste lost the line break. */
static const char *read_platform(TextReader *reader, const char *start)
{
    const char *end = start;
    const char *line_end = NULL;
    for (const char *at = end; *end != '\0' && !text_skip_phrase(&at, "using device"); at = ++end) {
        line_end = line_end == NULL && *end == '\n' ? end : line_end;
        if (text_skip_any_case(&at, "ds_") || end - start > LIMIT_FIELD_BYTES ||
            (line_end != NULL && end - start > LOOK_AHEAD)) {
            end = line_end != NULL ? line_end : end;
            break;
        }
    }
    while (end > start && strchr(TEXT_SPACE ROW_PREFIXES, end[-1]) != NULL) {
        end--;
    }
    reader->tables.platform =
        end - start <= LIMIT_FIELD_BYTES ? text_squeeze(reader->reading->arena, start, end) : "";
    return end;
}

static const char *read_device(TextReader *reader, const char *start)
{
    const char *word = start + strspn(start, TEXT_SPACE);
    size_t length = strncasecmp(word, "ds", 2) == 0 ? 0 : strcspn(word, TEXT_SPACE ",;.");
    length = length <= LOOK_AHEAD ? length : 0;
    text_tables_start(&reader->tables, arena_copy(reader->reading->arena, word, length));
    return word + length;
}

/* Rows after a new commit never join a table of the one before. */
static void read_commit(TextReader *reader)
{
    const char *hash = reader->cursor;
    if (!text_skip_phrase(&hash, "commit ") && !text_skip_phrase(&hash, "from ")) {
        return;
    }
    const size_t length = strspn(hash, TEXT_DIGITS "abcdef");
    if (length < SHORTEST_COMMIT || isalnum((unsigned char)hash[length]) ||
        reader->line == reader->word_line) {
        return;
    }
    text_tables_start_commit(&reader->tables,
                             arena_copy(reader->reading->arena, hash,
                                        length < COMMIT_NAME_LENGTH ? length : COMMIT_NAME_LENGTH));
}

/* Whether the rest of the line may be a row in a layout unknown here. */
static bool looks_like_row(const TextReader *reader)
{
    char rest[LOOK_AHEAD + 1];
    snprintf(rest, sizeof rest, "%.*s", (int)strnlen(reader->cursor, LOOK_AHEAD), reader->cursor);
    rest[strcspn(rest, "\n")] = '\0';
    for (const char *at = rest; *at != '\0'; at++) {
        if (isdigit((unsigned char)at[0]) && (at[1] == '.' || at[1] == ',') &&
            isdigit((unsigned char)at[2])) {
            return true;
        }
    }
    return reader->line != reader->word_line &&
           (reader->table_line != 0 || strcasestr(rest, "align") != NULL);
}

static void note_unread_line(TextReader *reader)
{
    if (++reader->line_notes <= MOST_LINE_NOTES) {
        note("%s: line %zu was not read as a row; a row looks like 'ds_read_b64 aligned by 4: 4.4 "
             "sec'%s",
             reader->reading->file, reader->line,
             reader->line_notes == MOST_LINE_NOTES ? " (no more such notes follow)" : "");
    }
}

/* In "2 x ds_read_b64" or "ds_read_b32 and ds_read_b64", the last words are not the whole label. */
static bool label_began_earlier(const TextReader *reader)
{
    const char *at = reader->cursor;
    while (at > reader->prose && at[-1] == ' ') {
        at--;
    }
    const char *count = at > reader->prose && strchr("x*", at[-1]) != NULL ? at - 1 : reader->prose;
    count -= count > reader->prose && count[-1] == ' ';
    for (int words = 0; words < 2 && at > reader->prose && at[-1] != '\n'; words++) {
        while (at > reader->prose && strchr(TEXT_SPACE, at[-1]) == NULL) {
            at--;
        }
        if (strncasecmp(at, "ds_", strlen("ds_")) == 0) {
            return true;
        }
        at -= at > reader->prose && at[-1] == ' ';
    }
    return count > reader->prose && isdigit((unsigned char)count[-1]);
}

static bool cut_short(Error *error)
{
    return FAIL(error, EXIT_BAD_INPUT, "the row is cut short: it has no time");
}

/* A row that was cut before even its "ds_". */
static bool is_stump(const char *at)
{
    return (text_skip_any_case(&at, "ds") || text_skip_any_case(&at, "d")) &&
           (*at == '\n' || *at == '\0');
}

/* Sets `end` if a row was there. */
static bool read_row(TextReader *reader, const char **end, Error *error)
{
    Row row = row_blank();
    row.line = reader->line;
    const char *after = reader->cursor;
    const bool labelled = tolower((unsigned char)*after) == 'd';
    const Scan scan = text_scan_row(reader->reading, &after, &row, error);
    if (scan == SCAN_ROW) {
        *end = after;
        return !label_began_earlier(reader) ? text_tables_add_row(&reader->tables, &row, error)
                                            : FAIL(error, EXIT_BAD_INPUT,
                                                   "the label is unclear; write it as 'ds_read_b32 "
                                                   "* 2' or 'ds_read_b32 + ds_read_b64'");
    }
    const bool among_rows = reader->table_line != 0 ||
                            (reader->tables.last_row != NULL && reader->line != reader->word_line &&
                             memmem(reader->cursor, (size_t)(after - reader->cursor), "align",
                                    strlen("align")) != NULL);
    if (scan == SCAN_UNFINISHED && labelled && among_rows) {
        return cut_short(error);
    }
    if (scan != SCAN_FAILED && labelled && looks_like_row(reader)) {
        note_unread_line(reader);
    }
    return scan != SCAN_FAILED;
}

/* Mail may have wrapped the remarks, which then open the next line with their bracket. */
static bool read_remarks(TextReader *reader, const char **at)
{
    const bool follows_row = reader->table_line != 0 || reader->tables.prose_line == 0;
    if (reader->tables.last_row == NULL || !follows_row ||
        (reader->line != reader->table_line && **at != '(') ||
        !text_read_remarks(reader->reading->arena, at, reader->tables.last_row,
                           &reader->tables.says_simulated)) {
        return false;
    }
    if (reader->tables.says_simulated) {
        reader->tables.table->source = SOURCE_SIMULATED;
    }
    return true;
}

static void read_other_word(TextReader *reader)
{
    const bool on_row_line = reader->line == reader->table_line;
    text_tables_pass_word(&reader->tables, reader->cursor, reader->line, on_row_line);
    if (!on_row_line) {
        reader->table_line = 0;
        read_commit(reader);
    }
    move_to(reader, reader->cursor + strcspn(reader->cursor, TEXT_SPACE));
}

/* Sets `end` if a header or a row starts at the cursor. */
static bool read_table_part(TextReader *reader, const char **end, Error *error)
{
    const char *at = reader->cursor;
    if (text_skip_any_case(&at, "ds_") || text_skip_any_case(&at, "aligned") ||
        text_skip_any_case(&at, "misaligned")) {
        return read_row(reader, end, error);
    }
    if (text_skip_phrase(&at, "using platform:")) {
        at = read_platform(reader, at);
        reader->tables.prose_leads = true;
    } else if (text_skip_phrase(&at, "using device:")) {
        at = read_device(reader, at);
    } else if (!text_tables_read_header(&reader->tables, &at, reader->line, error)) {
        return false;
    }
    *end = at != reader->cursor ? at : NULL;
    return true;
}

static bool read_word(TextReader *reader, Error *error)
{
    const char *at = reader->cursor;
    const char *end = NULL;
    if (!read_table_part(reader, &end, error)) {
        return false;
    }
    if (reader->table_line != 0 && is_stump(reader->cursor)) {
        return cut_short(error);
    }
    if (end != NULL) {
        move_to(reader, end);
        reader->table_line = reader->line;
        reader->prose = end;
    } else if (read_remarks(reader, &at)) {
        move_to(reader, at);
        reader->table_line = reader->line;
    } else if (reader->tables.has_header && reader->tables.last_row == NULL &&
               table_header_skip_heading(&at)) {
        move_to(reader, at);
        reader->table_line = 0;
    } else {
        read_other_word(reader);
    }
    text_tables_note_assumption(&reader->tables);
    reader->word_line = reader->line;
    return true;
}

bool results_read_text(Reading *reading, char *text, Error *error)
{
    text_clean(text);
    TextReader reader = {.reading = reading,
                         .cursor = text,
                         .prose = text,
                         .line = 1,
                         .tables = {reading, .platform = ""}};
    for (;;) {
        const size_t line = reader.line;
        move_to(&reader, reader.cursor + strspn(reader.cursor, TEXT_SPACE ROW_PREFIXES));
        if (reader.line > line + 1) {
            text_tables_pass_gap(&reader.tables, reader.cursor);
        }
        if (*reader.cursor == '\0') {
            return true;
        }
        if (!read_word(&reader, error)) {
            return FAIL_WITHIN(error, "line %zu", reader.line);
        }
    }
}
