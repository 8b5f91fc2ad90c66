/* Finds printed tables in whatever text surrounds them. The text is a run of these items, each of
 * which may follow the signs of a diff, a list or a comment:
 *
 *   item = row | remarks                             (text_row.c)
 *        | mark | unit | pattern | heading           (table_header.c)
 *        | "Using platform:" TEXT | "Using device:" TARGET
 *        | any other WORD, which is prose
 *
 * Most of the work is to decide which table a row joins. A device or a commit starts a table. What
 * dsbench's header says of source, credit and pattern holds only for the rows right under it, so
 * prose, a row past its count or an unexplained blank line starts one too. */
#include "results/files/printed.h"

#include "base/limits.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

#define LINE_SIGNS "+-*#/\""
#define DEVICE_START "using device:"

enum { SHORTEST_COMMIT = 7, COMMIT_NAME_LENGTH = 12, MOST_LINE_NOTES = 10, LOOK_AHEAD = 80 };

/* The table that rows now join. */
typedef struct {
    Table *table; /* joins the results with its first row; NULL if none has been started */
    Row *last_row;
    Source said_source;       /* what the last row's remarks say; published if nothing */
    bool has_header;          /* it has a source mark, or one of dsbench's sentences */
    bool marked;              /* it has a source mark */
    uint32_t marked_rows;     /* how many rows the mark says it has; 0 if it does not say */
    bool has_gap;             /* a blank line has come between its rows */
    bool ended_by_gap;        /* and the rows on both sides of it do not add up to `marked_rows` */
    size_t other_target_line; /* where prose last named a target that is not the table's */
} OpenTable;

typedef struct {
    Reading *reading;
    TextCursor cursor;
    size_t line;       /* of the item being read */
    bool first_item;   /* on that line */
    size_t table_line; /* the last line that belonged to a table; 0 once a line of prose has come */
    const char *loose; /* where the text after the last row or header line begins */
    size_t prose_line; /* of the last word of prose in that text; 0 if there is none */
    bool prose_divides; /* it is more than a comment at the end of a row's line */
    const char *commit; /* names the tables from here on; may be NULL */
    const char *platform;
    OpenTable open;
    size_t rows;
    size_t line_notes; /* how many lines looked like rows, and were not */
    bool noted_pattern;
} TextReader;

static bool is_instruction(const char *word)
{
    return text_skip_any_case(&word, "ds_");
}

static bool is_alignment(const char *word)
{
    return text_skip_any_case(&word, "aligned") || text_skip_any_case(&word, "misaligned");
}

/* Tables */

/* The platforms of rows that no GPU ran. */
static const char *const modelled_platforms[] = {
    [SOURCE_SIMULATED] = SIMULATOR_PLATFORM, [SOURCE_PREDICTED] = MODEL_PLATFORM};

static Source source_of_platform(const char *platform)
{
    for (Source source = SOURCE_SIMULATED; source <= SOURCE_PREDICTED; source++) {
        if (strcasestr(platform, modelled_platforms[source]) != NULL) {
            return source;
        }
    }
    return SOURCE_PUBLISHED;
}

static void start_table(TextReader *reader, const char *target_id)
{
    /* A platform holds for later tables too, so that simulated rows stay simulated. That is not
     * needed where the rows say so themselves, and would then mislabel real ones that follow. */
    if (source_is_modelled(reader->open.said_source) &&
        reader->platform == reader->open.table->platform) {
        reader->platform = "";
    }
    Table *table = NEW_COPY(reader->reading->arena, Table, table_blank());
    table->name = reader->commit != NULL ? reader->commit : reader->reading->stem;
    table->platform = reader->platform;
    table->target_id = target_id;
    table->pattern = ADDRESSES_UNSTATED;
    table->source = source_of_platform(reader->platform);
    reader->open = (OpenTable){.table = table};
}

