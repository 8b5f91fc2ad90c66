#include "analysis/ranks.h"

const char *const decision_names[] = {"both", "lowering", "vectoriser", NULL};

typedef struct {
    const Row *whole;
    const Row *split;
    const Row *unmerged; /* the best split into scalars that each outrank the whole */
} Sides;

static const char *why_not_applicable(const Cell *cell, const RankTable *ranks)
{
    const Table *table = cell->table;
    const Axes *axes = cell->axes;
    if (target_generation(table->target) < 9) {
        return "before gfx9 LLVM has no unaligned DS access, so these ranks are not used";
    }
    if (table_has_misaligned_bug(table) && axes->bits > 32 &&
        axes->align < power_of_two_at_least(axes->bits / 8)) {
        return "on gfx101x in WGP mode LLVM allows more than 32 bits only at natural alignment";
    }
    if (rank_table_entry(ranks, axes->bits, axes->align) == NULL) {
        return "the rank table has no row for this width";
    }
    return NULL;
}

static uint32_t rank_of(const RankTable *ranks, uint32_t bits, uint32_t align)
{
    const uint32_t *entry = rank_table_entry(ranks, bits, align);
    return entry != NULL ? *entry : 0;
}

static Sides find_sides(const Cell *cell, const RankTable *ranks, uint32_t rank)
{
    Sides sides = {0};
    for (size_t index = 0; index < cell->count; index++) {
        const Row *row = cell->rows[index];
        if (!row_is_one_access(row)) {
            continue;
        }
        if (row->sequence->count == 1) {
            sides.whole = better_row(sides.whole, row);
            continue;
        }
        sides.split = better_row(sides.split, row);
        if (rank_of(ranks, sequence_element_bits(row->sequence), cell->axes->align) > rank) {
            sides.unmerged = better_row(sides.unmerged, row);
        }
    }
    return sides;
}

static RankFinding with_pieces(RankFinding finding, const Row *split, const RankTable *ranks)
{
    for (size_t index = 0; split != NULL && index < split->sequence->count; index++) {
        const uint32_t bits = split->sequence->instructions[index].bytes * 8;
        finding.piece_bits = bits > finding.piece_bits ? bits : finding.piece_bits;
    }
    finding.piece_rank = rank_of(ranks, finding.piece_bits, finding.judgement.cell->axes->align);
    return finding;
}

void ranks_judge_cell(Arena *arena, const Cell *cell, const RankTable *ranks, double tolerance,
                      RankFindings *findings)
{
    if (!cell_is_judged(cell)) {
        return;
    }
    const uint32_t rank = rank_of(ranks, cell->axes->bits, cell->axes->align);
    const char *reason = why_not_applicable(cell, ranks);
    if (reason != NULL) {
        const Judgement none = {.cell = cell, .verdict = VERDICT_NOT_APPLICABLE, .reason = reason};
        LIST_PUSH(arena, findings, (RankFinding){.judgement = none});
        return;
    }
    const Sides sides = find_sides(cell, ranks, rank);
    /* Whatever the vectoriser merges, lowering splits again unless the rank is above 1. */
    const bool whole = rank > 1;
    const bool parts_ways = whole && sides.unmerged != NULL;
    const RankFinding lowering = {.judgement =
                                      whole ? judge(cell, sides.whole, sides.split, tolerance)
                                            : judge(cell, sides.split, sides.whole, tolerance),
                                  .decision = parts_ways ? DECISION_LOWERING : DECISION_BOTH,
                                  .whole = whole,
                                  .rank = rank};
    LIST_PUSH(arena, findings, with_pieces(lowering, sides.split, ranks));
    if (parts_ways) {
        const RankFinding vectoriser = {.judgement =
                                            judge(cell, sides.unmerged, sides.whole, tolerance),
                                        .decision = DECISION_VECTORISER,
                                        .rank = rank};
        LIST_PUSH(arena, findings, with_pieces(vectoriser, sides.unmerged, ranks));
    }
}

static int worst_first(const void *left_item, const void *right_item)
{
    const RankFinding *left = left_item;
    const RankFinding *right = right_item;
    const int order = judgement_compare(&left->judgement, &right->judgement);
    return order != 0 ? order : ORDER(left->decision, right->decision);
}

RankFindings ranks_judge(Arena *arena, const Results *results, const RankTable *ranks,
                         double tolerance)
{
    RankFindings findings = {0};
    LIST_EACH (table, results) {
        LIST_EACH (cell, &(*table)->cells) {
            ranks_judge_cell(arena, cell, ranks, tolerance, &findings);
        }
    }
    LIST_SORT(&findings, worst_first);
    return findings;
}
