#include "render/tables.h"

#include "base/text.h"
#include "render/instruction_table.h"
#include "results/csv.h"
#include "results/table_header.h"
#include "results/text_row.h"
#include "words/words.h"

#include <string.h>

enum { WIDEST_LABEL = 72 };

static const char *time_text(Arena *arena, const Table *table, const Row *row, int width)
{
    if (row_leads_with_cycles(row)) {
        return words_latency(arena, table, row);
    }
    if (row_has_time(row)) {
        return arena_printf(arena, "%*s sec", width, words_seconds(arena, row));
    }
    return row_is_wrong(row) ? status_names[STATUS_WRONG_DATA] : NO_TIME;
}

static const char *cycle_remarks(Arena *arena, const Row *row)
{
    const bool nominal = text_equal(row->clock_source, CLOCK_NOMINAL);
    if (row->cycles == 0 || row_leads_with_cycles(row)) {
        return row->cycles != 0 && nominal ? "nominal clock" : "";
    }
    const char *words =
        arena_printf(arena, "%.1f cycles%s", row->cycles, nominal ? " at nominal clock" : "");
    return row->peak_share == 0 ? words
                                : arena_printf(arena, "%s, %.0f B/clock, %.0f%% of peak", words,
                                               row->bytes_per_clock, 100 * row->peak_share);
}

static const char *prediction_words(Arena *arena, const RowPrediction *prediction)
{
    if (*prediction->verdict == '\0') {
        return "";
    }
    const char *words = arena_printf(arena, PREDICTED ": %s", prediction->verdict);
    if (prediction->ways > 1) {
        words = arena_printf(arena, "%s, %u ways", words, prediction->ways);
    }
    if (prediction->cycles != 0) {
        words = arena_printf(arena, "%s, %u bank cycle%s", words, prediction->cycles,
                             text_plural(prediction->cycles));
    }
    if (prediction->base_cycles != 0 && prediction->cycles > prediction->base_cycles) {
        words = arena_printf(arena, "%s against %u", words, prediction->base_cycles);
    }
    static const char *const measured[] = {"", "counter", "timing", NULL};
    if (text_choice(prediction->evidence, measured) < 0) {
        words = arena_printf(arena, "%s, layout %s", words, prediction->evidence);
    }
    return text_one_line(arena, words);
}

static const char *in_brackets(Arena *arena, const char *words)
{
    return *words != '\0' ? arena_printf(arena, "(%s)", words) : "";
}

static const char *remarks(Arena *arena, const Table *table, const Row *row, bool with_cycles)
{
    const char *prediction = prediction_words(arena, &row->prediction);
    const char *words = table->source == SOURCE_SIMULATED ? source_names[SOURCE_SIMULATED] : "";
    words = text_join(arena, words, ", ", words_warnings(arena, row));
    if (row->slowdown != 0 && !row_is_dense(row)) {
        words = text_join(arena, words, ", ", arena_printf(arena, "%.2fx dense", row->slowdown));
    }
    if (with_cycles || row_leads_with_cycles(row)) {
        words = text_join(arena, words, ", ", cycle_remarks(arena, row));
    }
    return in_brackets(arena, text_join(arena, words, "; ", prediction));
}

static int widen(int width, const char *text)
{
    const size_t length = strlen(text);
    return length > (size_t)width && length <= WIDEST_LABEL ? (int)length : width;
}

static bool has_share_of_wgp(const Table *table)
{
    bool has_share = false;
    LIST_EACH (row, &table->rows) {
        has_share |= (*row)->peak_share != 0;
    }
    return has_share && table->mode == MODE_WGP;
}

static void write_commit_table(FILE *out, const Table *table, bool with_cycles)
{
    Arena scratch = {0};
    const Strings header = table_header_lines(&scratch, table);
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
        const char *said = remarks(&line, table, row, with_cycles);
        fprintf(out, "%-*s %-*s %s%s%s\n", label_width, text_one_line(&line, row->label),
                case_width, cases.items[index], time_text(&line, table, row, 4),
                *said != '\0' ? "  " : "", said);
        arena_free(&line);
    }
    if (with_cycles && has_share_of_wgp(table)) {
        fputs("\n" WGP_PEAK_REMARK "\n", out);
    }
    arena_free(&scratch);
}

/* In the unit that the row leads with. */
static const char *interval_text(Arena *arena, const Row *row)
{
    if (!row_has_time(row) || row->samples < FEWEST_SAMPLES_FOR_INTERVAL) {
        return "";
    }
    const double scale = row_leads_with_cycles(row) ? row->cycles / row->seconds.value : 1;
    return arena_printf(arena, "%.4g to %.4g", row->seconds.low * scale, row->seconds.high * scale);
}

void render_markdown_table(Page *page, const Table *table)
{
    if (table_is_instructions(table)) {
        render_instruction_table(page, table);
        return;
    }
    Arena *arena = page->arena;
    const Strings header = table_header_lines(arena, table);
    page_list(page, &header);
    Grid grid = grid_start(arena, markdown_headings);
    LIST_EACH (item, &table->rows) {
        const Row *row = *item;
        const bool nominal = text_equal(row->clock_source, CLOCK_NOMINAL);
        GRID_ADD(arena, &grid, row->label, words_case(arena, table, row, 0),
                 time_text(arena, table, row, 0), interval_text(arena, row),
                 value_known_fixed(row->slowdown, 2),
                 value_known_fixed(row->gigabytes_per_second, 0),
                 text_join(arena, words_fixed(arena, row->cycles, 1), " ",
                           nominal ? "(nominal clock)" : ""),
                 value_known_fixed(row->bytes_per_clock, 0),
                 row->peak_share != 0 ? arena_printf(arena, "%.0f%%", 100 * row->peak_share) : "",
                 text_join(arena, source_names[table->source], ", ", words_warnings(arena, row)),
                 in_brackets(arena, prediction_words(arena, &row->prediction)));
    }
    page_grid(page, &grid);
    if (has_share_of_wgp(table)) {
        page_paragraph(page, WGP_PEAK_REMARK);
    }
}

void render_results(Page *page, const Results *results, bool with_cycles)
{
    if (page_is_data(page)) {
        results_write(page->out, results, page->format == FORMAT_JSON);
        return;
    }
    LIST_EACH (table, results) {
        if (page->format == FORMAT_MARKDOWN) {
            render_markdown_table(page, *table);
        } else if (table_is_instructions(*table)) {
            render_instruction_table(page, *table);
        } else {
            fputs(page->started ? "\n" : "", page->out);
            page->started = true;
            write_commit_table(page->out, *table, with_cycles);
        }
    }
}