/* Why the item is not under the open table's header; NULL if it is. */
static const char *why_header_ends(const TextReader *reader)
{
    const OpenTable *open = &reader->open;
    if (reader->prose_divides || reader->prose_line == reader->line) {
        return "other text comes between this and the header above";
    }
    Arena *arena = reader->reading->arena;
    if (open->marked_rows != 0 && open->table->rows.count >= open->marked_rows) {
        return arena_printf(arena,
                            "the header above counts only %u rows, which are taken to be the first",
                            open->marked_rows);
    }
    if (open->ended_by_gap) {
        return arena_printf(arena,
                            "a blank line comes before this, and the rows are not the %u that "
                            "the header above counts",
                            open->marked_rows);
    }
    return NULL;
}

/* The table for a row or a header line: the open one, or another with the same target. */
static Table *table_for_item(TextReader *reader)
{
    const Table *table = reader->open.table;
    const char *why = reader->open.has_header ? why_header_ends(reader) : NULL;
    if (table == NULL) {
        start_table(reader, "");
    } else if (why != NULL) {
        /* The platform ends with the header, unless nothing else would say that no GPU ran them. */
        if (reader->platform == table->platform) {
            const bool unmarked =
                source_is_modelled(table->source) && !source_is_modelled(reader->open.said_source);
            reader->platform = unmarked ? modelled_platforms[table->source] : "";
        }
        note("%s: line %zu: %s, so a table of its own starts here, without that header's source, "
             "credit or pattern",
             reader->reading->file, reader->line, why);
        start_table(reader, table->target_id);
    }
    reader->prose_line = 0;
    reader->prose_divides = false;
    return reader->open.table;
}

/* dsbench prints no blank line between rows. If the count is right, one only spaces them out.
 * Otherwise the table was trimmed or added to, and what follows may be from anywhere. */
static void pass_blank_line(OpenTable *open, TextCursor rest)
{
    if (open->last_row == NULL || open->has_gap || open->table->rows.count >= open->marked_rows) {
        return;
    }
    size_t rows = open->table->rows.count;
    while (*rest.at != '\0' && !cursor_take(&rest, SOURCE_MARK) &&
           !cursor_take(&rest, DEVICE_START)) {
        rows += is_alignment(rest.at);
        cursor_take_word(&rest);
    }
    open->has_gap = true;
    open->ended_by_gap = rows != open->marked_rows;
}

/* Headers */

/* The platform runs up to "Using device", even if mail wrapped it or a paste lost the line break.
 * If a row or much other text comes first, it ends with its line. */
static void read_platform(TextReader *reader, const char *start)
{
    const char *end = start;
    const char *line_end = NULL;
    for (const char *at = end; *end != '\0' && !text_skip_phrase(&at, "using device"); at = ++end) {
        line_end = line_end == NULL && *end == '\n' ? end : line_end;
        if (is_instruction(end) ||
            end - start > (line_end != NULL ? LOOK_AHEAD : LIMIT_FIELD_BYTES)) {
            end = line_end != NULL ? line_end : end;
            break;
        }
    }
    while (end > start && strchr(TEXT_SPACE LINE_SIGNS, end[-1]) != NULL) {
        end--;
    }
    reader->platform =
        end - start <= LIMIT_FIELD_BYTES ? text_squeeze(reader->reading->arena, start, end) : "";
    reader->prose_divides = true;
    cursor_move(&reader->cursor, end);
}

static void read_device(TextReader *reader)
{
    const char *word = reader->cursor.at;
    size_t length = strcspn(word, TEXT_SPACE ",;.");
    if (length > LOOK_AHEAD || strncasecmp(word, "ds", 2) == 0) {
        length = 0; /* the device was left out, and this is a row or a mark */
    }
    start_table(reader, arena_copy(reader->reading->arena, word, length));
    cursor_move(&reader->cursor, word + length);
}

