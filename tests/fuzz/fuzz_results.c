/* Both readers of results. What they accept must survive a round trip through CSV. */
#include "fuzz.h"

#include "base/output.h"
#include "base/text.h"
#include "judge/pages/judge_pages.h"
#include "results/charts/time_charts.h"
#include "results/compare/compare.h"
#include "results/files/files.h"
#include "results/pages/results_pages.h"

static Bytes render(Arena *arena, const Results *results, Format format)
{
    Draft draft;
    Page page = {.arena = arena, .out = draft_open(&draft), .format = format};
    render_results(&page, results, true);
    return draft_close(arena, &draft);
}

static void analyse(Arena *arena, const Results *results)
{
    RankTable ranks;
    Error error;
    REQUIRE(rank_table_load(arena, NULL, &ranks, &error));
    const Timings timings =
        timings_make(predictor_make(arena), *results, (Results){0}, DEFAULT_TOLERANCE);
    const Review review = {ranks_judge(arena, &timings, &ranks), results, .ranks_title = "ranks"};
    const Comparison comparison = compare_results(arena, results, results, DEFAULT_TOLERANCE);
    Draft draft;
    Page page = {.arena = arena, .out = draft_open(&draft)};
    render_review(&page, &review, false);
    render_comparison(&page, &comparison, false);
    draft_close(arena, &draft);
    Charts charts = {0};
    LIST_EACH (table, results) {
        time_charts_add(arena, *table, QUANTITY_AUTO, &charts);
    }
}

void fuzz_text(Arena *arena, Bytes text)
{
    const char *original = arena_string(arena, text.data);
    Results results = {0};
    Error error;
    if (!results_parse(arena, "input", text, text.size % 2 == 0 ? "gfx900" : NULL, &results,
                       &error)) {
        REQUIRE(error.status == EXIT_BAD_INPUT);
        return;
    }
    render(arena, &results, FORMAT_TEXT);
    render(arena, &results, FORMAT_MARKDOWN);
    render(arena, &results, FORMAT_JSON);
    analyse(arena, &results);
    /* Control characters are written as spaces. */
    if (!text_equal(text_printable(arena, original), original)) {
        return;
    }
    LIST_EACH (table, &results) {
        const Results one = {table, 1};
        Results again = {0};
        REQUIRE(results_parse(arena, "csv", render(arena, &one, FORMAT_CSV), NULL, &again, &error));
        REQUIRE(again.count == 1 && again.items[0]->rows.count == (*table)->rows.count);
        REQUIRE(again.items[0]->source == (*table)->source);
        for (size_t index = 0; index < (*table)->rows.count; index++) {
            REQUIRE(text_equal(again.items[0]->rows.items[index]->label,
                               (*table)->rows.items[index]->label));
            REQUIRE(row_pattern_kind(again.items[0], again.items[0]->rows.items[index]) ==
                    row_pattern_kind(*table, (*table)->rows.items[index]));
        }
    }
}
