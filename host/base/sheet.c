/* libcsv cuts the text into fields, and the callbacks here match them to the wanted columns. Most
 * fields of a large file repeat the row above, so each column keeps its last field, and trims and
 * classifies only a new one. */
#include "base/sheet.h"

#include "base/input.h"
#include "base/limits.h"
#include "base/list.h"
#include "base/text.h"

#include <csv.h>
#include <ctype.h>
#include <errno.h>
#include <string.h>

enum { NAMES_THAT_MAKE_A_HEADER = 3, NAMES_THAT_HEAD_A_FILE = 2, UNKNOWN_COLUMN = -1 };

/* Of a file that is read in parts. The header must lie in the first. */
enum { PART_BYTES = 1 << 20 };

/* A column of the file, with its last field and what was worked out from that. */
typedef struct {
    int column;
    char *raw; /* NULL for a column that nobody reads */
    char *trimmed;
    size_t length;
    bool has_content;
    bool is_name; /* of its own column */
} Slot;

typedef struct {
    Arena arena;
    const SheetColumns *columns;
    size_t column_count;
    SheetRowHandler *handle;
    void *context;
    Error *error;
    size_t longest_field;
    size_t names_in_header; /* the fewest that make one */
    struct csv_parser parser;
    size_t line; /* that the parser has come to */
    bool failed;
    SheetRow row;          /* its line is where it began */
    LIST(Slot) slots;      /* by position in the file */
    size_t width;          /* fields in the header; 0 until it is read */
    size_t position;       /* fields so far in this row */
    size_t filled;         /* those with content */
    size_t header_repeats; /* those that hold their column's name */
} Reader;

static bool same_name(const char *field, size_t length, const char *name)
{
    for (const char *end = field + length;; field++, name++) {
        while (field < end && !isalnum((unsigned char)*field)) {
            field++;
        }
        name += *name == '_';
        if (field == end || *name == '\0' || tolower((unsigned char)*field) != *name) {
            return field == end && *name == '\0';
        }
    }
}

static int column_named(const SheetColumns *columns, const char *field, size_t length)
{
    for (int column = 0; columns->names[column] != NULL; column++) {
        if (same_name(field, length, columns->names[column])) {
            return column;
        }
    }
    return UNKNOWN_COLUMN;
}

static size_t count_names(const char *line, char delimiter, const SheetColumns *columns)
{
    const char stops[] = {delimiter, '\n', '\0'};
    size_t known = 0;
    for (size_t position = 0; position < LIMIT_COLUMNS; position++) {
        const size_t length = strcspn(line, stops);
        known += length <= LIMIT_FIELD_BYTES && column_named(columns, line, length) >= 0;
        if (line[length] != delimiter) {
            break;
        }
        line += length + 1;
    }
    return known;
}

static bool find_header(const char *text, const SheetColumns *columns, size_t names,
                        SheetHeader *header)
{
    for (size_t line = 1; line <= LIMIT_HEADER_LINE && *text != '\0'; line++) {
        for (const char *delimiter = columns->delimiters; *delimiter != '\0'; delimiter++) {
            if (count_names(text, *delimiter, columns) >= names) {
                *header = (SheetHeader){text, line, *delimiter};
                return true;
            }
        }
        text = strchrnul(text, '\n');
        text += *text == '\n';
    }
    return false;
}

bool sheet_find_header(const char *text, const SheetColumns *columns, SheetHeader *header)
{
    return find_header(text, columns, NAMES_THAT_MAKE_A_HEADER, header);
}

/* Apostrophes in front count too, so that adding one and taking one off are exact inverses. */
static bool looks_like_formula(const char *field)
{
    while (*field == '\'') {
        field++;
    }
    return *field != '\0' && strchr("=+-@\t\r\n ", *field) != NULL;
}

static bool take_name(Reader *reader, const char *field, size_t length)
{
    Arena *arena = &reader->arena;
    Slot slot = {.column = column_named(reader->columns, field, length)};
    if (slot.column == UNKNOWN_COLUMN) {
        if (reader->row.other_column == NULL && length > 0) {
            reader->row.other_column = arena_string(arena, field);
        }
        LIST_PUSH(arena, &reader->slots, slot);
        return true;
    }
    slot.raw = NEW(arena, char, reader->longest_field + 1);
    slot.trimmed = NEW(arena, char, reader->longest_field + 1);
    LIST_PUSH(arena, &reader->slots, slot);
    if (reader->row.fields[slot.column] != NULL) {
        return FAIL(reader->error, EXIT_BAD_INPUT, "two columns are called %s; remove one",
                    reader->columns->names[slot.column]);
    }
    reader->row.fields[slot.column] = "";
    reader->row.changed[slot.column] = true;
    return true;
}

