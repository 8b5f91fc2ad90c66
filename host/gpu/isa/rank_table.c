/* A rank table is a sheet, with a row for each width and a whole number in every field:
 *
 *     bits,align_1,align_2,align_4,align_8,align_16
 *     64,32,32,64,64,64
 */
#include "gpu/isa/rank_table.h"

#include "base/embed.h"
#include "base/input.h"
#include "base/limits.h"
#include "base/records.h"
#include "base/sheet.h"
#include "base/text.h"

EMBED(llvm_ranks, "data/llvm-ranks.csv");

/* Each alignment's column may be headed by its number alone. */
static const char *const names[] = {"bits", "align_1", "align_2", "align_4", "align_8", "align_16",
                                    "1",    "2",       "4",       "8",       "16",      NULL};
static const SheetColumns columns = {names, ",;\t|"};

typedef struct {
    Arena *arena;
    RankTable rows;
} RankReader;

static bool read_number(const char *field, const char *column, uint32_t *number, Error *error)
{
    if (field == NULL) {
        return FAIL(error, EXIT_BAD_INPUT, "the header has no column called %s", column);
    }
    return text_to_whole(field, UINT32_MAX, number) ||
           FAIL(error, EXIT_BAD_INPUT, "%s: '%s' is not a whole number of 0 or more", column,
                field);
}

static bool read_row(void *context, const SheetRow *line, Error *error)
{
    const char *const *fields = line->fields;
    RankReader *reader = context;
    RankRow row = {0};
    if (!read_number(fields[0], names[0], &row.bits, error)) {
        return false;
    }
    if (row.bits == 0 || row.bits % 8 != 0 || row.bits > LIMIT_RANKED_BITS) {
        return FAIL(error, EXIT_BAD_INPUT, "bits must be a multiple of 8 up to %d",
                    LIMIT_RANKED_BITS);
    }
    if (rank_table_entry(&reader->rows, row.bits, 1) != NULL) {
        return FAIL(error, EXIT_BAD_INPUT, "a second row for %u bits", row.bits);
    }
    for (size_t column = 1; column <= RANK_ALIGNMENTS; column++) {
        const char *field = fields[fields[column] != NULL ? column : column + RANK_ALIGNMENTS];
        if (!read_number(field, names[column], &row.ranks[column - 1], error)) {
            return false;
        }
    }
    LIST_PUSH(reader->arena, &reader->rows, row);
    return true;
}

static int narrowest_first(const void *left, const void *right)
{
    return ORDER(((const RankRow *)left)->bits, ((const RankRow *)right)->bits);
}

bool rank_table_parse(Arena *arena, const char *text, RankTable *table, Error *error)
{
    RankReader reader = {.arena = arena};
    SheetHeader header;
    if (sheet_find_header(text, &columns, &header) &&
        !sheet_read(&header, &columns, read_row, &reader, error)) {
        return false;
    }
    if (reader.rows.count == 0) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "no ranks found; 'dsbench list --rank-table' prints a table to start from");
    }
    LIST_EACH (old, table) {
        if (rank_table_entry(&reader.rows, old->bits, 1) == NULL) {
            LIST_PUSH(arena, &reader.rows, *old);
        }
    }
    *table = reader.rows;
    LIST_SORT(table, narrowest_first);
    return true;
}

bool rank_table_load(Arena *arena, const char *path, RankTable *table, Error *error)
{
    *table = (RankTable){0};
    Bytes text;
    return rank_table_parse(arena, llvm_ranks, table, error) &&
           (path == NULL || (input_read_text(arena, path, &text, error) &&
                             (rank_table_parse(arena, text.data, table, error) ||
                              FAIL_WITHIN(error, "%s", input_name(path)))));
}

uint32_t *rank_table_entry(const RankTable *table, uint32_t bits, uint32_t align)
{
    size_t column = 0;
    while (column + 1 < RANK_ALIGNMENTS && 1U << column < align) {
        column++;
    }
    LIST_EACH (row, table) {
        if (row->bits == bits) {
            return &row->ranks[column];
        }
    }
    return NULL;
}

uint32_t rank_of(const RankTable *table, uint32_t bits, uint32_t align)
{
    const uint32_t *entry = rank_table_entry(table, bits, align);
    return entry != NULL ? *entry : 0;
}

void rank_table_write(FILE *out, const RankTable *table, bool as_json)
{
    SCRATCH_ARENA(scratch);
    Field header[1 + RANK_ALIGNMENTS];
    for (size_t column = 0; column < COUNT_OF(header); column++) {
        header[column] = (Field){names[column], false};
    }
    Records records = records_start(out, as_json, header, COUNT_OF(header));
    LIST_EACH (row, table) {
        Field fields[COUNT_OF(header)];
        for (size_t column = 0; column < COUNT_OF(fields); column++) {
            const uint32_t number = column == 0 ? row->bits : row->ranks[column - 1];
            fields[column] = (Field){arena_printf(&scratch, "%u", number), true};
        }
        records_write(&records, fields);
    }
    records_finish(&records);
}
