#include "base/records.h"

#include "base/sheet.h"
#include "base/text.h"

static void write_json_string(FILE *out, const char *text)
{
    SCRATCH_ARENA(arena);
    putc_unlocked('"', out);
    for (text = text_printable(&arena, text); *text != '\0'; text++) {
        if ((unsigned char)*text < ' ') {
            fprintf(out, "\\u%04x", (unsigned)*text);
            continue;
        }
        if (*text == '"' || *text == '\\') {
            putc_unlocked('\\', out);
        }
        putc_unlocked(*text, out);
    }
    putc_unlocked('"', out);
}

static void write_json_row(const Records *records, const Field *row)
{
    FILE *out = records->out;
    fputs(records->written > 0 ? ",\n{" : "\n{", out);
    for (size_t column = 0; column < records->columns; column++) {
        fputs_unlocked(column > 0 ? ", " : "", out);
        write_json_string(out, records->names[column].text);
        fputs_unlocked(": ", out);
        if (*row[column].text == '\0') {
            fputs_unlocked("null", out);
        } else if (row[column].is_number) {
            fputs_unlocked(row[column].text, out);
        } else {
            write_json_string(out, row[column].text);
        }
    }
    putc_unlocked('}', out);
}

static void write_csv_row(const Records *records, const Field *row)
{
    for (size_t column = 0; column < records->columns; column++) {
        if (row[column].is_number) {
            fputs_unlocked(row[column].text, records->out);
        } else {
            sheet_write_text(records->out, row[column].text);
        }
        putc_unlocked(column + 1 < records->columns ? ',' : '\n', records->out);
    }
}

Records records_start(FILE *out, bool as_json, const Field *names, size_t columns)
{
    const Records records = {out, as_json, names, columns, 0};
    if (as_json) {
        fputc('[', out);
    } else {
        write_csv_row(&records, names);
    }
    return records;
}

void records_write(Records *records, const Field *row)
{
    if (records->as_json) {
        write_json_row(records, row);
    } else {
        write_csv_row(records, row);
    }
    records->written++;
}

void records_finish(const Records *records)
{
    if (records->as_json) {
        fputs(records->written > 0 ? "\n]\n" : "]\n", records->out);
    }
}
