/* Judging a rank table, and finding the nearest one that the times support. In each cell the rows
 * are sorted into sides, whole or split, and the fastest on the side that the rank picks is set
 * against the fastest on the other. A suggestion tries for each entry the two ranks that change
 * its side, and keeps one only if that ends every contradiction. */
#include "judge/verdicts/ranks.h"

const char *const decision_names[] = {"both", "lowering", "vectoriser", NULL};

/* A finding on lowering, and one on the vectoriser if that chooses otherwise. */
typedef struct {
    Finding items[2];
    size_t count; /* 0 if the cell holds no contiguous access */
} CellFindings;

/* A verdict is on the pieces that a rank leads to. A change of rank has to pay in the end. */
typedef enum { STAGE_RANKED, STAGE_EMITTED } Stage;

/* The fastest row of each kind. */
typedef struct {
    const Row *whole;
    const Row *split;
    const Row *lowered;  /* split into pieces that lowering can make */
    const Row *unmerged; /* split into scalars that the vectoriser leaves apart */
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

/* The vectoriser tries the whole run and then each shorter one. It merges any that ranks at least
 * as high as one scalar. */
static bool stays_unmerged(const RankTable *ranks, uint32_t scalar_bits, const Axes *axes)
{
    const uint32_t scalar_rank = rank_of(ranks, scalar_bits, axes->align);
    bool stays = scalar_rank > 0;
    LIST_EACH (row, ranks) {
        if (row->bits > scalar_bits && row->bits <= axes->bits) {
            stays = stays && rank_of(ranks, row->bits, axes->align) < scalar_rank;
        }
    }
    return stays;
}

static bool lowering_can_make(const Sequence *sequence)
{
    return sequence->narrowest_piece * 8 >= NARROWEST_LOWERED_BITS;
}

/* SILoadStoreOptimizer runs after both decisions, and merges pieces of 32 and 64 bits in pairs.
 * This is the row of what it leaves. Where that has no row, pieces that stay several stand for it.
 */
static const Row *once_merged(const Cell *cell, const Row *row)
{
    SCRATCH_ARENA(scratch);
    const Sequence *merged = after_load_store_optimizer(&scratch, row->sequence);
    const Row *found = cell_find_footprint(cell, merged);
    return found != NULL || merged->count == 1 ? found : row;
}

static Sides find_sides(const Cell *cell, const RankTable *ranks, Stage stage)
{
    Sides sides = {0};
    EACH (row, cell->rows, cell->count) {
        if (!row_is_one_access(*row) || !row_may_be_rival(cell, *row)) {
            continue;
        }
        if ((*row)->sequence->count == 1) {
            sides.whole = better_rival(sides.whole, *row);
            continue;
        }
        const Row *split = stage == STAGE_EMITTED ? once_merged(cell, *row) : *row;
        sides.split = better_rival(sides.split, split);
        if (lowering_can_make((*row)->sequence)) {
            sides.lowered = better_rival(sides.lowered, split);
        }
        const uint32_t scalar_bytes = (*row)->sequence->widest_piece;
        if (scalar_bytes == (*row)->sequence->narrowest_piece &&
            stays_unmerged(ranks, scalar_bytes * 8, cell->axes)) {
            sides.unmerged = better_rival(sides.unmerged, split);
        }
    }
    return sides;
}

static Finding rank_finding(Judgement judgement, const RankTable *ranks, Decision decision,
                            bool whole)
{
    const Row *split = whole ? judgement.rival : judgement.chosen;
    const uint32_t piece_bits = split != NULL ? split->sequence->widest_piece * 8 : 0;
    const Axes *axes = judgement.cell->axes;
    return (Finding){judgement,
                     .ranks = {ranks, decision, whole, rank_of(ranks, axes->bits, axes->align),
                               piece_bits, .piece_rank = rank_of(ranks, piece_bits, axes->align)}};
}

static CellFindings judge_cell(const Cell *cell, const RankTable *ranks, Stage stage,
                               double tolerance)
{
    if (!cell_is_judged(cell)) {
        return (CellFindings){0};
    }
    const char *reason = why_not_applicable(cell, ranks);
    if (reason != NULL) {
        const Judgement none = {.cell = cell, .verdict = VERDICT_NOT_APPLICABLE, .reason = reason};
        return (CellFindings){{{none, .ranks.table = ranks}}, 1};
    }
    const Axes *axes = cell->axes;
    const Sides sides = find_sides(cell, ranks, stage);
    const bool whole =
        axes->bits <= NARROWEST_LOWERED_BITS || rank_of(ranks, axes->bits, axes->align) > 1;
    const Judgement lowering = whole ? judge(cell, sides.whole, sides.split, tolerance)
                                     : judge(cell, sides.lowered, sides.whole, tolerance);
    if (sides.unmerged == NULL || (!whole && lowering_can_make(sides.unmerged->sequence))) {
        return (CellFindings){{rank_finding(lowering, ranks, DECISION_BOTH, whole)}, 1};
    }
    const Judgement vectoriser = judge(cell, sides.unmerged, sides.whole, tolerance);
    return (CellFindings){{rank_finding(lowering, ranks, DECISION_LOWERING, whole),
                           rank_finding(vectoriser, ranks, DECISION_VECTORISER, false)},
                          2};
}

/* The other cell may have no finding on the same decision, which is then unmeasured. */
static Judgement rejudge(const Finding *finding, const Cell *cell, double tolerance)
{
    const CellFindings there = judge_cell(cell, finding->ranks.table, STAGE_RANKED, tolerance);
    const size_t position = finding->ranks.decision == DECISION_VECTORISER ? 1 : 0;
    return position < there.count ? there.items[position].judgement
                                  : judge(cell, NULL, NULL, tolerance);
}

static bool is_merged_again(const Finding *finding, double tolerance)
{
    if (finding->judgement.verdict != VERDICT_CONTRADICTED || !finding->ranks.whole) {
        return false;
    }
    const CellFindings emitted =
        judge_cell(finding->judgement.cell, finding->ranks.table, STAGE_EMITTED, tolerance);
    return emitted.items[0].judgement.verdict != VERDICT_CONTRADICTED;
}

Findings ranks_judge(Arena *arena, const Timings *timings, const RankTable *ranks)
{
    Findings all = {0};
    LIST_EACH (table, &timings->judged) {
        LIST_EACH (cell, &(*table)->cells) {
            CellFindings findings = judge_cell(cell, ranks, STAGE_RANKED, timings->tolerance);
            LIST_EACH (finding, &findings) {
                finding->ranks.merged_again = is_merged_again(finding, timings->tolerance);
                findings_add(arena, &all, timings, *finding, rejudge);
            }
        }
    }
    findings_settle(arena, &all);
    return all;
}

bool rank_is_ignored(const Finding *finding)
{
    return finding->ranks.whole && finding->judgement.cell->axes->bits <= NARROWEST_LOWERED_BITS;
}

bool rank_helps_only_scalars(const Finding *finding)
{
    const RankChoice *ranks = &finding->ranks;
    return ranks->whole && !rank_is_ignored(finding) && ranks->piece_bits != 0 &&
           ranks->piece_bits < NARROWEST_LOWERED_BITS;
}

/* How the cells that one entry of the table governs fare under it. */
typedef struct {
    size_t wrong_data;
    size_t contradictions;
    size_t undecided_cells;
} EntryScore;

static void score_cell(const CellFindings *findings, EntryScore *score, Suggestion *suggestion)
{
    bool decided = false;
    LIST_EACH (finding, findings) {
        const Judgement *judgement = &finding->judgement;
        decided |= verdict_is_decided(judgement->verdict);
        if (verdict_is_loss(judgement->verdict) && !rank_is_ignored(finding)) {
            score->wrong_data += judgement->verdict == VERDICT_WRONG_DATA;
            score->contradictions += judgement->verdict == VERDICT_CONTRADICTED;
            const AccessClass direction = judgement->cell->axes->direction;
            uint32_t *wants =
                finding->ranks.whole ? suggestion->wants_split : suggestion->wants_whole;
            wants[direction] |= 1U << cell_pattern(judgement->cell);
        }
    }
    score->undecided_cells += !decided;
}

/* Judges the cells that the entry governs, and notes which side each contradiction wants. */
static EntryScore score_entry(const Timings *timings, const RankTable *ranks, const uint32_t *entry,
                              Suggestion *suggestion)
{
    EntryScore score = {0};
    LIST_EACH (table, &timings->judged) {
        LIST_EACH (cell, &(*table)->cells) {
            if (rank_table_entry(ranks, cell->axes->bits, cell->axes->align) == entry) {
                const CellFindings findings =
                    judge_cell(cell, ranks, STAGE_EMITTED, timings->tolerance);
                score_cell(&findings, &score, suggestion);
            }
        }
    }
    return score;
}

/* Moving to a side that has no time ends a contradiction, but mends nothing. */
static bool is_better(EntryScore score, EntryScore best)
{
    return score.wrong_data < best.wrong_data ||
           (score.wrong_data == best.wrong_data && score.contradictions == 0 &&
            best.contradictions > 0 && score.undecided_cells <= best.undecided_cells);
}

/* The lowest rank that keeps the access whole and lets the vectoriser merge any scalars to it. */
static uint32_t rank_for_whole(const RankTable *ranks, uint32_t bits, uint32_t align)
{
    uint32_t needed = 2;
    LIST_EACH (piece, ranks) {
        const uint32_t rank = rank_of(ranks, piece->bits, align);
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
    EntryScore best = score_entry(timings, ranks, entry, &suggestion);
    const uint32_t candidates[] = {1, rank_for_whole(ranks, bits, align)};
    ARRAY_EACH (candidate, candidates) {
        *entry = *candidate;
        const EntryScore score = score_entry(timings, ranks, entry, &suggestion);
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

static bool chooses(const CellFindings *findings, const Row *row)
{
    LIST_EACH (finding, findings) {
        if (finding->judgement.chosen == row) {
            return true;
        }
    }
    return false;
}

/* Adds the losses among choices that `other` does not make. True if there is such a choice. */
static bool add_own_losses(Arena *arena, const CellFindings *own, const CellFindings *other,
                           Findings *findings)
{
    bool differs = false;
    LIST_EACH (finding, own) {
        const Judgement *judgement = &finding->judgement;
        if (verdict_is_decided(judgement->verdict) && !chooses(other, judgement->chosen)) {
            differs = true;
            if (verdict_is_loss(judgement->verdict)) {
                LIST_PUSH(arena, findings, *finding);
            }
        }
    }
    return differs;
}

RankEffects ranks_effects(Arena *arena, const Timings *timings, const RankTable *old_ranks,
                          const RankTable *new_ranks)
{
    RankEffects effects = {0};
    LIST_EACH (table, &timings->all) {
        RankEffect *effect =
            GROUP_FOR(arena, &effects, (*table)->target, {.target = (*table)->target});
        LIST_EACH (cell, &(*table)->cells) {
            const CellFindings before =
                judge_cell(cell, old_ranks, STAGE_RANKED, timings->tolerance);
            const CellFindings after =
                judge_cell(cell, new_ranks, STAGE_RANKED, timings->tolerance);
            const bool drops_choice = add_own_losses(arena, &before, &after, &effect->mended);
            const bool makes_choice = add_own_losses(arena, &after, &before, &effect->added);
            effect->changed_cells += drops_choice || makes_choice;
        }
    }
    return effects;
}