static bool read_mark(TextReader *reader, Error *error)
{
    OpenTable *open = &reader->open;
    if (open->table == NULL || open->last_row != NULL) {
        start_table(reader, "");
    }
    open->has_header = true;
    open->marked = true;
    reader->prose_line = 0;
    reader->prose_divides = false;
    return table_header_take_mark(reader->reading->arena, &reader->cursor, open->table,
                                  &open->marked_rows, error);
}

static bool set_pattern(Table *table, PatternKind pattern, Error *error)
{
    if (table->rows.count == 0 && table->pattern != ADDRESSES_UNSTATED &&
        pattern != ADDRESSES_UNSTATED && table->pattern != pattern) {
        return FAIL(error, EXIT_BAD_INPUT, "the header says both %s and %s; remove one",
                    pattern_kind_names[table->pattern], pattern_kind_names[pattern]);
    }
    table->pattern = pattern;
    return true;
}

/* Leaves the cursor where it is if no line of a header is there. */
static bool read_header(TextReader *reader, Error *error)
{
    TextCursor *cursor = &reader->cursor;
    const char *platform = cursor->at;
    PatternKind pattern = ADDRESSES_UNSTATED;
    double accesses = 0;
    Mode mode = MODE_UNKNOWN;
    if (text_skip_phrase(&platform, "using platform:")) {
        read_platform(reader, platform);
    } else if (cursor_take(cursor, DEVICE_START)) {
        read_device(reader);
    } else if (cursor_take(cursor, SOURCE_MARK)) {
        return read_mark(reader, error);
    } else if (table_header_take_pattern(cursor, &pattern)) {
        Table *table = table_for_item(reader);
        reader->open.has_header = true;
        return set_pattern(table, pattern, error);
    } else if (table_header_take_unit(cursor, &accesses, &mode)) {
        Table *table = table_for_item(reader);
        reader->open.has_header = true;
        table->accesses = accesses;
        table->mode = table->mode != MODE_UNKNOWN ? table->mode : mode;
    }
    return true;
}

/* Rows */

/* Fills in what the row leaves to its header, and turns the nanoseconds of a latency into seconds.
 */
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

static bool add_table(Reading *reading, Table *table, Error *error)
{
    if (*table->target_id == '\0' && reading->target == NULL) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "no 'Using device:' line comes before this row; supply the target with "
                    "--target, such as --target gfx900");
    }
    LIST_PUSH(reading->arena, &reading->tables, table);
    return reading_set_target(reading, table, error);
}

static bool add_row(TextReader *reader, Row *row, Error *error)
{
    OpenTable *open = &reader->open;
    if (open->other_target_line != 0) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "is this row for %s, or for the target named on line %zu? Put a 'Using "
                    "device:' line above it",
                    open->table->target, open->other_target_line);
    }
    if (++reader->rows > LIMIT_FILE_LINES) {
        return FAIL(error, EXIT_BAD_INPUT, "more rows than the limit of %d", LIMIT_FILE_LINES);
    }
    Table *table = table_for_item(reader);
    apply_header(table, row);
    if ((table->rows.count == 0 && !add_table(reader->reading, table, error)) ||
        !reading_add_row(reader->reading, table, row, error)) {
        return false;
    }
    open->last_row = table->rows.items[table->rows.count - 1];
    open->said_source = SOURCE_PUBLISHED;
    return true;
}

/* The last character before `at`, spaces apart, that is part of no row or header; NULL if none. */
static const char *loose_before(const TextReader *reader, const char *at)
{
    while (at > reader->loose && at[-1] == ' ') {
        at--;
    }
    return at > reader->loose ? at - 1 : NULL;
}

/* In "2 x ds_read_b64" or "ds_read_b32 and ds_read_b64", the last words are not the whole label. */
static bool label_began_earlier(const TextReader *reader)
{
    const TextWord *label = reader->cursor.word;
    for (const TextWord *word = label - 1; label - word <= 2 && word->line == label->line; word--) {
        if (word->text >= reader->loose && is_instruction(word->text)) {
            return true;
        }
    }
    const char *times = loose_before(reader, reader->cursor.at);
    const char *count =
        times != NULL && strchr("x*", *times) != NULL ? loose_before(reader, times) : NULL;
    return count != NULL && isdigit((unsigned char)*count);
}

