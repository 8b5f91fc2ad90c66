/* A report is made of the other pages' parts: both summaries, the details behind them, and the
 * timing tables. Only the section on predictions against times is its own. */
#include "render/judge_pages.h"
#include "render/results_pages.h"

#include "analysis/agreement.h"
#include "base/text.h"
#include "base/version.h"
#include "words/judge_words.h"

#define ABOUT_RANKS                                                                                \
    "LLVM gives each width and alignment a speed rank, which decides whether an access stays one " \
    "instruction or is split. Here the fastest sequence on the side that it picks is set against " \
    "the fastest on the other side. The rank is contradicted if its side is clearly slower."
#define ABOUT_AUDIT                                                                                \
    "llc compiled a small function for each access that was timed. What it emitted is set "        \
    "against the fastest other sequence. Beside each finding stand the instruction selector "      \
    "and the kinds of source that lead to it: one vector access, or adjacent scalars such as i16."

static const char *agreement_summary(Arena *arena, const Table *table, const Agreement *agreement)
{
    const size_t judged = agreement->agreeing + agreement->disagreements.count;
    const char *text =
        arena_printf(arena, "%s, %s: predictions and times agree within %g%% in %zu of %zu row%s.",
                     table->target, words_origin(arena, table), DEFAULT_TOLERANCE * 100,
                     agreement->agreeing, judged, text_plural(judged));
    if (agreement->on_floor > 0) {
        text = arena_printf(arena,
                            "%s In %zu of those, a floor above the bank cycles sets the time, and "
                            "would hide a small conflict.",
                            text, agreement->on_floor);
    }
    if (agreement->unjudged > 0) {
        text =
            arena_printf(arena, "%s Left out, as misaligned, unknown or with no usable time: %zu.",
                         text, agreement->unjudged);
    }
    return text_join(arena, text, " ",
                     table->source == SOURCE_SIMULATED
                         ? "The simulator uses the same model, so this says nothing of a GPU."
                         : "");
}

static void write_disagreements(Page *page, const Table *table, const Agreement *agreement)
{
    Arena *arena = page->arena;
    Grid grid = GRID(arena, "Disagrees", "Case", "Predicted", "Bank cycles", "Timed cycles",
                     "Time ÷ expected", "Evidence");
    LIST_EACH (item, &agreement->disagreements) {
        const Row *row = item->row;
        GRID_ADD(arena, &grid, row->label,
                 text_join(arena, words_case(arena, table, row, 0), ", ",
                           table->patterns_by_row ? "" : row_pattern_name(arena, table, row)),
                 row->prediction.verdict, row->prediction.cycles,
                 text_equal(row->clock_source, CLOCK_NOMINAL) && row->cycles != 0
                     ? value_text(arena_printf(arena, "%.1f (nominal clock)", row->cycles))
                     : value_known_fixed(row->cycles, 1),
                 value_fixed(item->ratio, 2), row->prediction.evidence);
    }
    page_grid(page, &grid);
    page_paragraph(page, agreement->disagreements.count > 0
                             ? "'dsbench banks' measures the chip's own layouts, and 'dsbench run "
                               "--banks FILE' predicts from them."
                             : "");
}

/* Writes nothing, not even its heading, if no row has a prediction. */
static void write_agreement(Page *page, const Results *results)
{
    bool started = false;
    LIST_EACH (table, results) {
        const Agreement agreement = agreement_of(page->arena, *table);
        if (agreement.agreeing + agreement.disagreements.count + agreement.unjudged == 0) {
            continue;
        }
        if (!started) {
            page_heading(page, 2, "Predicted bank conflicts against times");
            started = true;
        }
        page_paragraph(page, agreement_summary(page->arena, *table, &agreement));
        write_disagreements(page, *table, &agreement);
    }
}

static void write_images(Page *page, const Charts *charts, const void *subject)
{
    LIST_EACH (chart, charts) {
        if (chart->subject == subject && chart->file != NULL) {
            page_image(page, chart->title, chart->file);
        }
    }
}

static void write_details(Page *page, const char *heading, const char *about, const Review *review)
{
    if (review->findings.count > 0) {
        page_heading(page, 2, heading);
        page_paragraph(page, about);
        review_write_details(page, review);
    }
}

/* Without the caveats and credits, which the page gives once for both reviews. */
static void write_summary(Page *page, const Report *report, const Review *review)
{
    Summary summary = review_summary(page->arena, review);
    summary.caveats = NULL;
    summary_write(page, &summary);
    write_images(page, &report->charts, review);
}

void render_report(Arena *arena, FILE *out, const Report *report)
{
    Page page = {.arena = arena, .out = out, .format = FORMAT_MARKDOWN, .folds = true};
    page_heading(&page, 1, "LDS timings, and LLVM's choices against them");
    page_heading(&page, 2, "Findings");
    if (report->no_verdicts != NULL) {
        page_paragraph(&page, report->no_verdicts);
    } else if (report->no_audit != NULL) {
        page_paragraph(&page, report->no_audit);
        write_summary(&page, report, &report->ranks);
    } else {
        write_summary(&page, report, &report->audit);
        write_summary(&page, report, &report->ranks);
    }
    page_paragraph(&page, text_join(arena, words_times_from(arena, report->results), " ",
                                    report->no_verdicts == NULL ? THROUGHPUT_CAVEAT : ""));
    page_paragraph(&page, report->no_plots != NULL ? report->no_plots : "");
    write_details(&page, "Audit of llc", ABOUT_AUDIT, &report->audit);
    write_details(&page, "Speed ranks", ABOUT_RANKS, &report->ranks);
    write_agreement(&page, report->results);

    page_heading(&page, 2, "Timings");
    LIST_EACH (table, report->results) {
        page_heading(&page, 3,
                     arena_printf(arena, "%s, %s%s", (*table)->target, words_origin(arena, *table),
                                  table_is_instructions(*table) ? ": the instruction table" : ""));
        write_images(&page, &report->charts, *table);
        render_markdown_table(&page, *table);
    }
    page_paragraph(&page, "Written by dsbench " DSBENCH_VERSION ".");
}
