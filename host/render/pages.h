/* Each command's page. */
#ifndef DSBENCH_RENDER_PAGES_H
#define DSBENCH_RENDER_PAGES_H

#include "analysis/choices.h"
#include "analysis/compare.h"
#include "analysis/ranks.h"
#include "charts/charts.h"
#include "charts/gnuplot.h"
#include "conflicts/fixes.h"
#include "conflicts/forecast.h"
#include "discovery/discovery.h"
#include "page/page.h"
#include "render/scan_warnings.h"
#include "render/summary.h"
#include "results/results.h"
#include "scan/scan.h"

/* tables.c: timing tables, which dsbench reads back with their source. */

void render_markdown_table(Page *page, const Table *table);

/* Commit layout for FORMAT_TEXT, where `with_cycles` adds cycles, bytes per clock and the share of
 * the peak to each row; otherwise Markdown or a results file. */
void render_results(Page *page, const Results *results, bool with_cycles);

/* review_page.c: the page of findings on a rank table, an llc or a patch. */

/* Every verdict, what is left to measure, and each loss with how far it reaches. */
void review_write_details(Page *page, const Review *review);

Summary review_summary(Arena *arena, const Review *review);

/* The details and then the summary, or with `brief` the summary alone. */
void render_review(Page *page, const Review *review, bool brief);

/* choices_page.c: what an llc emits on several targets, with the bank model's predictions. */

#define PREDICTION_CAVEAT                                                                          \
    "Bank cycles are predicted for a dense array, not measured; moving the data or issuing more "  \
    "instructions can hide a difference."

/* Every choice and then the summary, or with `brief` the summary alone. */
void render_choices(Page *page, const ChoiceSurvey *survey, bool brief);

/* For a finding: "two 64-bit reads 576 bytes apart: A takes 8 bank cycles, 2.00 times the 4 of B",
 * or that A is misaligned and was not timed. */
const char *words_loss(Arena *arena, const Pick *pick);

/* compare_page.c: the comparison of two sets of results. */

/* `brief` leaves only the summary, and makes no difference to CSV and JSON. */
void render_comparison(Page *page, const Comparison *comparison, bool brief);

/* How many of a run's rows agree with the cycles published for its chip. Empty if it has no such
 * rows, or is simulated. */
const char *published_cycles_words(Arena *arena, const Table *run);

/* report.c: one Markdown page, with the findings and then the tables and plots behind them. */

typedef struct {
    const Results *results;
    const char *no_verdicts; /* why there are none, or NULL; likewise the others */
    Review ranks;
    Llc llc;
    Review audit;
    const char *no_audit;
    Charts charts; /* those that were drawn have a file */
    const char *no_plots;
} Report;

void render_report(Arena *arena, FILE *out, const Report *report);

/* conflicts_page.c: what `conflicts` prints and draws. */

/* True if the CSV has a column of this name, which a varied name must then not take. */
bool conflicts_has_column(const char *name);

/* A sentence on which lanes meet in which bank, or on the lane that is misaligned; or "". */
const char *worst_part_text(Arena *arena, const WorstPart *part);

/* For people the best candidates, or with `brief` the best one; for programs all of them. */
void render_conflicts(Page *page, const Forecast *forecast, bool brief);

/* Lanes against banks for each access, of the best candidate and the first faulty one. Fails if
 * none has lane groups. */
bool forecast_chart(Arena *arena, const Forecast *forecast, Chart *chart, Error *error);

/* fixes_page.c: what --suggest prints. */

/* The whole page, or a row for each fix; with `brief`, only each region's best. `of_kernels` adds
 * the columns `kernel` and `file`. */
void render_fixes(Page *page, const RemediesList *list, bool of_kernels, bool brief);

/* banks_page.c: the layouts that `banks` found, beside the built-in ones. */

typedef struct {
    const char *mnemonic; /* in the target's spelling */
    Discovery discovery;
    Layout built_in;
} FoundLayout;

typedef LIST(FoundLayout) FoundLayouts;

/* A line for each layout that does not fit, or is not the built-in one. */
Strings found_layouts_remarks(Arena *arena, const FoundLayouts *found);

void render_found_layouts(Page *page, const FoundLayouts *found, const Machine *machine,
                          bool simulated);

/* scan_page.c: what `scan` prints and draws. */

/* For people, each kernel's warnings and then the summary, or with `brief` only that. For programs,
 * a row for each instruction. `baseline` may be NULL. */
void render_scan(Page *page, const Scan *scan, const Baseline *baseline, bool brief);

/* Lanes against banks for the worst warnings. Fails if nothing conflicts or is misaligned. */
bool scan_chart(Arena *arena, const Scan *scan, Chart *chart, Error *error);

/* scan_summary.c: the end of a scan's page, which fits one screen however much was scanned. */

/* `baseline` may be NULL. */
void render_scan_summary(Page *page, const Scan *scan, const Baseline *baseline);

/* Its cycles, whether they are exact, and how many instructions they leave out. */
const char *kernel_totals_text(Arena *arena, const ScannedKernel *kernel);

/* The summary's sentences that no column of a row would show. */
Strings scan_assumptions(Arena *arena, const Scan *scan);

#endif