/* Whether the rest of the line may be a row in a layout unknown here. */
static bool looks_like_row(const TextReader *reader)
{
    char rest[LOOK_AHEAD + 1] = "";
    memcpy(rest, reader->cursor.at, strnlen(reader->cursor.at, LOOK_AHEAD));
    rest[strcspn(rest, "\n")] = '\0';
    for (const char *at = rest; *at != '\0'; at++) {
        if (isdigit((unsigned char)at[0]) && (at[1] == '.' || at[1] == ',') &&
            isdigit((unsigned char)at[2])) {
            return true;
        }
    }
    return reader->first_item && (reader->table_line != 0 || strcasestr(rest, "align") != NULL);
}

static bool cut_short(Error *error)
{
    return FAIL(error, EXIT_BAD_INPUT, "the row is cut short: it has no time");
}

/* Leaves the cursor where it is if the words are no row. */
static bool read_row(TextReader *reader, Error *error)
{
    Row row = row_blank();
    row.line = reader->line;
    const char *start = reader->cursor.at;
    TextCursor after = reader->cursor;
    const RowMatch match = text_take_row(reader->reading, &after, &row, error);
    if (match == ROW_FOUND) {
        if (label_began_earlier(reader)) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "the label is unclear; write it as 'ds_read_b32 * 2' or 'ds_read_b32 + "
                        "ds_read_b64'");
        }
        reader->cursor = after;
        return add_row(reader, &row, error);
    }
    if (match == ROW_REFUSED || !is_instruction(start)) {
        return match != ROW_REFUSED;
    }
    const bool got_to_case =
        memmem(start, (size_t)(after.at - start), "align", strlen("align")) != NULL;
    if (match == ROW_UNFINISHED &&
        (reader->table_line != 0 ||
         (reader->open.last_row != NULL && reader->first_item && got_to_case))) {
        return cut_short(error);
    }
    if (looks_like_row(reader) && ++reader->line_notes <= MOST_LINE_NOTES) {
        note("%s: line %zu was not read as a row; a row looks like 'ds_read_b64 aligned by 4: 4.4 "
             "sec'%s",
             reader->reading->file, reader->line,
             reader->line_notes == MOST_LINE_NOTES ? " (no more such notes follow)" : "");
    }
    return true;
}

/* Mail may have wrapped the remarks, which then open the next line with their bracket. */
static bool read_remarks(TextReader *reader)
{
    OpenTable *open = &reader->open;
    const bool follows_row = reader->table_line != 0 || reader->prose_line == 0;
    if (open->last_row == NULL || !follows_row ||
        (reader->line != reader->table_line && *reader->cursor.at != '(') ||
        !text_take_remarks(reader->reading->arena, &reader->cursor, open->last_row,
                           &open->said_source)) {
        return false;
    }
    if (source_is_modelled(open->said_source)) {
        open->table->source = open->said_source;
    }
    return true;
}

/* A simulated or predicted row was printed by dsbench, so it had a header that named its pattern.
 * That may have been shared. */
static void note_assumed_pattern(TextReader *reader)
{
    const Row *row = reader->open.last_row;
    if (row != NULL && source_is_modelled(reader->open.table->source) && !reader->open.marked &&
        !row->states_stride && !reader->noted_pattern) {
        note("%s: line %zu: no header names the pattern, so it is taken as dense; if it was not, "
             "put 'Address pattern: shared' above the rows",
             reader->reading->file, row->line);
        reader->noted_pattern = true;
    }
}

/* Prose */

/* Figures and signs are no prose. Nor are the words that a row of a Markdown table has after its
 * time: the "to" of its interval, and its source. */
