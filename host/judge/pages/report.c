/* A report is made of the other pages' parts: both summaries, the details behind them, and the
 * timing tables. */
#include "judge/pages/report.h"

#include "base/text.h"
#include "base/version.h"
#include "judge/pages/judge_pages.h"
#include "judge/words/judge_words.h"
#include "results/pages/results_pages.h"

#define ABOUT_RANKS                                                                                \
    "LLVM gives each width and alignment a speed rank, which decides whether an access stays one " \
    "instruction or is split. Here the fastest sequence on the side that it picks is set against " \
    "the fastest on the other side. The rank is contradicted if its side is clearly slower."
#define ABOUT_AUDIT                                                                                \
    "llc compiled a small function for each access that has a row. What it emitted is set "        \
    "against the fastest other sequence. Beside each finding stand the instruction selector "      \
    "and the kinds of source that lead to it: one vector access, adjacent scalars such as i16, "   \
    "or a memcpy."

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

/* Without the notes, caveats and credits, which the page gives once for both reviews. */
static void write_summary(Page *page, const Report *report, const Review *review, Strings *notes)
{
    Summary summary = review_summary(page->arena, review);
    LIST_EACH (note, &summary.notes) {
        strings_add(page->arena, notes, *note);
    }
    summary.notes = (Strings){0};
    summary.caveats = NULL;
    summary_write(page, &summary);
    write_images(page, &report->charts, review);
}

void render_report(Arena *arena, FILE *out, const Report *report)
{
    Page page = {.arena = arena, .out = out, .format = FORMAT_MARKDOWN, .folds = true};
    const bool is_predicted = results_count_predicted(report->results) == report->results->count;
    page_heading(&page, 1,
                 is_predicted ? "Predicted LDS times, and LLVM's choices against them"
                              : "LDS timings, and LLVM's choices against them");
    page_heading(&page, 2, "Findings");
    Strings notes = {0};
    if (report->no_verdicts != NULL) {
        page_paragraph(&page, report->no_verdicts);
    } else if (report->no_audit != NULL) {
        page_paragraph(&page, report->no_audit);
        write_summary(&page, report, &report->ranks, &notes);
    } else {
        write_summary(&page, report, &report->audit, &notes);
        write_summary(&page, report, &report->ranks, &notes);
    }
    LIST_EACH (note, &notes) {
        page_paragraph(&page, *note);
    }
    page_paragraph(&page, text_join(arena, words_times_from(arena, report->results), " ",
                                    report->no_verdicts == NULL ? THROUGHPUT_CAVEAT : ""));
    page_paragraph(&page, report->no_plots != NULL ? report->no_plots : "");
    write_details(&page, "Audit of llc", ABOUT_AUDIT, &report->audit);
    write_details(&page, "Speed ranks", ABOUT_RANKS, &report->ranks);
    render_agreement(&page, report->results);

    page_heading(&page, 2, is_predicted ? "Predicted times" : "Timings");
    LIST_EACH (table, report->results) {
        page_heading(&page, 3,
                     arena_printf(arena, "%s, %s%s", (*table)->target, words_origin(arena, *table),
                                  table_is_instructions(*table) ? ": the instruction table" : ""));
        write_images(&page, &report->charts, *table);
        render_markdown_table(&page, *table);
    }
    page_paragraph(&page, "Written by dsbench " DSBENCH_VERSION ".");
}
