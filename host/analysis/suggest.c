#include "analysis/suggest.h"

typedef struct {
    const Results *results;
    const RankTable *ranks;
    double tolerance;
} Evidence;

typedef struct {
    size_t wrong_data;
    size_t contradictions;
} Score;

/* Judges the cells that the entry governs, and notes which side each contradiction wants. */
static Score score_entry(const Evidence *evidence, const uint32_t *entry, Suggestion *suggestion)
{
    Arena scratch = {0};
    RankFindings findings = {0};
    LIST_EACH (table, evidence->results) {
        LIST_EACH (cell, &(*table)->cells) {
            if (rank_table_entry(evidence->ranks, cell->axes->bits, cell->axes->align) == entry) {
                ranks_judge_cell(&scratch, cell, evidence->ranks, evidence->tolerance, &findings);
            }
        }
    }
    Score score = {0};
    LIST_EACH (finding, &findings) {
        const Judgement *judgement = &finding->judgement;
        score.wrong_data += judgement->verdict == VERDICT_WRONG_DATA;
        score.contradictions += judgement->verdict == VERDICT_CONTRADICTED;
        if (verdict_is_finding(judgement->verdict)) {
            const Direction direction = judgement->cell->axes->direction;
            (finding->whole ? suggestion->wants_split : suggestion->wants_whole)[direction] = true;
        }
    }
    arena_free(&scratch);
    return score;
}

/* The lowest rank that keeps the access whole and lets the vectoriser merge every scalar into it.
 */
static uint32_t rank_for_whole(const RankTable *ranks, uint32_t bits, uint32_t align)
{
    uint32_t needed = 2;
    LIST_EACH (piece, ranks) {
        const uint32_t rank = *rank_table_entry(ranks, piece->bits, align);
        if (piece->bits < bits && bits % piece->bits == 0 && rank > needed) {
            needed = rank;
        }
    }
    return needed;
}

static Suggestion settle_entry(const Evidence *evidence, uint32_t bits, uint32_t align)
{
    uint32_t *entry = rank_table_entry(evidence->ranks, bits, align);
    Suggestion suggestion = {bits, align, .old_rank = *entry, .new_rank = *entry};
    Score best = score_entry(evidence, entry, &suggestion);
    const uint32_t candidates[] = {1, rank_for_whole(evidence->ranks, bits, align)};
    for (size_t index = 0; index < COUNT_OF(candidates); index++) {
        *entry = candidates[index];
        const Score score = score_entry(evidence, entry, &suggestion);
        if (score.wrong_data < best.wrong_data ||
            (score.wrong_data == best.wrong_data && score.contradictions == 0 &&
             best.contradictions > 0)) {
            best = score;
            suggestion.new_rank = *entry;
        }
    }
    *entry = suggestion.new_rank;
    suggestion.conflicts = best.wrong_data + best.contradictions > 0;
    suggestion.wrong_either_way = best.wrong_data > 0;
    return suggestion;
}

Suggestions ranks_suggest(Arena *arena, const Results *results, RankTable *ranks, double tolerance)
{
    const Evidence evidence = {results, ranks, tolerance};
    Suggestions suggestions = {0};
    /* Narrowest first, since a width's rank is weighed against those of its pieces. */
    LIST_EACH (row, ranks) {
        for (uint32_t column = 0; column < RANK_ALIGNMENTS; column++) {
            const Suggestion suggestion = settle_entry(&evidence, row->bits, 1U << column);
            if (suggestion.conflicts || suggestion.new_rank != suggestion.old_rank) {
                LIST_PUSH(arena, &suggestions, suggestion);
            }
        }
    }
    return suggestions;
}
