/* A line of the file is a CsvRecord, and columns.h says where each field lives in it, so reading
 * and writing are both loops over that list. base/sheet has undone a spreadsheet's changes to the
 * layout by the time that a line gets here. What is left is numbers in other locales, rows that
 * someone edited, and finding each row's table from its provenance. */
#include "results/files/files.h"

#include "base/records.h"
#include "base/text.h"
#include "results/files/columns.h"

#include <math.h>
#include <string.h>
#include <time.h>

enum { LONGEST_NUMBER = 63 };

typedef struct {
    ColumnKind kind;
    size_t offset; /* in a CsvRecord; every enum there is as wide as a uint32_t */
    const char *const *choices;
} Column;

_Static_assert(sizeof(Source) == sizeof(uint32_t), "choices are read and written as uint32_t");

static const Column result_columns[COLUMN_COUNT] = {
#define COLUMN(identifier, name, kind, member, choices)                                            \
    {kind, offsetof(CsvRecord, member), choices},
    RESULT_COLUMNS(COLUMN)
#undef COLUMN
};

static const char *const result_column_names[COLUMN_COUNT + 1] = {
#define COLUMN(identifier, name, ...) name,
    RESULT_COLUMNS(COLUMN)
#undef COLUMN
};

const SheetColumns results_csv_columns = {result_column_names, ",;\t"};

/* A column's last number and its text. Formatting is most of the work of writing, and most numbers
 * repeat the row above. */
typedef struct {
    double value;
    char text[32];
} Formatted;

/* The field as the file holds it. A number's text lives in `last`. */
static const char *record_field(const CsvRecord *record, ColumnId id, Formatted *last)
{
    const Column *column = &result_columns[id];
    const void *member = (const char *)record + column->offset;
    if (column->kind == KIND_TEXT) {
        return *(const char *const *)member;
    }
    if (column->kind == KIND_CHOICE) {
        return column->choices[*(const uint32_t *)member];
    }
    const double value =
        column->kind == KIND_REAL ? *(const double *)member : *(const uint32_t *)member;
    if (value == 0) {
        return column->kind == KIND_NUMBER ? "0" : "";
    }
    if (value != last->value) {
        last->value = value;
        snprintf(last->text, sizeof last->text, "%.10g", value);
    }
    return last->text;
}

/* Reading */

typedef struct {
    Reading *reading;
    CsvRecord record; /* keeps the row above, so that repeated fields cost nothing */
    Table *table;
    Map tables;
    char decimal_mark; /* the first that the file used */
    size_t stale_intervals;
} CsvReader;

/* The decimal mark is a point or a comma, and the same throughout the file. */
static bool parse_real(CsvReader *reader, const char *field, double *real, Error *error)
{
    const char *mark = strpbrk(field, ".,");
    if (mark != NULL && reader->decimal_mark == '\0') {
        reader->decimal_mark = *mark;
    }
    if (mark != NULL && (*mark != reader->decimal_mark || strpbrk(mark + 1, ".,") != NULL)) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "'%s' is ambiguous, since '%c' marks decimals in this file; save it without "
                    "thousands separators",
                    field, reader->decimal_mark);
    }
    if (mark != NULL && mark[1] == '\0') {
        return FAIL(error, EXIT_BAD_INPUT, "'%s' is cut short", field);
    }
    char digits[LONGEST_NUMBER + 1] = "";
    const size_t length = strlen(field);
    if (length <= LONGEST_NUMBER) {
        memcpy(digits, field, length + 1);
        if (mark != NULL) {
            digits[mark - field] = '.';
        }
    }
    return text_to_real(digits, real) ||
           FAIL(error, EXIT_BAD_INPUT, "'%s' is not a finite number", field);
}

/* Also takes 4.0 and 2e3, but not 4.000, which may mean four thousand. */
static bool parse_whole(CsvReader *reader, const char *field, uint32_t *number, Error *error)
{
    if (text_to_number(field, number)) {
        return true;
    }
    double real = 0;
    const char *mark = strpbrk(field, ".,");
    if (mark != NULL && strlen(mark + 1) == 3) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "'%s' is ambiguous; save whole numbers without separators or decimals", field);
    }
    if (!parse_real(reader, field, &real, error)) {
        return false;
    }
    if (real < 0 || real > UINT32_MAX || real != floor(real)) {
        return FAIL(error, EXIT_BAD_INPUT, "'%s' is not a whole number of 0 or more", field);
    }
    *number = (uint32_t)real;
    return true;
}

static bool parse_choice(Arena *arena, const char *const *choices, const char *field,
                         uint32_t *choice, Error *error)
{
    const int index = text_choice(field, choices);
    *choice = (uint32_t)index;
    return index >= 0 ||
           FAIL(error, EXIT_BAD_INPUT, "'%s' is not one of %s%s", field, text_list(arena, choices),
                *field == '\0' ? "; is the row cut short?" : "");
}

