#include "results/csv_write.h"

#include "base/records.h"
#include "base/text.h"
#include "results/columns.h"

#include <string.h>

/* Version 1 knows only plain reads or writes, in address order, on all lanes. It would also give a
 * verdict on an implausible time. */
static bool fits_first_version(const Row *row)
{
    const Sequence *sequence = row->sequence;
    return row_is_plain(row) && row->axes.lanes == 0 && !row_has_flag(row, FLAG_IMPLAUSIBLE) &&
           (sequence == NULL || text_equal(sequence->text, sequence->footprint->text));
}

static uint32_t version_for(const Results *results)
{
    LIST_EACH (table, results) {
        LIST_EACH (row, &(*table)->rows) {
            if (!fits_first_version(*row)) {
                return FORMAT_VERSION;
            }
        }
    }
    return FIRST_FORMAT_VERSION;
}

/* The seed is read as text, so that a spreadsheet's 1.8E+09 costs no file. */
static bool is_plain_integer(const char *text)
{
    return text[strspn(text, TEXT_DIGITS)] == '\0' && (text[0] != '0' || text[1] == '\0');
}

static void write_results(FILE *out, const Results *results, bool as_json)
{
    Formatted formatted[COLUMN_COUNT] = {0};
    Field names[COLUMN_COUNT];
    Field fields[COLUMN_COUNT];
    for (ColumnId id = 0; id < COLUMN_COUNT; id++) {
        names[id] = (Field){result_column_names[id], false};
        fields[id].is_number = result_columns[id].kind >= KIND_NUMBER;
    }
    Records records = records_start(out, as_json, names, COLUMN_COUNT);
    const uint32_t version = version_for(results);
    LIST_EACH (table, results) {
        Record record = {.format_version = version, .table = **table};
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

void results_write_csv(FILE *out, const Results *results)
{
    write_results(out, results, false);
}

void results_write_json(FILE *out, const Results *results)
{
    write_results(out, results, true);
}
