/* A run set against the cost model: a note after the run, and a section of the report. */
#include "results/pages/results_pages.h"

#include "base/text.h"
#include "results/compare/agreement.h"
#include "results/words/words.h"

static const char *case_words(Arena *arena, const Table *table, const Row *row)
{
    return text_join(arena, words_case(arena, table, row, 0), ", ",
                     table->patterns_by_row ? "" : row_pattern_name(arena, table, row));
}

static const char *summary_words(Arena *arena, const Table *table, const ModelAgreement *agreement)
{
    const size_t judged = agreement->agreeing + agreement->misses.count;
    if (judged == 0) {
        return "";
    }
    const char *words =
        arena_printf(arena, "%zu of %zu row%s within %g%% of the cost model%s", agreement->agreeing,
                     judged, judged == 1 ? " is" : "s are", 100 * MODEL_TOLERANCE,
                     table->source == SOURCE_SIMULATED ? ", which the simulator uses too" : "");
    if (agreement->unjudged > 0) {
        words = arena_printf(arena, "%s (%zu more could not be held against it)", words,
                             agreement->unjudged);
    }
    if (agreement->misses.count == 0) {
        return words;
    }
    const ModelMiss *worst = &agreement->misses.items[0];
    return arena_printf(arena, "%s; the worst is %s %s, at %.1f cycles for a predicted %.1f", words,
                        worst->row->label, case_words(arena, table, worst->row), worst->row->cycles,
                        worst->prediction.lds_cycles);
}

const char *agreement_words(Arena *arena, const Table *run)
{
    const ModelAgreement agreement = model_agreement(arena, run);
    return summary_words(arena, run, &agreement);
}

static void write_misses(Page *page, const Table *table, const ModelAgreement *agreement)
{
    Arena *arena = page->arena;
    Grid grid = GRID(arena, "Disagrees", "Case", "Timed cycles", "Predicted", "Ratio", "Evidence");
    bool has_bank_verdict = false;
    LIST_EACH (miss, &agreement->misses) {
        GRID_ADD(arena, &grid, miss->row->label, case_words(arena, table, miss->row),
                 value_fixed(miss->row->cycles, 1), value_fixed(miss->prediction.lds_cycles, 1),
                 value_fixed(miss->ratio, 2), miss->prediction.lds_evidence);
        has_bank_verdict |= miss->row->prediction.ways != 0;
    }
    page_grid(page, &grid);
    page_paragraph(page, has_bank_verdict
                             ? "'dsbench banks' measures the chip's own layouts, and 'dsbench run "
                               "--banks FILE' predicts from them."
                             : "");
}

void render_agreement(Page *page, const Results *results)
{
    Arena *arena = page->arena;
    bool started = false;
    LIST_EACH (table, results) {
        const ModelAgreement agreement = model_agreement(arena, *table);
        const char *summary = summary_words(arena, *table, &agreement);
        if (*summary == '\0') {
            continue;
        }
        if (!started) {
            page_heading(page, 2, "Times against the cost model");
            started = true;
        }
        page_paragraph(page, arena_printf(arena, "%s, %s: %s.", (*table)->target,
                                          words_origin(arena, *table), summary));
        write_misses(page, *table, &agreement);
    }
}
