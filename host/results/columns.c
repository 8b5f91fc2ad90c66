#include "results/columns.h"

#include <stdio.h>

_Static_assert(sizeof(Source) == sizeof(uint32_t), "choices are read and written as uint32_t");

const Column result_columns[COLUMN_COUNT] = {
#define COLUMN(identifier, name, kind, member, choices) {kind, offsetof(Record, member), choices},
    RESULT_COLUMNS(COLUMN)
#undef COLUMN
};

const char *const result_column_names[COLUMN_COUNT + 1] = {
#define COLUMN(identifier, name, ...) name,
    RESULT_COLUMNS(COLUMN)
#undef COLUMN
};

const char *record_field(const Record *record, ColumnId id, Formatted *last)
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
