#include "render/agreement_page.h"

#include "analysis/agreement.h"
#include "analysis/verdict.h"
#include "base/text.h"
#include "words/words.h"

static const char *summary(Arena *arena, const Table *table, const Agreement *agreement)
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
                 row->prediction.verdict, row->prediction.cycles, value_known_fixed(row->cycles, 1),
                 value_fixed(item->ratio, 2), row->prediction.evidence);
    }
    page_grid(page, &grid);
    page_paragraph(page, agreement->disagreements.count > 0
                             ? "'dsbench banks' measures the chip's own layouts, and 'dsbench run "
                               "--banks FILE' predicts from them."
                             : "");
}

void render_agreement(Page *page, const Results *results)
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
        page_paragraph(page, summary(page->arena, *table, &agreement));
        write_disagreements(page, *table, &agreement);
    }
}
