/* A table is printed in one of three layouts. The commit layout is that of LLVM's commit messages,
 * with a line for each row and its remarks in brackets. The Markdown layout has a column for each
 * figure. An instruction table has a layout of its own in both formats: a grid for each class of
 * instructions, with a line for each instruction. results/text_read.c reads the first two back. */
#include "results/pages/results_pages.h"

#include "base/map.h"
#include "base/text.h"
#include "gpu/address/pattern.h"
#include "results/files/files.h"
#include "results/files/printed.h"
#include "results/words/instruction_lines.h"
#include "results/words/words.h"

#include <math.h>
#include <string.h>

enum { WIDEST_LABEL = 72 };

/* A fix may change every other axis of an access. */
#define SAME_ACCESS_AXES (AXIS_BIT(AXIS_PATTERN) | AXIS_BIT(AXIS_WAVES) | AXIS_BIT(AXIS_METRIC))

static const char *prediction_words(Arena *arena, const Table *table,
                                    const RowPrediction *prediction)
{
    if (*prediction->verdict == '\0') {
        return "";
    }
    const char *words = text_join(arena, table->source == SOURCE_PREDICTED ? "" : BANK_PREDICTION,
                                  " ", prediction->verdict);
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

/* "predicted ±20%, few-waves". */
static const char *source_remarks(Arena *arena, const Table *table, const Row *row, bool names_any)
{
    const char *words =
        names_any || source_is_modelled(table->source) ? source_names[table->source] : "";
    if (table->source == SOURCE_PREDICTED && row_has_time(row)) {
        words = arena_printf(arena, "%s " PLUS_MINUS "%.0f%%", words,
                             100 * estimate_spread(row->seconds));
    }
    return text_join(arena, words, ", ", words_warnings(arena, row));
}

static bool has_share_of_wgp(const Table *table)
{
    bool has_share = false;
    LIST_EACH (row, &table->rows) {
        has_share |= (*row)->peak_share != 0;
    }
    return has_share && table->mode == MODE_WGP;
}

const char *unpriced_words(Arena *arena, const Table *table)
{
    size_t unpriced = 0;
    LIST_EACH (row, &table->rows) {
        unpriced += (*row)->status == STATUS_UNPRICED;
    }
    return unpriced == 0
               ? ""
               : arena_printf(arena,
                              "The model has no figure for %zu row%s: no timing of %s on "
                              "%s is published.",
                              unpriced, text_plural(unpriced),
                              unpriced == table->rows.count ? "them" : "their instructions",
                              table->target);
}

/* The rows of an access named X-fixed, or X-fixed-2 and so on, together replace the row of X. */
static Strings gains_of_fixes(Arena *arena, const Table *table)
{
    Map fixed_cycles = {0};
    LIST_EACH (row, &table->rows) {
        const char *name = (*row)->axes.pattern;
        const char *mark = strstr(name, FIXED_PATTERN_MARK);
        if (mark != NULL) {
            Axes before = (*row)->axes;
            before.pattern = arena_copy(arena, name, (size_t)(mark - name));
            *MAP_ITEM(arena, &fixed_cycles, axes_key(arena, &before, ~SAME_ACCESS_AXES), double) +=
                row_is_comparable(*row) && (*row)->cycles != 0 ? (*row)->cycles : NAN;
        }
    }
    Strings gains = {0};
    for (size_t index = 0; fixed_cycles.root != NULL && index < table->rows.count; index++) {
        const Row *row = table->rows.items[index];
        const double *after =
            map_find(&fixed_cycles, axes_key(arena, &row->axes, ~SAME_ACCESS_AXES));
        if (after != NULL && *after > 0 && row_is_comparable(row) && row->cycles != 0) {
            strings_printf(arena, &gains,
                           "%s: %.1f cycles, and %.1f with the fix: %.1f times as fast (%s)",
                           pattern_name_as_word(arena, row->axes.pattern), row->cycles, *after,
                           row->cycles / *after, source_names[table->source]);
        }
    }
    return gains;
}

static void write_footer(Page *page, const Table *table)
{
    const Strings gains = gains_of_fixes(page->arena, table);
    page_list(page, &gains);
    page_paragraph(page, unpriced_words(page->arena, table));
}

/* The commit layout */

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

static const char *remarks(Arena *arena, const Table *table, const Row *row, bool with_cycles)
{
    const char *prediction = prediction_words(arena, table, &row->prediction);
    const char *words = source_remarks(arena, table, row, false);
    if (row->slowdown != 0 && !row_is_dense(row)) {
        words = text_join(arena, words, ", ", arena_printf(arena, "%.2fx dense", row->slowdown));
    }
    if (with_cycles || row_leads_with_cycles(row)) {
        words = text_join(arena, words, ", ", cycle_remarks(arena, row));
    }
    return in_brackets(arena, text_join(arena, words, "; ", prediction));
}

/* One very long text does not push all the other rows apart. */
static int widen(int width, const char *text)
{
    const size_t length = strlen(text);
    return length > (size_t)width && length <= WIDEST_LABEL ? (int)length : width;
}

static void write_commit_table(FILE *out, const Table *table, bool with_cycles)
{
    SCRATCH_ARENA(scratch);
    const Strings header = table_header_lines(&scratch, table);
    LIST_EACH (line, &header) {
        fprintf(out, "%s\n", *line);
    }
    fputc('\n', out);
    Strings cases = {0};
    int label_width = COMMIT_LABEL_WIDTH;
    int case_width = 0;
    LIST_EACH (row, &table->rows) {
        strings_printf(&scratch, &cases, "%s:", words_case(&scratch, table, *row, 2));
        label_width = widen(label_width, (*row)->label);
        case_width = widen(case_width, cases.items[cases.count - 1]);
    }
    for (size_t index = 0; index < cases.count; index++) {
        const Row *row = table->rows.items[index];
        SCRATCH_ARENA(line);
        const char *said = remarks(&line, table, row, with_cycles);
        fprintf(out, "%-*s %-*s %s%s%s\n", label_width, text_one_line(&line, row->label),
                case_width, cases.items[index], words_table_time(&line, table, row, 4),
                *said != '\0' ? "  " : "", said);
    }
    if (with_cycles && has_share_of_wgp(table)) {
        fputs("\n" WGP_PEAK_REMARK "\n", out);
    }
}

/* The instruction table */

static Value cycles_value(Arena *arena, const Row *row)
{
    if (row_has_time(row) && row->cycles != 0) {
        return value_fixed(row->cycles, row->cycles < 1 ? 2 : 1);
    }
    const char *time = words_time(arena, row);
    return value_text(row != NULL && *time == '\0' ? NO_TIME : time);
}

/* A warning names its column, unless it holds for the whole line. */
static const char *warnings_of(Arena *arena, const InstructionLine *line)
{
    const char *named = "";
    const char *first = NULL;
    bool all_alike = true;
    for (Cost cost = 0; cost < COST_COUNT; cost++) {
        const Row *row = line->rows[cost];
        if (!row_has_time(row)) {
            continue;
        }
        const char *words =
            text_join(arena, words_warnings(arena, row), ", ",
                      text_equal(row->clock_source, CLOCK_NOMINAL) ? "nominal clock" : "");
        first = first != NULL ? first : words;
        all_alike &= text_equal(words, first);
        if (*words != '\0') {
            named = text_join(arena, named, "; ",
                              arena_printf(arena, "%s: %s", cost_names[cost], words));
        }
    }
    return all_alike && first != NULL ? first : named;
}

static void write_class(Page *page, const Table *table, const InstructionClass *group,
                        bool with_lanes)
{
    Arena *arena = page->arena;
    const InstructionLines lines = instruction_lines(arena, table, group->direction);
    Grid grid = GRID(arena, group->name, "Case", "Lanes", cost_names[COST_FULL_RATE],
                     cost_names[COST_LATENCY], cost_names[COST_ONE_ADDRESS], "Source", "Warnings");
    LIST_EACH (item, &lines) {
        const InstructionLine *line = *item;
        GRID_ADD(arena, &grid, line->name, line->variant,
                 value_known(with_lanes ? line->lanes : 0));
        for (Cost cost = 0; cost < COST_COUNT; cost++) {
            GRID_ADD(arena, &grid, cycles_value(arena, line->rows[cost]));
        }
        GRID_ADD(arena, &grid, table->source != SOURCE_MEASURED ? source_names[table->source] : "",
                 warnings_of(arena, line));
    }
    page_grid(page, &grid);
}

static void write_instruction_table(Page *page, const Table *table)
{
    Arena *arena = page->arena;
    const Strings header = table_header_lines(arena, table);
    page_lines(page, &header);
    bool with_lanes = false;
    bool timed[COST_COUNT] = {0};
    LIST_EACH (row, &table->rows) {
        with_lanes |= (*row)->axes.lanes != 0;
        timed[row_cost(*row)] = true;
    }
    static const char *const meanings[COST_COUNT] = {
        "many waves at once, with the dense pattern (the lanes side by side).",
        "one wave, which waits for each instruction before the next.",
        "like full rate, with the shared pattern (all lanes on one address)."};
    Strings legend = {0};
    for (Cost cost = 0; cost < COST_COUNT; cost++) {
        if (timed[cost]) {
            LIST_PUSH(arena, &legend, text_join(arena, cost_names[cost], ": ", meanings[cost]));
        }
    }
    page_paragraph(page, arena_printf(arena, "Cycles for one wave's instruction, on one %s.",
                                      mode_unit_name(table->mode)));
    page_lines(page, &legend);
    for (const InstructionClass *group = instruction_classes; group->name != NULL; group++) {
        write_class(page, table, group, with_lanes);
    }
}

/* The Markdown layout */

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
        write_instruction_table(page, table);
        write_footer(page, table);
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
                 words_table_time(arena, table, row, 0), interval_text(arena, row),
                 value_known_fixed(row->slowdown, 2),
                 value_known_fixed(row->gigabytes_per_second, 0),
                 text_join(arena, words_fixed(arena, row->cycles, 1), " ",
                           nominal ? "(nominal clock)" : ""),
                 value_known_fixed(row->bytes_per_clock, 0),
                 row->peak_share != 0 ? arena_printf(arena, "%.0f%%", 100 * row->peak_share) : "",
                 source_remarks(arena, table, row, true),
                 in_brackets(arena, prediction_words(arena, table, &row->prediction)));
    }
    page_grid(page, &grid);
    if (has_share_of_wgp(table)) {
        page_paragraph(page, WGP_PEAK_REMARK);
    }
    write_footer(page, table);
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
            continue;
        }
        if (table_is_instructions(*table)) {
            write_instruction_table(page, *table);
        } else {
            fputs(page->started ? "\n" : "", page->out);
            page->started = true;
            write_commit_table(page->out, *table, with_cycles);
        }
        write_footer(page, *table);
    }
}
