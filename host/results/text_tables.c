#include "results/text_tables.h"

#include "base/limits.h"
#include "base/text.h"
#include "results/source_mark.h"
#include "results/table_header.h"

#include <ctype.h>
#include <string.h>

void text_tables_start(TextTables *tables, const char *target_id)
{
    /* Where simulated rows say so themselves, the platform need not speak for later tables. */
    if (tables->says_simulated && tables->table != NULL &&
        tables->platform == tables->table->platform) {
        tables->platform = "";
    }
    tables->says_simulated = false;
    tables->table = NEW(tables->reading->arena, Table, 1);
    *tables->table = table_blank();
    tables->table->name = tables->commit != NULL ? tables->commit : tables->reading->stem;
    tables->table->platform = tables->platform;
    tables->table->target_id = target_id;
    tables->table->pattern = ADDRESSES_UNSTATED;
    tables->table->source = strcasestr(tables->platform, SIMULATOR_PLATFORM) != NULL
                                ? SOURCE_SIMULATED
                                : SOURCE_PUBLISHED;
    tables->last_row = NULL;
    tables->other_target_line = 0;
    tables->marked = tables->has_header = tables->has_gap = tables->ended_by_gap = false;
    tables->marked_rows = 0;
}

void text_tables_start_commit(TextTables *tables, const char *name)
{
    tables->commit = name;
    tables->platform = "";
    tables->table = NULL;
    tables->last_row = NULL;
}

static void forget_prose(TextTables *tables)
{
    tables->prose_line = 0;
    tables->prose_leads = false;
}

static const char *why_header_ends(const TextTables *tables, bool after_prose, bool full)
{
    if (after_prose) {
        return "other text comes between this and the header above";
    }
    return arena_printf(
        tables->reading->arena,
        full ? "the header above counts only %u rows, which are taken to be the first"
             : "a blank line comes before this, and the rows are not the %u that the "
               "header above counts",
        tables->marked_rows);
}

/* Starts another table, with the same target, if what is on `line` is not under the header. */
static void leave_header(TextTables *tables, size_t line)
{
    const Table *table = tables->table;
    const bool after_prose = tables->prose_leads || tables->prose_line == line;
    const bool full = tables->marked_rows != 0 && table->rows.count >= tables->marked_rows;
    if (!tables->has_header || (!after_prose && !full && !tables->ended_by_gap)) {
        return;
    }
    const bool stays_simulated = table->source == SOURCE_SIMULATED && !tables->says_simulated;
    if (tables->platform == table->platform) {
        tables->platform = stays_simulated ? SIMULATOR_PLATFORM : "";
    }
    note("%s: line %zu: %s, so a table of its own starts here, without that header's source, "
         "credit or pattern",
         tables->reading->file, line, why_header_ends(tables, after_prose, full));
    text_tables_start(tables, table->target_id);
}

static bool open_table(TextTables *tables, Error *error)
{
    Reading *reading = tables->reading;
    if (*tables->table->target_id == '\0' && reading->target == NULL) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "no 'Using device:' line comes before this row; supply the target with "
                    "--target, such as --target gfx900");
    }
    LIST_PUSH(reading->arena, &reading->tables, tables->table);
    return reading_set_target(reading, tables->table, error);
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

bool text_tables_add_row(TextTables *tables, Row *row, Error *error)
{
    if (tables->table == NULL) {
        text_tables_start(tables, "");
    }
    if (tables->table->rows.count > 0 && tables->other_target_line != 0) {
        return FAIL(
            error, EXIT_BAD_INPUT,
            "is this row for %s, or for the target named on line %zu? Put a 'Using device:' "
            "line above it",
            tables->table->target, tables->other_target_line);
    }
    tables->other_target_line = 0;
    if (++tables->rows > LIMIT_FILE_LINES) {
        return FAIL(error, EXIT_BAD_INPUT, "more rows than the limit of %d", LIMIT_FILE_LINES);
    }
    leave_header(tables, row->line);
    Table *table = tables->table;
    apply_header(table, row);
    if ((table->rows.count == 0 && !open_table(tables, error)) ||
        !reading_add_row(tables->reading, table, row, error)) {
        return false;
    }
    tables->last_row = table->rows.items[table->rows.count - 1];
    tables->says_simulated = false;
    forget_prose(tables);
    return true;
}

