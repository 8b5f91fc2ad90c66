#include "results/csv_write.h"

#include "base/sheet.h"
#include "results/columns.h"

void results_write_csv(FILE *out, const Results *results)
{
    Formatted formatted[COLUMN_COUNT] = {0};
    sheet_write_row(out, result_column_names, COLUMN_COUNT);
    LIST_EACH (table, results) {
        Record record = {.format_version = FORMAT_VERSION, .table = **table};
        LIST_EACH (row, &(*table)->rows) {
            record.row = **row;
            record.sequence = record.row.sequence != NULL ? record.row.sequence->text : "";
            const char *fields[COLUMN_COUNT];
            for (ColumnId id = 0; id < COLUMN_COUNT; id++) {
                fields[id] = record_field(&record, id, &formatted[id]);
            }
            if (!row_has_stride(*table, *row)) {
                fields[COLUMN_STRIDE] = "";
            }
            sheet_write_row(out, fields, COLUMN_COUNT);
        }
    }
}