static bool is_prose(const Table *table, const char *word, size_t length)
{
    const char *source = table != NULL ? source_names[table->source] : "";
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

static bool names_other_target(const OpenTable *open, const char *word)
{
    word += *word == '(';
    const char *number = word;
    return open->last_row != NULL && text_skip_any_case(&number, "gfx") &&
           isdigit((unsigned char)*number) && !text_skip_any_case(&word, open->table->target);
}

/* Rows after a new commit never join a table of the one before. */
static void read_commit(TextReader *reader, const char *hash)
{
    if (!text_skip_phrase(&hash, "commit ") && !text_skip_phrase(&hash, "from ")) {
        return;
    }
    const size_t length = strspn(hash, TEXT_DIGITS "abcdef");
    if (length >= SHORTEST_COMMIT && !isalnum((unsigned char)hash[length])) {
        reader->commit = arena_copy(reader->reading->arena, hash, MIN(length, COMMIT_NAME_LENGTH));
        reader->platform = "";
        reader->open = (OpenTable){0};
    }
}

static void read_other_word(TextReader *reader)
{
    const char *word = reader->cursor.at;
    const char *end = cursor_take_word(&reader->cursor);
    const bool on_row_line = reader->line == reader->table_line;
    if (is_prose(reader->open.table, word, (size_t)(end - word))) {
        reader->prose_line = reader->line;
        reader->prose_divides |= !on_row_line;
    }
    /* Even on a row's line, "and after the patch:" introduces other rows. */
    reader->prose_divides |= reader->prose_line != 0 && end[-1] == ':';
    if (names_other_target(&reader->open, word)) {
        reader->open.other_target_line = reader->line;
    }
    reader->table_line = on_row_line ? reader->line : 0;
    if (reader->first_item) {
        read_commit(reader, word);
    }
}

/* A line that ends in "d" or "ds": a row that was cut short within its first word. */
static bool is_stump(const char *word)
{
    return (text_skip_any_case(&word, "ds") || text_skip_any_case(&word, "d")) &&
           (*word == '\n' || *word == '\0');
}

static bool read_item(TextReader *reader, Error *error)
{
    TextCursor *cursor = &reader->cursor;
    const char *start = cursor->at;
    if (reader->table_line != 0 && is_stump(start)) {
        return cut_short(error);
    }
    const bool may_be_row = is_instruction(start) || is_alignment(start);
    if (may_be_row ? !read_row(reader, error) : !read_header(reader, error)) {
        return false;
    }
    if (cursor->at != start) {
        reader->table_line = cursor_last_line(cursor);
        reader->loose = cursor->at;
    } else if (read_remarks(reader)) {
        reader->table_line = cursor_last_line(cursor);
    } else if (reader->open.has_header && reader->open.last_row == NULL &&
               table_header_take_heading(cursor)) {
        reader->table_line = 0;
    } else {
        read_other_word(reader);
    }
    note_assumed_pattern(reader);
    return true;
}

static bool read_items(TextReader *reader, Error *error)
{
    TextCursor *cursor = &reader->cursor;
    for (;;) {
        const size_t last_line = cursor_last_line(cursor);
        cursor_move(cursor, cursor->at + strspn(cursor->at, TEXT_SPACE LINE_SIGNS));
        if (*cursor->at == '\0') {
            return true;
        }
        reader->line = cursor->word->line;
        reader->first_item = reader->line != last_line;
        if (reader->line > last_line + 1) {
            pass_blank_line(&reader->open, *cursor);
        }
        if (!read_item(reader, error)) {
            return FAIL_WITHIN(error, "line %zu", reader->line);
        }
    }
}

bool results_read_text(Reading *reading, char *text, Error *error)
{
    SCRATCH_ARENA(words);
    TextReader reader = {.reading = reading, .loose = text, .platform = ""};
    return text_split(&words, text, &reader.cursor, error) && read_items(&reader, error);
}
