#include "results/text_read.h"

#include "base/limits.h"
#include "base/text.h"
#include "results/source_mark.h"
#include "results/table_header.h"
#include "results/text_clean.h"
#include "results/text_remark.h"
#include "results/text_row.h"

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
    size_t word_line;         /* the line of the word before the cursor */
    const char *prose;        /* where the words since the last row or header began */
    size_t other_target_line; /* where they last named a target that is not the table's */
    const char *commit;
    const char *platform;
    Table *table; /* joins the results with its first row */
    Row *last_row;
    size_t table_line;   /* the last line that belonged to the table; 0 once prose has come */
    bool marked;         /* the table has a source mark */
    bool has_header;     /* it has that, or one of dsbench's sentences */
    size_t prose_line;   /* of the last foreign word since the last row or header; 0 if none */
    bool prose_leads;    /* such words began a line, or ended in a colon */
    bool says_simulated; /* the last row does */
    bool noted_pattern;
    size_t rows;
    size_t line_notes;
} TextReader;

static void move_to(TextReader *reader, const char *position)
{
    for (; reader->cursor < position; reader->cursor++) {
        reader->line += *reader->cursor == '\n';
    }
}

static void start_table(TextReader *reader, const char *target_id)
{
    /* Where simulated rows say so themselves, the platform need not speak for later tables. */
    if (reader->says_simulated && reader->table != NULL &&
        reader->platform == reader->table->platform) {
        reader->platform = "";
    }
    reader->says_simulated = false;
    reader->table = NEW(reader->reading->arena, Table, 1);
    *reader->table = table_blank();
    reader->table->name = reader->commit != NULL ? reader->commit : reader->reading->stem;
    reader->table->platform = reader->platform;
    reader->table->target_id = target_id;
    reader->table->pattern = ADDRESSES_UNSTATED;
    reader->table->source = strcasestr(reader->platform, SIMULATOR_PLATFORM) != NULL
                                ? SOURCE_SIMULATED
                                : SOURCE_PUBLISHED;
    reader->last_row = NULL;
    reader->other_target_line = 0;
    reader->marked = reader->has_header = false;
}

/* It runs up to the device, even if mail wrapped it or a paste lost the line break. */
static const char *read_platform(TextReader *reader, const char *start)
{
    const char *end = start;
    const char *line_end = NULL;
    for (const char *at = end; *end != '\0' && !text_skip_phrase(&at, "using device"); at = ++end) {
        line_end = line_end == NULL && *end == '\n' ? end : line_end;
        if (text_skip(&at, "ds_") || end - start > LIMIT_FIELD_BYTES ||
            (line_end != NULL && end - start > LOOK_AHEAD)) {
            end = line_end != NULL ? line_end : end;
            break;
        }
    }
    while (end > start && strchr(TEXT_SPACE ROW_PREFIXES, end[-1]) != NULL) {
        end--;
    }
    reader->platform =
        end - start <= LIMIT_FIELD_BYTES ? text_squeeze(reader->reading->arena, start, end) : "";
    return end;
}

static const char *read_device(TextReader *reader, const char *start)
{
    const char *word = start + strspn(start, TEXT_SPACE);
    size_t length = strncasecmp(word, "ds", 2) == 0 ? 0 : strcspn(word, TEXT_SPACE ",;.");
    length = length <= LOOK_AHEAD ? length : 0;
    start_table(reader, arena_copy(reader->reading->arena, word, length));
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
    reader->commit = arena_copy(reader->reading->arena, hash,
                                length < COMMIT_NAME_LENGTH ? length : COMMIT_NAME_LENGTH);
    reader->platform = "";
    reader->table = NULL;
    reader->last_row = NULL;
}

static void forget_prose(TextReader *reader)
{
    reader->prose_line = 0;
    reader->prose_leads = false;
}

/* What dsbench's header says holds only for the rows right under it. */
static void end_table_at_prose(TextReader *reader)
{
    const Table *table = reader->table;
    if (!reader->has_header || (!reader->prose_leads && reader->prose_line != reader->line)) {
        return;
    }
    const bool stays_simulated = table->source == SOURCE_SIMULATED && !reader->says_simulated;
    if (reader->platform == table->platform) {
        reader->platform = stays_simulated ? SIMULATOR_PLATFORM : "";
    }
    note("%s: line %zu: other text comes between this row and the header above, so it starts a "
         "table of its own, with none of that source, credit or pattern",
         reader->reading->file, reader->line);
    start_table(reader, table->target_id);
}

