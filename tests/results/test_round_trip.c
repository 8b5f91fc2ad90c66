/* Seeded properties: whatever is written reads back the same. */
#include "../support/support.h"

#include "base/output.h"
#include "base/random.h"
#include "base/text.h"
#include "gpu/isa/catalog.h"
#include "results/files/files.h"
#include "results/pages/results_pages.h"

#include <math.h>

enum { TABLES = 150, ROWS = 12 };

static const char *awkward_text(Arena *arena, Random *random)
{
    static const char *const parts[] = {"\"", "'", "`id`", "$(id)", "|", "<b>", "_",
                                        "\n", "=", "+",    "-",     "@", ",",   ";",
                                        "\t", " ", "é",    "\\",    "]", "x"};
    const char *text = "";
    for (uint32_t left = random_below(random, 6); left > 0; left--) {
        text = text_join(arena, text, "", parts[random_below(random, COUNT_OF(parts))]);
    }
    return text_join(arena, text, "", "z");
}

/* The stride is `strides` times the dense one, or for 3 a random multiple. */
static Row *random_row(Arena *arena, Random *random, const Sequence *sequence, uint32_t offset,
                       uint32_t strides)
{
    Row *row = NEW(arena, Row, 1);
    *row = row_blank();
    row->sequence = sequence;
    row->label = sequence->label;
    row->axes = (Axes){sequence->direction,
                       sequence->bytes * 8,
                       alignment_of(offset, sequence->dense_stride),
                       offset,
                       sequence->dense_stride * (strides < 3 ? strides : random_below(random, 3)),
                       "",
                       1 + random_below(random, 2),
                       METRIC_THROUGHPUT,
                       8 * random_below(random, 2)};
    row->status = random_below(random, STATUS_WRONG_DATA + 1);
    if (row->status != STATUS_WRONG_DATA) {
        const double seconds = (1 + random_below(random, 99999)) / 1000.0;
        row->seconds = (Estimate){seconds, seconds * 0.75, seconds * 1.25};
        row->samples = 9;
    }
    return row;
}

static Table *random_table(Arena *arena, Random *random, const Catalog *catalog, bool free_labels)
{
    Table *table = NEW(arena, Table, 1);
    *table = table_blank();
    table->source = SOURCE_MEASURED + random_below(random, 2);
    table->target = "gfx900";
    table->target_id = "gfx900:xnack-";
    table->name = awkward_text(arena, random);
    table->device = awkward_text(arena, random);
    const uint32_t strides = random_below(random, 4);
    for (uint32_t offset = 0; offset < ROWS; offset++) {
        Row *row = random_row(
            arena, random, catalog->all.items[random_below(random, (uint32_t)catalog->all.count)],
            offset, strides);
        row->label = free_labels ? awkward_text(arena, random) : row->label;
        LIST_PUSH(arena, &table->rows, row);
    }
    size_t repeats = 0;
    Error error;
    assert_true(table_finish(arena, table, &repeats, &error));
    return table;
}

static const Table *written_and_read(Arena *arena, Table *table, Format format)
{
    Draft draft;
    Page page = {.arena = arena, .out = draft_open(&draft), .format = format};
    render_results(&page, &(Results){&table, 1}, false);
    Results results = {0};
    Error error = {0};
    results_parse(arena, "test", draft_close(arena, &draft), NULL, &results, &error);
    assert_string_equal(error.message, "");
    assert_int_equal(results.count, 1);
    assert_int_equal(results.items[0]->rows.count, ROWS);
    return results.items[0];
}

static void check_format(Arena *arena, Format format)
{
    Random random = random_from_seed(format);
    const Catalog catalog = catalog_builtin(arena);
    for (int round = 0; round < TABLES; round++) {
        Table *table = random_table(arena, &random, &catalog, format == FORMAT_CSV);
        const Table *read = written_and_read(arena, table, format);
        assert_int_equal(read->source, table->source);
        assert_string_equal(read->target_id, table->target_id);
        if (format == FORMAT_CSV) {
            assert_string_equal(read->name, table->name);
            assert_string_equal(read->device, table->device);
        }
        for (size_t index = 0; index < ROWS; index++) {
            const Row *before = table->rows.items[index];
            const Row *after = read->rows.items[index];
            assert_string_equal(after->label, before->label);
            assert_int_equal(axes_compare(&after->axes, &before->axes), 0);
            assert_int_equal(after->status, before->status);
            assert_true(fabs(after->seconds.value - before->seconds.value) <=
                        (format == FORMAT_CSV ? 0 : 0.0501));
            assert_true(after->status != STATUS_NOISY || estimate_spread(after->seconds) > 0.24);
        }
    }
}

static void csv_keeps_rows_and_awkward_text(void **state)
{
    check_format(*state, FORMAT_CSV);
}

static void commit_text_keeps_rows_and_source(void **state)
{
    check_format(*state, FORMAT_TEXT);
}

static void markdown_keeps_rows_and_source(void **state)
{
    check_format(*state, FORMAT_MARKDOWN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(csv_keeps_rows_and_awkward_text),
                                       TEST(commit_text_keeps_rows_and_source),
                                       TEST(markdown_keeps_rows_and_source)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