/* An empty number is 0. */
static bool parse_field(CsvReader *reader, const Column *column, const char *field, Error *error)
{
    Arena *arena = reader->reading->arena;
    void *member = (char *)&reader->record + column->offset;
    switch (column->kind) {
    case KIND_TEXT:
        *(const char **)member = arena_string(arena, field);
        return true;
    case KIND_CHOICE:
        return parse_choice(arena, column->choices, field, member, error);
    case KIND_REAL:
        *(double *)member = 0;
        return *field == '\0' || (parse_real(reader, field, member, error) &&
                                  (*(double *)member > 0 ||
                                   FAIL(error, EXIT_BAD_INPUT, "'%s' is zero or negative", field)));
    default:
        *(uint32_t *)member = 0;
        return *field == '\0' || parse_whole(reader, field, member, error);
    }
}

static bool is_table_column(ColumnId id)
{
    return result_columns[id].offset >= offsetof(CsvRecord, table);
}

static bool given(const char *field)
{
    return field != NULL && *field != '\0';
}

static bool check_version(CsvReader *reader, const char *field, Error *error)
{
    uint32_t version = 0;
    if (field == NULL) {
        return true; /* reported with the other missing columns */
    }
    if (!parse_whole(reader, field, &version, error) || version == 0) {
        return FAIL(error, EXIT_BAD_INPUT, "format_version: '%s' is not a version", field);
    }
    return version <= FORMAT_VERSION ||
           FAIL(error, EXIT_BAD_INPUT,
                "format version %u is newer than this dsbench, which reads up to %d; upgrade it",
                version, FORMAT_VERSION);
}

static bool check_required(const char *const *fields, Error *error)
{
    for (ColumnId id = 0; id <= COLUMN_SECONDS; id++) {
        if (fields[id] == NULL) {
            return FAIL(error, EXIT_BAD_INPUT, "the header has no column called %s",
                        result_column_names[id]);
        }
        if (!given(fields[id]) && id != COLUMN_SECONDS && id != COLUMN_OFFSET &&
            id != COLUMN_TARGET) {
            return FAIL(error, EXIT_BAD_INPUT, "%s is empty", result_column_names[id]);
        }
    }
    return true;
}

/* Spreadsheets rewrite dates, some ambiguously, so a run's comes from its name. */
static void restore_date(Arena *arena, Table *table)
{
    struct tm date = {0};
    char text[sizeof "2000-01-01T00:00:00Z"];
    if (strptime(table->name, RUN_NAME_FORMAT, &date) != NULL &&
        strftime(text, sizeof text, DATE_FORMAT, &date) != 0) {
        table->date = arena_string(arena, text);
    }
}

/* Rows belong together if they agree on all provenance but the date. */
static bool choose_table(CsvReader *reader, Error *error)
{
    Arena *arena = reader->reading->arena;
    CsvRecord record = reader->record;
    if (!reading_set_target(reader->reading, &record.table, error)) {
        return false;
    }
    SCRATCH_ARENA(scratch);
    const char *key = "";
    for (ColumnId id = 0; id < COLUMN_COUNT; id++) {
        if (is_table_column(id) && id != COLUMN_DATE) {
            key =
                arena_printf(&scratch, "%s\x1f%s", key, record_field(&record, id, &(Formatted){0}));
        }
    }
    reader->table = MAP_ITEM(arena, &reader->tables, key, Table);
    Table *table = reader->table;
    if (table->name == NULL) {
        *table = record.table;
        table->name = *table->name != '\0' ? table->name : reader->reading->stem;
        restore_date(arena, table);
        LIST_PUSH(arena, &reader->reading->tables, table);
    }
    return true;
}

static bool parse_fields(CsvReader *reader, const SheetRow *line, Error *error)
{
    bool other_table = false;
    for (ColumnId id = 0; id < COLUMN_COUNT; id++) {
        /* Rows that someone added, or joined from an older file, have no pattern_kind. */
        if (!line->changed[id] || (id == COLUMN_PATTERN_KIND && !given(line->fields[id]))) {
            continue;
        }
        if (!parse_field(reader, &result_columns[id], line->fields[id], error)) {
            return FAIL_WITHIN(error, "%s", result_column_names[id]);
        }
        other_table |= is_table_column(id);
    }
    return !other_table || choose_table(reader, error);
}

