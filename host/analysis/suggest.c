#include "analysis/suggest.h"

#include "base/text.h"

typedef struct {
    size_t wrong_data;
    size_t contradictions;
    size_t undecided_cells;
} Score;

static void score_cell(const CellVerdicts *verdicts, Score *score, Suggestion *suggestion)
{
    bool decided = false;
    for (size_t index = 0; index < verdicts->count; index++) {
        const RankVerdict *verdict = &verdicts->items[index];
        const Judgement *judgement = &verdict->judgement;
        decided |= verdict_is_decided(judgement->verdict);
        if (verdict_is_finding(judgement->verdict) && !rank_is_ignored(verdict)) {
            score->wrong_data += judgement->verdict == VERDICT_WRONG_DATA;
            score->contradictions += judgement->verdict == VERDICT_CONTRADICTED;
            const AccessClass direction = judgement->cell->axes->direction;
            (verdict->whole ? suggestion->wants_split : suggestion->wants_whole)[direction] |=
                1U << cell_pattern(judgement->cell);
        }
    }
    score->undecided_cells += !decided;
}

/* Judges the cells that the entry governs, and notes which side each contradiction wants. */
static Score score_entry(const Timings *timings, const RankTable *ranks, const uint32_t *entry,
                         Suggestion *suggestion)
{
    Score score = {0};
    LIST_EACH (table, &timings->judged) {
        LIST_EACH (cell, &(*table)->cells) {
            if (rank_table_entry(ranks, cell->axes->bits, cell->axes->align) == entry) {
                const CellVerdicts verdicts = ranks_judge_cell(cell, ranks, timings->tolerance);
                score_cell(&verdicts, &score, suggestion);
            }
        }
    }
    return score;
}

/* Moving to a side that has no time ends a contradiction, but mends nothing. */
static bool is_better(Score score, Score best)
{
    return score.wrong_data < best.wrong_data ||
           (score.wrong_data == best.wrong_data && score.contradictions == 0 &&
            best.contradictions > 0 && score.undecided_cells <= best.undecided_cells);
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

static Suggestion settle_entry(const Timings *timings, RankTable *ranks, uint32_t bits,
                               uint32_t align)
{
    uint32_t *entry = rank_table_entry(ranks, bits, align);
    Suggestion suggestion = {bits, align, .old_rank = *entry, .new_rank = *entry};
    Score best = score_entry(timings, ranks, entry, &suggestion);
    const uint32_t candidates[] = {1, rank_for_whole(ranks, bits, align)};
    for (size_t index = 0; index < COUNT_OF(candidates); index++) {
        *entry = candidates[index];
        const Score score = score_entry(timings, ranks, entry, &suggestion);
        if (is_better(score, best)) {
            best = score;
            suggestion.new_rank = *entry;
        }
    }
    *entry = suggestion.new_rank;
    suggestion.conflicts = best.wrong_data + best.contradictions > 0;
    suggestion.wrong_either_way = best.wrong_data > 0;
    return suggestion;
}

Suggestions ranks_suggest(Arena *arena, const Timings *timings, RankTable *ranks)
{
    Suggestions suggestions = {0};
    /* Narrowest first, since a width's rank is weighed against those of its pieces. */
    LIST_EACH (row, ranks) {
        for (uint32_t column = 0; column < RANK_ALIGNMENTS; column++) {
            const Suggestion suggestion = settle_entry(timings, ranks, row->bits, 1U << column);
            if (suggestion.conflicts || suggestion.new_rank != suggestion.old_rank) {
                LIST_PUSH(arena, &suggestions, suggestion);
            }
        }
    }
    return suggestions;
}

static bool chooses(const CellVerdicts *verdicts, const Row *row)
{
    for (size_t index = 0; index < verdicts->count; index++) {
        if (verdicts->items[index].judgement.chosen == row) {
            return true;
        }
    }
    return false;
}

/* Adds the findings on choices that `other` does not make. True if there is such a choice. */
static bool add_own_findings(Arena *arena, const CellVerdicts *own, const CellVerdicts *other,
                             RankVerdicts *findings)
{
    bool differs = false;
    for (size_t index = 0; index < own->count; index++) {
        const Judgement *judgement = &own->items[index].judgement;
        if (verdict_is_decided(judgement->verdict) && !chooses(other, judgement->chosen)) {
            differs = true;
            if (verdict_is_finding(judgement->verdict)) {
                LIST_PUSH(arena, findings, own->items[index]);
            }
        }
    }
    return differs;
}

static RankEffect *effect_on(Arena *arena, RankEffects *effects, const char *target)
{
    LIST_EACH (effect, effects) {
        if (text_equal(effect->target, target)) {
            return effect;
        }
    }
    LIST_PUSH(arena, effects, (RankEffect){.target = target});
    return &effects->items[effects->count - 1];
}

RankEffects ranks_effects(Arena *arena, const Timings *timings, const RankTable *old_ranks,
                          const RankTable *new_ranks)
{
    RankEffects effects = {0};
    const Results *const parts[] = {&timings->judged, &timings->background};
    for (size_t part = 0; part < COUNT_OF(parts); part++) {
        LIST_EACH (table, parts[part]) {
            RankEffect *effect = effect_on(arena, &effects, (*table)->target);
            LIST_EACH (cell, &(*table)->cells) {
                const CellVerdicts before = ranks_judge_cell(cell, old_ranks, timings->tolerance);
                const CellVerdicts after = ranks_judge_cell(cell, new_ranks, timings->tolerance);
                const bool leaves = add_own_findings(arena, &before, &after, &effect->mended);
                const bool takes = add_own_findings(arena, &after, &before, &effect->added);
                effect->changed_cells += leaves || takes;
            }
        }
    }
    return effects;
}