/* Dashes and colons alone are the rule under a Markdown header, and backticks its fence. */
static bool has_content(const char *field, size_t length)
{
    return length > strspn(field, " \t-:`");
}

static void refill(Reader *reader, Slot *slot, const char *field, size_t length)
{
    memcpy(slot->raw, field, length);
    slot->length = length;
    slot->has_content = has_content(field, length);
    const char *value = text_trim(memcpy(slot->trimmed, field, length + 1));
    reader->row.fields[slot->column] = value + (*value == '\'' && looks_like_formula(value));
    reader->row.changed[slot->column] = true;
    slot->is_name = same_name(field, length, reader->columns->names[slot->column]);
}

static bool take_value(Reader *reader, const char *field, size_t length)
{
    if (reader->position >= reader->width) {
        return !has_content(field, length) ||
               FAIL(reader->error, EXIT_BAD_INPUT,
                    "more fields than the header's %zu; a field that holds the separator, such as "
                    "a decimal comma, needs quotes",
                    reader->width);
    }
    Slot *slot = &reader->slots.items[reader->position];
    if (slot->raw == NULL) {
        slot->has_content = reader->filled == 0 && has_content(field, length);
    } else if (length != slot->length || memcmp(field, slot->raw, length) != 0) {
        refill(reader, slot, field, length);
    }
    reader->filled += slot->has_content;
    reader->header_repeats += slot->is_name;
    return true;
}

static bool field_too_long(const Reader *reader)
{
    return FAIL(reader->error, EXIT_BAD_INPUT,
                "a field is longer than the limit of %zu bytes, or its quote is never closed",
                reader->longest_field);
}

static bool take_field(Reader *reader, const char *field, size_t length)
{
    if (length > reader->longest_field) {
        return field_too_long(reader);
    }
    if (reader->position >= LIMIT_COLUMNS) {
        return FAIL(reader->error, EXIT_BAD_INPUT, "more columns than the limit of %d",
                    LIMIT_COLUMNS);
    }
    return reader->width == 0 ? take_name(reader, field, length)
                              : take_value(reader, field, length);
}

static void on_field(void *field, size_t length, void *context)
{
    Reader *reader = context;
    reader->failed = reader->failed || !take_field(reader, field, length);
    reader->position++;
}

static bool finish_row(Reader *reader)
{
    if (reader->width == 0) {
        reader->width = reader->position;
        return true;
    }
    if (reader->filled == 0 || reader->header_repeats >= reader->names_in_header) {
        return true;
    }
    /* Columns that nobody reads may be missing from the end of a row. */
    for (size_t position = reader->position; position < reader->width; position++) {
        if (reader->slots.items[position].column != UNKNOWN_COLUMN) {
            return FAIL(reader->error, EXIT_BAD_INPUT,
                        "the row is cut short: it has %zu of the header's %zu fields",
                        reader->position, reader->width);
        }
    }
    const bool handled = reader->handle(reader->context, &reader->row, reader->error);
    memset(reader->row.changed, 0, reader->column_count * sizeof(bool));
    return handled;
}

static void on_row(int terminator, void *context)
{
    (void)terminator;
    Reader *reader = context;
    reader->failed = reader->failed || !finish_row(reader);
    reader->position = 0;
    reader->filled = 0;
    reader->header_repeats = 0;
}

/* A line at a time, to know the line number; a long one in parts, to stop at the field limit. */
static bool feed(Reader *reader, const char *text)
{
    struct csv_parser *parser = &reader->parser;
    while (*text != '\0' && !reader->failed) {
        const size_t most = strnlen(text, LIMIT_FIELD_BYTES);
        const char *newline = memchr(text, '\n', most);
        const size_t length = newline != NULL ? (size_t)(newline - text) + 1 : most;
        if (csv_parse(parser, text, length, on_field, on_row, reader) != length) {
            return !reader->failed && FAIL(reader->error, EXIT_BAD_INPUT,
                                           "a stray quote; inside a quoted field, write it twice");
        }
        if (csv_get_buffer_size(parser) > 2 * reader->longest_field) {
            return field_too_long(reader);
        }
        text += length;
        reader->line += newline != NULL;
        if (reader->position == 0 && !reader->failed) {
            reader->row.line = reader->line;
        }
    }
    return !reader->failed;
}

