#include "results/csv_write.h"

#include "base/records.h"
#include "results/columns.h"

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
    LIST_EACH (table, results) {
        Record record = {.format_version = FORMAT_VERSION, .table = **table};
        LIST_EACH (row, &(*table)->rows) {
            record.row = **row;
            record.sequence = record.row.sequence != NULL ? record.row.sequence->text : "";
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
