#include "analysis/ranks.h"

#include "analysis/answered.h"

const char *const decision_names[] = {"both", "lowering", "vectoriser", NULL};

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

static uint32_t rank_of(const RankTable *ranks, uint32_t bits, uint32_t align)
{
    const uint32_t *entry = rank_table_entry(ranks, bits, align);
    return entry != NULL ? *entry : 0;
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
    for (size_t index = 0; index < sequence->count; index++) {
        if (sequence->instructions[index].bytes * 8 < NARROWEST_LOWERED_BITS) {
            return false;
        }
    }
    return true;
}

static Sides find_sides(const Cell *cell, const RankTable *ranks)
{
    Sides sides = {0};
    for (size_t index = 0; index < cell->count; index++) {
        const Row *row = cell->rows[index];
        if (!row_is_one_access(row) || !row_competes(cell, row)) {
            continue;
        }
        if (row->sequence->count == 1) {
            sides.whole = better_row(sides.whole, row);
            continue;
        }
        sides.split = better_row(sides.split, row);
        if (lowering_can_make(row->sequence)) {
            sides.lowered = better_row(sides.lowered, row);
        }
        if (stays_unmerged(ranks, sequence_element_bits(row->sequence), cell->axes)) {
            sides.unmerged = better_row(sides.unmerged, row);
        }
    }
    return sides;
}

static RankVerdict with_pieces(RankVerdict verdict, const RankTable *ranks)
{
    const Judgement *judgement = &verdict.judgement;
    const Row *split = verdict.whole ? judgement->rival : judgement->chosen;
    for (size_t index = 0; split != NULL && index < split->sequence->count; index++) {
        const uint32_t bits = split->sequence->instructions[index].bytes * 8;
        verdict.piece_bits = bits > verdict.piece_bits ? bits : verdict.piece_bits;
    }
    const Axes *axes = judgement->cell->axes;
    verdict.rank = rank_of(ranks, axes->bits, axes->align);
    verdict.piece_rank = rank_of(ranks, verdict.piece_bits, axes->align);
    return verdict;
}

CellVerdicts ranks_judge_cell(const Cell *cell, const RankTable *ranks, double tolerance)
{
    if (!cell_is_judged(cell)) {
        return (CellVerdicts){0};
    }
    const char *reason = why_not_applicable(cell, ranks);
    if (reason != NULL) {
        const Judgement none = {.cell = cell, .verdict = VERDICT_NOT_APPLICABLE, .reason = reason};
        return (CellVerdicts){{{.judgement = none}}, 1};
    }
    const Axes *axes = cell->axes;
    const Sides sides = find_sides(cell, ranks);
    const bool whole =
        axes->bits <= NARROWEST_LOWERED_BITS || rank_of(ranks, axes->bits, axes->align) > 1;
    const bool decisions_differ =
        sides.unmerged != NULL && (whole || !lowering_can_make(sides.unmerged->sequence));
    const RankVerdict lowering = {.judgement =
                                      whole ? judge(cell, sides.whole, sides.split, tolerance)
                                            : judge(cell, sides.lowered, sides.whole, tolerance),
                                  .decision = decisions_differ ? DECISION_LOWERING : DECISION_BOTH,
                                  .whole = whole};
    CellVerdicts verdicts = {{with_pieces(lowering, ranks)}, 1};
    if (decisions_differ) {
        const RankVerdict vectoriser = {.judgement =
                                            judge(cell, sides.unmerged, sides.whole, tolerance),
                                        .decision = DECISION_VECTORISER};
        verdicts.items[verdicts.count++] = with_pieces(vectoriser, ranks);
    }
    return verdicts;
}

typedef struct {
    const RankTable *ranks;
    size_t position; /* among a cell's verdicts */
} RankQuestion;

static Judgement rejudge(const void *asked, const Cell *cell, double tolerance)
{
    const RankQuestion *question = asked;
    const CellVerdicts verdicts = ranks_judge_cell(cell, question->ranks, tolerance);
    return question->position < verdicts.count ? verdicts.items[question->position].judgement
                                               : judge(cell, NULL, NULL, tolerance);
}

static int worst_first(const void *left_item, const void *right_item)
{
    const RankVerdict *left = left_item;
    const RankVerdict *right = right_item;
    const int order = judgement_compare(&left->judgement, &right->judgement);
    return order != 0 ? order : ORDER(left->decision, right->decision);
}

/* Each table is judged by itself, so only another of its own cells can answer. */
static Question question_of(Arena *arena, const void *item)
{
    const RankVerdict *verdict = item;
    return (Question){&verdict->judgement,
                      arena_printf(arena, "%p %d", (const void *)verdict->judgement.cell->table,
                                   verdict->decision == DECISION_VECTORISER)};
}

RankVerdicts ranks_judge(Arena *arena, const Timings *timings, const RankTable *ranks)
{
    RankVerdicts all = {0};
    LIST_EACH (table, &timings->judged) {
        LIST_EACH (cell, &(*table)->cells) {
            const CellVerdicts verdicts = ranks_judge_cell(cell, ranks, timings->tolerance);
            for (size_t position = 0; position < verdicts.count; position++) {
                RankVerdict verdict = verdicts.items[position];
                verdict.scope = timings_scope(arena, timings, &verdict.judgement, rejudge,
                                              &(RankQuestion){ranks, position});
                LIST_PUSH(arena, &all, verdict);
            }
        }
    }
    DROP_ANSWERED(&all, question_of);
    LIST_SORT(&all, worst_first);
    return all;
}

bool rank_is_ignored(const RankVerdict *verdict)
{
    return verdict->decision != DECISION_VECTORISER && verdict->whole &&
           verdict->judgement.cell->axes->bits <= NARROWEST_LOWERED_BITS;
}
