#include "render/report.h"

#include "base/version.h"
#include "render/agreement_page.h"
#include "render/audit_page.h"
#include "render/ranks_page.h"
#include "render/tables.h"
#include "words/verdicts.h"
#include "words/words.h"

#define ABOUT_RANKS                                                                                \
    "LLVM gives each width and alignment a speed rank, which decides whether an access stays one " \
    "instruction or is split. Here the fastest sequence on the side that it picks is set against " \
    "the fastest on the other side. The rank is contradicted if its side is clearly slower."
#define ABOUT_AUDIT                                                                                \
    "llc compiled a small function for each access that was timed. What it emitted is set "        \
    "against the fastest other sequence. Beside each finding stand the instruction selector "      \
    "and the kinds of source that lead to it: one vector access, or adjacent scalars such as i16."

static void write_images(Page *page, const Charts *charts, const void *subject)
{
    LIST_EACH (chart, charts) {
        if (chart->subject == subject && chart->file != NULL) {
            page_image(page, chart->title, chart->file);
        }
    }
}

void render_report(Arena *arena, FILE *out, const Report *report)
{
    Page page = {.arena = arena, .out = out, .format = FORMAT_MARKDOWN, .folds = true};
    page_heading(&page, 1, "LDS timings, and LLVM's choices against them");
    write_sources(&page, report->results);
    page_paragraph(&page, report->no_plots != NULL ? report->no_plots : "");

    page_heading(&page, 2, "Speed ranks");
    if (report->no_ranks != NULL) {
        page_paragraph(&page, report->no_ranks);
    } else {
        page_paragraph(&page, ABOUT_RANKS);
        render_ranks(&page, report->ranks_title, &report->ranks, false);
        write_images(&page, &report->charts, &report->ranks);
    }

    page_heading(&page, 2, "Audit of llc");
    if (report->no_audit != NULL) {
        page_paragraph(&page, report->no_audit);
    } else {
        page_paragraph(&page, ABOUT_AUDIT);
        render_audit(&page, &report->llc, &report->audit, false);
        write_images(&page, &report->charts, &report->audit);
    }

    render_agreement(&page, report->results);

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