static void reader_open(Reader *reader, const SheetHeader *header)
{
    while (reader->columns->names[reader->column_count] != NULL) {
        reader->column_count++;
    }
    reader->line = reader->row.line = header->line;
    reader->row.changed = NEW(&reader->arena, bool, reader->column_count);
    reader->row.fields = NEW(&reader->arena, const char *, reader->column_count);
    csv_init(&reader->parser, CSV_STRICT | CSV_STRICT_FINI | CSV_APPEND_NULL);
    csv_set_delim(&reader->parser, (unsigned char)header->delimiter);
}

/* `is_fed` is false if the text was not all taken, and the error says why. */
static bool reader_close(Reader *reader, bool is_fed)
{
    const bool done =
        is_fed &&
        (csv_fini(&reader->parser, on_field, on_row, reader) == 0 ||
         FAIL(reader->error, EXIT_BAD_INPUT, "the row is cut short inside a quoted field")) &&
        !reader->failed;
    csv_free(&reader->parser);
    arena_free(&reader->arena);
    return done || FAIL_WITHIN(reader->error, "line %zu", reader->row.line);
}

bool sheet_read(const SheetHeader *header, const SheetColumns *columns, SheetRowHandler *handle,
                void *context, Error *error)
{
    Reader reader = {.columns = columns,
                     .handle = handle,
                     .context = context,
                     .error = error,
                     .longest_field = LIMIT_FIELD_BYTES,
                     .names_in_header = NAMES_THAT_MAKE_A_HEADER};
    reader_open(&reader, header);
    return reader_close(&reader, feed(&reader, header->start));
}

/* The next part of the file, as text; none at its end. A part never ends inside a character or
 * between a CR and its LF. `buffer` has room for two parts. */
static bool read_part(FILE *file, char *buffer, Bytes *part, Error *error)
{
    size_t size = fread(buffer, 1, PART_BYTES, file);
    while (size > 0 && size < 2 * (size_t)PART_BYTES - 1 &&
           (!isascii(buffer[size - 1]) || buffer[size - 1] == '\r') &&
           fread(buffer + size, 1, 1, file) == 1) {
        size++;
    }
    buffer[size] = '\0';
    *part = (Bytes){buffer, size};
    return (!ferror(file) || FAIL(error, EXIT_BAD_INPUT, "cannot read: %s", strerror(errno))) &&
           input_to_text(part, error);
}

static bool read_stream(FILE *file, const char *what, Reader *reader)
{
    SCRATCH_ARENA(arena);
    Error *error = reader->error;
    char *buffer = NEW(&arena, char, 2 * (size_t)PART_BYTES);
    Bytes part;
    SheetHeader header;
    if (!read_part(file, buffer, &part, error)) {
        return false;
    }
    if (!find_header(part.data, reader->columns, reader->names_in_header, &header)) {
        return FAIL(error, EXIT_BAD_INPUT, "not %s", what);
    }
    reader_open(reader, &header);
    bool is_fed = feed(reader, header.start);
    while (is_fed && part.size > 0) {
        is_fed =
            (read_part(file, buffer, &part, error) || FAIL_WITHIN(error, "counted from there")) &&
            feed(reader, part.data);
    }
    return reader_close(reader, is_fed);
}

bool sheet_read_file(const char *path, const char *what, const SheetColumns *columns,
                     SheetRowHandler *handle, void *context, Error *error)
{
    FILE *file = text_equal(path, "-") ? stdin : fopen(path, "re");
    if (file == NULL) {
        return FAIL(error, EXIT_BAD_INPUT, "%s: cannot open: %s", path, strerror(errno));
    }
    Reader reader = {.columns = columns,
                     .handle = handle,
                     .context = context,
                     .error = error,
                     .longest_field = LIMIT_KERNEL_NAME_BYTES,
                     .names_in_header = NAMES_THAT_HEAD_A_FILE};
    const bool done = read_stream(file, what, &reader);
    if (file != stdin) {
        fclose(file);
    }
    return done || FAIL_WITHIN(error, "%s", input_name(path));
}

void sheet_write_text(FILE *out, const char *text)
{
    SCRATCH_ARENA(arena);
    text = text_printable(&arena, text);
    if (looks_like_formula(text)) {
        text = arena_printf(&arena, "'%s", text);
    }
    /* Semicolons and tabs too: some spreadsheets split on every separator they know. */
    if (strpbrk(text, ",;\t\"\r\n") != NULL) {
        csv_fwrite(out, text, strlen(text));
    } else {
        fputs_unlocked(text, out);
    }
}

void sheet_write_row(FILE *out, const char *const *fields, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        sheet_write_text(out, fields[index]);
        putc_unlocked(index + 1 < count ? ',' : '\n', out);
    }
}
