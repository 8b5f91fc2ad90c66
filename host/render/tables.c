#include "render/tables.h"

#include "base/text.h"
#include "render/words.h"
#include "results/csv_write.h"
#include "results/source_mark.h"
#include "results/text_row.h"

#include <string.h>

enum { WIDEST_LABEL = 72 };

static Strings header_lines(Arena *arena, const Table *table)
{
    const char *unit = words_unit(arena, table);
    const char *const lines[] = {
        *table->platform != '\0' ? arena_printf(arena, "Using platform: %s", table->platform) : "",
        arena_printf(arena, "Using device: %s", table->target_id), source_mark_format(arena, table),
        *unit != '\0' ? arena_printf(arena, "Each time is for %s.", unit) : ""};
    Strings header = {0};
    for (size_t index = 0; index < COUNT_OF(lines); index++) {
        if (*lines[index] != '\0') {
            LIST_PUSH(arena, &header, text_one_line(arena, lines[index]));
        }
    }
    return header;
}

static const char *time_text(Arena *arena, const Row *row, int width)
{
    if (row_has_time(row)) {
        return arena_printf(arena, "%*s sec", width, words_seconds(arena, row));
    }
    return row_is_wrong(row) ? status_names[STATUS_WRONG_DATA] : NO_TIME;
}

/* What a reader must know before trusting the row. */
static const char *warnings(Arena *arena, const Row *row)
{
    const char *status = "";
    if (row_has_time(row) && row->status == STATUS_PARTIAL &&
        row->samples < FEWEST_SAMPLES_FOR_INTERVAL) {
        status = "partial, too few samples for an interval";
    } else if (row_has_time(row) && row->status != STATUS_OK) {
        status = arena_printf(arena, "%s " PLUS_MINUS "%.1f%%", status_names[row->status],
                              100 * estimate_spread(row->seconds));
    }
    return text_join(arena, status, ", ", text_one_line(arena, row->flags));
}

static const char *cycle_remarks(Arena *arena, const Row *row)
{
    if (row->cycles == 0) {
        return "";
    }
    const char *words =
        arena_printf(arena, "%.1f cycles%s", row->cycles,
                     text_equal(row->clock_source, CLOCK_NOMINAL) ? " at nominal clock" : "");
    return row->peak_share == 0 ? words
                                : arena_printf(arena, "%s, %.0f B/clock, %.0f%% of peak", words,
                                               row->bytes_per_clock, 100 * row->peak_share);
}

static const char *remarks(Arena *arena, const Table *table, const Row *row, bool with_cycles)
{
    const char *words = table->source == SOURCE_SIMULATED ? source_names[SOURCE_SIMULATED] : "";
    words = text_join(arena, words, ", ", warnings(arena, row));
    if (row->slowdown != 0) {
        words = text_join(arena, words, ", ",
                          row_is_dense(row) ? "dense"
                                            : arena_printf(arena, "%.2fx dense", row->slowdown));
    }
    if (with_cycles || row->axes.metric == METRIC_LATENCY) {
        words = text_join(arena, words, ", ", cycle_remarks(arena, row));
    }
    return *words != '\0' ? arena_printf(arena, "  (%s)", words) : "";
}

static int widen(int width, const char *text)
{
    const size_t length = strlen(text);
    return length > (size_t)width && length <= WIDEST_LABEL ? (int)length : width;
}

static void write_commit_table(FILE *out, const Table *table, bool with_cycles)
{
    Arena scratch = {0};
    const Strings header = header_lines(&scratch, table);
    LIST_EACH (line, &header) {
        fprintf(out, "%s\n", *line);
    }
    fputc('\n', out);
    Strings cases = {0};
    int label_width = COMMIT_LABEL_WIDTH;
    int case_width = 0;
    LIST_EACH (row, &table->rows) {
        LIST_PUSH(&scratch, &cases,
                  arena_printf(&scratch, "%s:", words_case(&scratch, table, *row, 2)));
        label_width = widen(label_width, (*row)->label);
        case_width = widen(case_width, cases.items[cases.count - 1]);
    }
    for (size_t index = 0; index < cases.count; index++) {
        const Row *row = table->rows.items[index];
        Arena line = {0};
        fprintf(out, "%-*s %-*s %s%s\n", label_width, text_one_line(&line, row->label), case_width,
                cases.items[index], time_text(&line, row, 4),
                remarks(&line, table, row, with_cycles));
        arena_free(&line);
    }
    arena_free(&scratch);
}

static void render_commit(FILE *out, const Results *results, bool with_cycles)
{
    LIST_EACH (table, results) {
        fputs(table > results->items ? "\n" : "", out);
        write_commit_table(out, *table, with_cycles);
    }
}

void render_markdown_table(Page *page, const Table *table)
{
    Arena *arena = page->arena;
    const Strings header = header_lines(arena, table);
    page_list(page, &header);
    Grid grid = GRID(arena, "Sequence", "Case", "Time", "95% interval", "Against dense", "GB/s",
                     "Cycles", "B/clock", "Of peak", "Source");
    LIST_EACH (item, &table->rows) {
        const Row *row = *item;
        const bool nominal = text_equal(row->clock_source, CLOCK_NOMINAL);
        const bool has_interval = row_has_time(row) && row->samples >= FEWEST_SAMPLES_FOR_INTERVAL;
        GRID_ADD(
            arena, &grid, row->label, words_case(arena, table, row, 0), time_text(arena, row, 0),
            has_interval ? arena_printf(arena, "%.4g to %.4g", row->seconds.low, row->seconds.high)
                         : "",
            words_fixed(arena, row->slowdown, 2), words_fixed(arena, row->gigabytes_per_second, 0),
            text_join(arena, words_fixed(arena, row->cycles, 1), " ",
                      nominal ? "(nominal clock)" : ""),
            words_fixed(arena, row->bytes_per_clock, 0),
            row->peak_share != 0 ? arena_printf(arena, "%.0f%%", 100 * row->peak_share) : "",
            text_join(arena, source_names[table->source], ", ", warnings(arena, row)));
    }
    page_grid(page, &grid);
}

void render_results(Page *page, const Results *results, bool with_cycles)
{
    if (page->format == FORMAT_TEXT) {
        render_commit(page->out, results, with_cycles);
    } else if (page->format == FORMAT_CSV) {
        results_write_csv(page->out, results);
    } else if (page->format == FORMAT_JSON) {
        results_write_json(page->out, results);
    } else {
        LIST_EACH (table, results) {
            render_markdown_table(page, *table);
        }
    }
}
