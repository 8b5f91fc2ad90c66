#include "render/ranks_page.h"

#include "render/verdicts.h"
#include "render/words.h"

static const char *sentence(Arena *arena, const RankFinding *finding)
{
    const char *decision = NULL;
    if (finding->decision == DECISION_VECTORISER) {
        decision = "keeps the vectoriser from merging the pieces";
    } else {
        decision = finding->whole ? "keeps it whole" : "splits it";
    }
    const char *pieces = finding->piece_bits == 0
                             ? ""
                             : arena_printf(arena, " (against %u for one %u-bit piece)",
                                            finding->piece_rank, finding->piece_bits);
    return arena_printf(arena, "%s: rank %u%s %s, but %s.",
                        words_cell(arena, finding->judgement.cell), finding->rank, pieces, decision,
                        words_evidence(arena, &finding->judgement));
}

static const char *rank_text(Arena *arena, const RankFinding *finding)
{
    return finding->judgement.reason == NULL ? words_number(arena, finding->rank) : "";
}

static const char *side_text(const RankFinding *finding)
{
    if (finding->judgement.reason != NULL) {
        return "";
    }
    return finding->whole ? "whole" : "split";
}

static void write_csv(Page *page, const RankFindings *findings)
{
    Arena *arena = page->arena;
    Grid grid =
        GRID(arena, CELL_COLUMNS, "rank", "chosen", "rival", "ratio", "verdict", "decision", "side",
             "piece_bits", "piece_rank", "chosen_seconds", "rival_seconds", DETAIL_COLUMNS, "note");
    LIST_EACH (finding, findings) {
        const Judgement *judgement = &finding->judgement;
        add_cell_fields(arena, &grid, judgement->cell);
        GRID_ADD(arena, &grid, rank_text(arena, finding), words_label(judgement->chosen),
                 words_label(judgement->rival), words_fixed(arena, judgement->ratio, 4),
                 verdict_name(judgement->verdict), decision_names[finding->decision],
                 side_text(finding), words_fixed(arena, finding->piece_bits, 0),
                 finding->piece_bits != 0 ? words_number(arena, finding->piece_rank) : "",
                 exact_seconds(arena, judgement->chosen), exact_seconds(arena, judgement->rival));
        add_detail_fields(arena, &grid, judgement->cell);
        GRID_ADD(arena, &grid, words_note(arena, judgement, NULL));
    }
    page_grid(page, &grid);
}

static void write_cells(Page *page, const RankFindings *findings)
{
    Arena *arena = page->arena;
    Grid grid = GRID(arena, "Verdict", "Target", "Direction", "Bits", "Align", "Case", "Rank",
                     "Side", "Decision", "Chosen", "Time", "Rival", "Time", "Ratio", "Table");
    LIST_EACH (finding, findings) {
        const Judgement *judgement = &finding->judgement;
        const Cell *cell = judgement->cell;
        GRID_ADD(arena, &grid, verdict_name(judgement->verdict));
        add_cell_fields(arena, &grid, cell);
        GRID_ADD(arena, &grid, words_variant(arena, cell->table, cell->rows[0]),
                 rank_text(arena, finding), side_text(finding),
                 finding->decision != DECISION_BOTH ? decision_names[finding->decision] : "",
                 words_label(judgement->chosen), words_time(arena, judgement->chosen),
                 words_label(judgement->rival), words_time(arena, judgement->rival),
                 words_fixed(arena, judgement->ratio, 2), words_origin(arena, cell->table));
    }
    page_grid(page, &grid);
}

void render_ranks(Page *page, const char *title, const RankFindings *findings, bool brief)
{
    if (page->format == FORMAT_CSV) {
        write_csv(page, findings);
        return;
    }
    Arena *arena = page->arena;
    Remarks remarks = {0};
    LIST_EACH (finding, findings) {
        remarks_add(arena, &remarks, &finding->judgement, NULL);
        if (verdict_is_finding(finding->judgement.verdict)) {
            LIST_PUSH(arena, &remarks.sentences, sentence(arena, finding));
        }
    }
    page_paragraph(page, arena_printf(arena, "%s: %s.", title,
                                      remarks_tally(arena, remarks.counts, verdict_name)));
    remarks_write_sentences(page, &remarks);
    if (!brief) {
        write_cells(page, findings);
        remarks_write_gaps(page, &remarks);
    }
}