/* A label that is no sequence is kept as it is, and then matches nothing that LLVM emits. */
static bool resolve_sequence(CsvReader *reader, Row *row, Error *error)
{
    /* In version 1, the order of the instructions and their signed or d16 forms meant nothing. */
    const bool exact = reader->record.format_version > FIRST_FORMAT_VERSION;
    Error ignored;
    const Sequence *labelled = reading_sequence(reader->reading, row->label, exact, &ignored);
    row->sequence = labelled;
    row->label = labelled != NULL ? labelled->label : row->label;
    if (!given(reader->record.sequence)) {
        return true;
    }
    row->sequence = reading_sequence(reader->reading, reader->record.sequence, exact, error);
    if (row->sequence == NULL) {
        return FAIL_WITHIN(error, "sequence");
    }
    return labelled == NULL || text_equal(labelled->text, row->sequence->text) ||
           FAIL(error, EXIT_BAD_INPUT, "the label %s and the sequence %s disagree", row->label,
                row->sequence->text);
}

/* A row whose interval is missing, or no longer holds its edited time, gets one from its digits. */
static bool resolve_time(CsvReader *reader, Row *row, const char *printed, Error *error)
{
    Estimate *seconds = &row->seconds;
    if (row->status == STATUS_WRONG_DATA || row->status == STATUS_UNPRICED || !row_has_time(row)) {
        *seconds = (Estimate){0};
        return row->status != STATUS_OK ||
               FAIL(error, EXIT_BAD_INPUT, "seconds is empty, though the status is ok");
    }
    if (seconds->low == 0 || seconds->low > seconds->value || seconds->high < seconds->value) {
        reader->stale_intervals += seconds->low != 0 || seconds->high != 0;
        *seconds = estimate_from_print(seconds->value, printed);
    }
    return true;
}

static bool read_row(void *context, const SheetRow *line, Error *error)
{
    CsvReader *reader = context;
    const char *const *fields = line->fields;
    /* The version first: a newer file may differ in every other way. */
    if (!check_version(reader, fields[COLUMN_VERSION], error) || !check_required(fields, error) ||
        !parse_fields(reader, line, error)) {
        return false;
    }
    Row row = reader->record.row;
    row.line = line->line;
    if (!resolve_sequence(reader, &row, error) ||
        !resolve_time(reader, &row, fields[COLUMN_SECONDS], error)) {
        return false;
    }
    row.states_stride = given(fields[COLUMN_STRIDE]);
    if (!row.states_stride && *row.axes.pattern == '\0') {
        row.axes.stride = row_dense_stride(&row);
    }
    if (!given(fields[COLUMN_OFFSET])) {
        row.axes.offset = row_plain_offset(&row);
    }
    return reading_add_row(reader->reading, reader->table, &row, error);
}

bool results_read_csv(Reading *reading, const SheetHeader *header, Error *error)
{
    CsvReader reader = {.reading = reading, .record = {.row = row_blank(), .table = table_blank()}};
    const bool done = sheet_read(header, &results_csv_columns, read_row, &reader, error);
    if (done && header->line > 1) {
        note("%s: the header is on line %zu; what stands above it was not read", reading->file,
             header->line);
    }
    if (done && reader.stale_intervals > 0) {
        note("%s: in %zu row%s seconds lies outside its interval, so its last digit sets the "
             "interval instead",
             reading->file, reader.stale_intervals, text_plural(reader.stale_intervals));
    }
    return done;
}

/* Writing */

/* The seed is kept as text, so that a file still opens after a spreadsheet has made it 1.8E+09.
 * JSON gets it as a number only where it is still one. */
static bool is_plain_integer(const char *text)
{
    return text[strspn(text, TEXT_DIGITS)] == '\0' && (text[0] != '0' || text[1] == '\0');
}

void results_write(FILE *out, const Results *results, bool as_json)
{
    Formatted formatted[COLUMN_COUNT] = {0};
    Field names[COLUMN_COUNT];
    Field fields[COLUMN_COUNT];
    for (ColumnId id = 0; id < COLUMN_COUNT; id++) {
        names[id] = (Field){result_column_names[id], false};
        fields[id].is_number = result_columns[id].kind >= KIND_NUMBER;
    }
    Records records = records_start(out, as_json, names, COLUMN_COUNT);
    LIST_EACH (table, results) {
        CsvRecord record = {.format_version = FORMAT_VERSION, .table = **table};
        fields[COLUMN_SEED].is_number = is_plain_integer(record.table.seed);
        LIST_EACH (row, &(*table)->rows) {
            record.row = **row;
            record.sequence = record.row.sequence != NULL ? record.row.sequence->text : "";
            record.pattern_kind = row_pattern_kind(*table, *row);
            for (ColumnId id = 0; id < COLUMN_COUNT; id++) {
                fields[id].text = record_field(&record, id, &formatted[id]);
            }
            if (!row_has_stride(*table, *row)) {
                fields[COLUMN_STRIDE].text = "";
            }
            records_write(&records, fields);
        }
    }
    records_finish(&records);
}
