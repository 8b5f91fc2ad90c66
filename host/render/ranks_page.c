#include "render/ranks_page.h"

#include "render/remarks.h"
#include "words/verdicts.h"
#include "words/words.h"

static const char *decision_words(Arena *arena, const RankVerdict *verdict)
{
    if (rank_is_ignored(verdict)) {
        return arena_printf(arena, "LLVM never splits %d bits or fewer", NARROWEST_LOWERED_BITS);
    }
    const char *effect = verdict->whole ? "keeps it whole" : "splits it";
    return arena_printf(
        arena, "rank %u%s %s", verdict->rank,
        verdict->piece_bits == 0 ? ""
                                 : arena_printf(arena, " (against %u for one %u-bit piece)",
                                                verdict->piece_rank, verdict->piece_bits),
        verdict->decision == DECISION_VECTORISER ? "keeps the vectoriser from merging the pieces"
                                                 : effect);
}

static const char *advice(Arena *arena, const RankVerdict *verdict)
{
    if (!verdict->whole || verdict->piece_bits == 0 ||
        verdict->piece_bits >= NARROWEST_LOWERED_BITS || rank_is_ignored(verdict)) {
        return "";
    }
    return arena_printf(
        arena,
        "A lower rank would help only adjacent %u-bit scalars, since LLVM never splits a dword.",
        verdict->piece_bits);
}

static void add_finding(Arena *arena, Remarks *remarks, const RankVerdict *verdict)
{
    const Judgement *judgement = &verdict->judgement;
    const char *sentence =
        arena_printf(arena, "%s: %s, but %s.", words_judged_cell(arena, judgement->cell),
                     decision_words(arena, verdict), words_evidence(arena, judgement));
    remarks_add_finding(arena, remarks, sentence, advice(arena, verdict), judgement,
                        &verdict->scope);
}

static Value value_rank(const RankVerdict *verdict)
{
    return verdict->judgement.reason == NULL ? value_whole(verdict->rank) : value_unknown();
}

static const char *side_name(const RankVerdict *verdict)
{
    if (verdict->judgement.reason != NULL) {
        return "";
    }
    return verdict->whole ? "whole" : "split";
}

static void write_data(Page *page, const RankVerdicts *verdicts)
{
    Arena *arena = page->arena;
    Grid grid = GRID(arena, CELL_COLUMNS, "rank", "chosen", "rival", "ratio", "verdict", "decision",
                     "side", "piece_bits", "piece_rank", "chosen_seconds", "rival_seconds",
                     DETAIL_COLUMNS, "note", SCOPE_COLUMNS);
    LIST_EACH (verdict, verdicts) {
        const Judgement *judgement = &verdict->judgement;
        add_cell_fields(arena, &grid, judgement->cell);
        GRID_ADD(arena, &grid, value_rank(verdict), words_label(judgement->chosen),
                 words_label(judgement->rival), value_known_fixed(judgement->ratio, 4),
                 verdict_name(judgement->verdict), decision_names[verdict->decision],
                 side_name(verdict), value_known(verdict->piece_bits),
                 verdict->piece_bits != 0 ? value_whole(verdict->piece_rank) : value_unknown(),
                 value_seconds(judgement->chosen), value_seconds(judgement->rival));
        add_detail_fields(arena, &grid, judgement->cell);
        GRID_ADD(arena, &grid, words_note(arena, judgement, NULL));
        add_scope_fields(arena, &grid, judgement, &verdict->scope);
    }
    page_grid(page, &grid);
}

static void write_cells(Page *page, const RankVerdicts *verdicts)
{
    Arena *arena = page->arena;
    Grid grid = GRID(arena, "Verdict", "Target", "AccessClass", "Bits", "Align", "Pattern", "Case",
                     "Rank", "Side", "Decision", "Chosen", "Time", "Rival", "Time", "Ratio",
                     "Other pattern", "Table");
    LIST_EACH (verdict, verdicts) {
        const Judgement *judgement = &verdict->judgement;
        const Cell *cell = judgement->cell;
        GRID_ADD(arena, &grid, verdict_name(judgement->verdict));
        add_cell_fields(arena, &grid, cell);
        GRID_ADD(arena, &grid, words_pattern(arena, cell), words_other_axes(arena, cell),
                 value_rank(verdict), side_name(verdict),
                 verdict->decision != DECISION_BOTH ? decision_names[verdict->decision] : "",
                 words_label(judgement->chosen), words_time(arena, judgement->chosen),
                 words_label(judgement->rival), words_time(arena, judgement->rival),
                 value_known_fixed(judgement->ratio, 2),
                 words_other_pattern(arena, judgement, &verdict->scope, verdict_name),
                 words_origin(arena, cell->table));
    }
    page_grid(page, &grid);
}

void render_ranks(Page *page, const char *title, const RankVerdicts *verdicts, bool brief)
{
    if (page_is_data(page)) {
        write_data(page, verdicts);
        return;
    }
    Arena *arena = page->arena;
    Remarks remarks = {0};
    LIST_EACH (verdict, verdicts) {
        remarks_add(arena, &remarks, &verdict->judgement, NULL);
        if (verdict_is_finding(verdict->judgement.verdict)) {
            add_finding(arena, &remarks, verdict);
        }
    }
    page_paragraph(page, arena_printf(arena, "%s: %s.", title,
                                      words_tally(arena, remarks.counts, verdict_name)));
    remarks_write_findings(page, &remarks, "");
    if (!brief) {
        write_cells(page, verdicts);
        remarks_write_gaps(page, &remarks);
    }
}