static bool open_table(TextReader *reader, Error *error)
{
    Reading *reading = reader->reading;
    if (*reader->table->target_id == '\0' && reading->target == NULL) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "no 'Using device:' line comes before this row; supply the target with "
                    "--target, such as --target gfx900");
    }
    LIST_PUSH(reading->arena, &reading->tables, reader->table);
    return reading_set_target(reading, reader->table, error);
}

static void apply_header(const Table *table, Row *row)
{
    row->axes.waves = row->axes.waves != 0 ? row->axes.waves : table->waves;
    if (!row->states_stride && table->pattern != ADDRESSES_UNSTATED) {
        row->states_stride = true;
        row->axes.stride = table->pattern == ADDRESSES_SHARED ? 0 : row->axes.stride;
    }
    if (row->nanoseconds != 0) {
        const double scale = (table->accesses != 0 ? table->accesses : ACCESSES_PER_ROW) / 1e9;
        const Estimate time = row->seconds;
        row->seconds = (Estimate){time.value * scale, time.low * scale, time.high * scale};
    }
}

static bool add_row(TextReader *reader, Row *row, Error *error)
{
    if (reader->table == NULL) {
        start_table(reader, "");
    }
    if (reader->table->rows.count > 0 && reader->other_target_line != 0) {
        return FAIL(
            error, EXIT_BAD_INPUT,
            "is this row for %s, or for the target named on line %zu? Put a 'Using device:' "
            "line above it",
            reader->table->target, reader->other_target_line);
    }
    reader->other_target_line = 0;
    if (++reader->rows > LIMIT_FILE_LINES) {
        return FAIL(error, EXIT_BAD_INPUT, "more rows than the limit of %d", LIMIT_FILE_LINES);
    }
    end_table_at_prose(reader);
    Table *table = reader->table;
    apply_header(table, row);
    if ((table->rows.count == 0 && !open_table(reader, error)) ||
        !reading_add_row(reader->reading, table, row, error)) {
        return false;
    }
    reader->last_row = table->rows.items[table->rows.count - 1];
    reader->says_simulated = false;
    forget_prose(reader);
    return true;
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
    return (text_skip(&at, "ds") || text_skip(&at, "d")) && (*at == '\n' || *at == '\0');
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
        return !label_began_earlier(reader) ? add_row(reader, &row, error)
                                            : FAIL(error, EXIT_BAD_INPUT,
                                                   "the label is unclear; write it as 'ds_read_b32 "
                                                   "* 2' or 'ds_read_b32 + ds_read_b64'");
    }
    const bool among_rows =
        reader->table_line != 0 || (reader->last_row != NULL && reader->line != reader->word_line &&
                                    memmem(reader->cursor, (size_t)(after - reader->cursor),
                                           "align", strlen("align")) != NULL);
    if (scan == SCAN_UNFINISHED && labelled && among_rows) {
        return cut_short(error);
    }
    if (scan != SCAN_FAILED && labelled && looks_like_row(reader)) {
        note_unread_line(reader);
    }
    return scan != SCAN_FAILED;
}

/* A simulated row is known to be dsbench's, which has printed shared rows as well as dense. */
static void note_guessed_pattern(TextReader *reader)
{
    const Row *row = reader->last_row;
    if (row != NULL && reader->table->source == SOURCE_SIMULATED && !reader->marked &&
        !row->states_stride && !reader->noted_pattern) {
        note("%s: line %zu: no header names the pattern, so it is taken as dense; if it was not, "
             "put 'Address pattern: shared' above the rows",
             reader->reading->file, row->line);
        reader->noted_pattern = true;
    }
}

/* Mail may have wrapped the remarks, which then open the next line with their bracket. */
static bool read_remarks(TextReader *reader, const char **at)
{
    if (reader->last_row == NULL || reader->table_line == 0 ||
        (reader->line != reader->table_line && **at != '(') ||
        !text_read_remarks(reader->reading->arena, at, reader->last_row, &reader->says_simulated)) {
        return false;
    }
    if (reader->says_simulated) {
        reader->table->source = SOURCE_SIMULATED;
    }
    return true;
}

/* Figures and signs are no prose, and nor are the few words in a row of a Markdown table. */
static bool is_foreign(const TextReader *reader, const char *word, size_t length)
{
    const char *source = reader->table != NULL ? source_names[reader->table->source] : "";
    length -= word[length - 1] == ',';
    if (isdigit((unsigned char)*word) || (length == 2 && text_starts(word, "to")) ||
        (length == strlen(source) && text_starts(word, source))) {
        return false;
    }
    /* In UTF-8, symbols and punctuation start with 0xc2 or 0xe2. */
    for (const unsigned char *at = (const unsigned char *)word; length > 0; at++, length--) {
        if (isalpha(*at) || (*at > 0xc2 && *at != 0xe2)) {
            return true;
        }
    }
    return false;
}