/* A simulated row is known to be dsbench's, which has printed shared rows as well as dense. */
void text_tables_note_assumption(TextTables *tables)
{
    const Row *row = tables->last_row;
    if (row != NULL && tables->table->source == SOURCE_SIMULATED && !tables->marked &&
        !row->states_stride && !tables->noted_pattern) {
        note("%s: line %zu: no header names the pattern, so it is taken as dense; if it was not, "
             "put 'Address pattern: shared' above the rows",
             tables->reading->file, row->line);
        tables->noted_pattern = true;
    }
}

/* Figures and signs are no prose, and nor are the few words in a row of a Markdown table. */
static bool is_prose(const TextTables *tables, const char *word, size_t length)
{
    const char *source = tables->table != NULL ? source_names[tables->table->source] : "";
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

void text_tables_pass_word(TextTables *tables, const char *word, size_t line, bool follows_row)
{
    const size_t length = strcspn(word, TEXT_SPACE);
    if (is_prose(tables, word, length)) {
        tables->prose_line = line;
        tables->prose_leads |= !follows_row;
    }
    tables->prose_leads |= tables->prose_line != 0 && word[length - 1] == ':';
    word += *word == '(';
    if (tables->last_row != NULL && strncasecmp(word, "gfx", strlen("gfx")) == 0 &&
        isdigit((unsigned char)word[strlen("gfx")]) &&
        strncasecmp(word, tables->table->target, strlen(tables->table->target)) != 0) {
        tables->other_target_line = line;
    }
}

/* Every row says how it is aligned. */
static size_t rows_before_next_header(const char *at)
{
    size_t rows = 0;
    for (; *at != '\0' && !text_skip_phrase(&at, SOURCE_MARK) &&
           !text_skip_phrase(&at, "using device:");
         at += strspn(at, TEXT_SPACE)) {
        rows += text_skip_any_case(&at, "aligned") || text_skip_any_case(&at, "misaligned");
        at += strcspn(at, TEXT_SPACE);
    }
    return rows;
}

/* dsbench prints no blank line between rows. If the count is right, one only spaces them out.
 * Otherwise the table was trimmed or added to, and what follows may be from anywhere. */
void text_tables_pass_gap(TextTables *tables, const char *rest)
{
    if (tables->last_row != NULL && !tables->has_gap &&
        tables->table->rows.count < tables->marked_rows) {
        tables->has_gap = true;
        tables->ended_by_gap =
            tables->table->rows.count + rows_before_next_header(rest) != tables->marked_rows;
    }
}

/* A header line after rows, or after prose, is not part of the header above. */
static Table *header_table(TextTables *tables, size_t line, bool is_mark)
{
    const Table *table = tables->table;
    if (table == NULL || (table->rows.count > 0 && is_mark)) {
        text_tables_start(tables, "");
    } else if (!is_mark) {
        leave_header(tables, line);
    }
    tables->has_header = true;
    tables->marked |= is_mark;
    forget_prose(tables);
    return tables->table;
}

static bool read_mark(TextTables *tables, const char **at, size_t line, Error *error)
{
    Table *table = header_table(tables, line, true);
    return source_mark_parse(tables->reading->arena, at, table, &tables->marked_rows, error) &&
           (!table_is_instructions(table) ||
            FAIL(error, EXIT_BAD_INPUT,
                 "a printed instruction table has no times to read back; use the run's CSV file"));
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

bool text_tables_read_header(TextTables *tables, const char **cursor, size_t line, Error *error)
{
    PatternKind pattern = ADDRESSES_UNSTATED;
    double accesses = 0;
    Mode mode = MODE_UNKNOWN;
    if (text_skip_phrase(cursor, SOURCE_MARK)) {
        return read_mark(tables, cursor, line, error);
    }
    if (table_header_read_pattern(cursor, &pattern)) {
        return set_pattern(header_table(tables, line, false), pattern, error);
    }
    if (table_header_read_unit(cursor, &accesses, &mode)) {
        Table *table = header_table(tables, line, false);
        table->accesses = accesses;
        table->mode = table->mode != MODE_UNKNOWN ? table->mode : mode;
    }
    return true;
}