static void read_other_word(TextReader *reader)
{
    const size_t length = strcspn(reader->cursor, TEXT_SPACE);
    const char *word = reader->cursor + (*reader->cursor == '(');
    if (reader->last_row != NULL && strncasecmp(word, "gfx", strlen("gfx")) == 0 &&
        isdigit((unsigned char)word[strlen("gfx")]) &&
        strncasecmp(word, reader->table->target, strlen(reader->table->target)) != 0) {
        reader->other_target_line = reader->line;
    }
    const bool on_row_line = reader->line == reader->table_line;
    if (is_foreign(reader, reader->cursor, length)) {
        reader->prose_line = reader->line;
        reader->prose_leads |= !on_row_line;
    }
    reader->prose_leads |= reader->prose_line != 0 && reader->cursor[length - 1] == ':';
    if (!on_row_line) {
        reader->table_line = 0;
        read_commit(reader);
    }
    move_to(reader, reader->cursor + length);
}

/* A header line after rows, or after prose, is not part of the header above. */
static Table *header_table(TextReader *reader, bool is_mark)
{
    const Table *table = reader->table;
    if (table == NULL || (table->rows.count > 0 && is_mark)) {
        start_table(reader, "");
    } else if (!is_mark) {
        end_table_at_prose(reader);
    }
    reader->has_header = true;
    reader->marked |= is_mark;
    forget_prose(reader);
    return reader->table;
}

static bool read_mark(TextReader *reader, const char **at, Error *error)
{
    Table *table = header_table(reader, true);
    return source_mark_parse(reader->reading->arena, at, table, error) &&
           (!table_is_instructions(table) ||
            FAIL(error, EXIT_BAD_INPUT,
                 "a printed instruction table has no times to read back; use the run's CSV file"));
}

static bool set_pattern(TextReader *reader, PatternKind pattern, Error *error)
{
    Table *table = header_table(reader, false);
    if (table->rows.count == 0 && table->pattern != ADDRESSES_UNSTATED &&
        pattern != ADDRESSES_UNSTATED && table->pattern != pattern) {
        return FAIL(error, EXIT_BAD_INPUT, "the header says both %s and %s; remove one",
                    pattern_kind_names[table->pattern], pattern_kind_names[pattern]);
    }
    table->pattern = pattern;
    return true;
}

/* Sets `end` if a header or a row starts at the cursor. */
static bool read_table_part(TextReader *reader, const char **end, Error *error)
{
    const char *at = reader->cursor;
    PatternKind pattern = ADDRESSES_UNSTATED;
    double accesses = 0;
    Mode mode = MODE_UNKNOWN;
    bool read = true;
    if (text_skip(&at, "ds_") || text_skip(&at, "aligned") || text_skip(&at, "misaligned")) {
        return read_row(reader, end, error);
    }
    if (text_skip_phrase(&at, "using platform:")) {
        at = read_platform(reader, at);
        reader->prose_leads = true;
    } else if (text_skip_phrase(&at, "using device:")) {
        at = read_device(reader, at);
    } else if (text_skip_phrase(&at, SOURCE_MARK)) {
        read = read_mark(reader, &at, error);
    } else if (table_header_read_pattern(&at, &pattern)) {
        read = set_pattern(reader, pattern, error);
    } else if (table_header_read_unit(&at, &accesses, &mode)) {
        Table *table = header_table(reader, false);
        table->accesses = accesses;
        table->mode = table->mode != MODE_UNKNOWN ? table->mode : mode;
    } else {
        return true;
    }
    *end = at;
    return read;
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
    } else if (reader->has_header && reader->last_row == NULL && table_header_skip_heading(&at)) {
        move_to(reader, at);
        reader->table_line = 0;
    } else {
        read_other_word(reader);
    }
    note_guessed_pattern(reader);
    reader->word_line = reader->line;
    return true;
}

bool results_read_text(Reading *reading, char *text, Error *error)
{
    text_clean(text);
    TextReader reader = {
        .reading = reading, .cursor = text, .prose = text, .line = 1, .platform = ""};
    for (;;) {
        move_to(&reader, reader.cursor + strspn(reader.cursor, TEXT_SPACE ROW_PREFIXES));
        if (*reader.cursor == '\0') {
            return true;
        }
        if (!read_word(&reader, error)) {
            return FAIL_WITHIN(error, "line %zu", reader.line);
        }
    }
}
