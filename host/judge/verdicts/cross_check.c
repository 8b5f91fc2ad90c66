#include "judge/verdicts/cross_check.h"

#include "base/text.h"

/* The same two sequences, in another cell. */
static Judgement same_pair_in(const Cell *cell, const Judgement *judgement, double tolerance)
{
    const Row *rival = judgement->rival;
    return judge(cell, cell_find_sequence(cell, judgement->chosen->sequence),
                 rival != NULL ? cell_find_sequence(cell, rival->sequence) : NULL, tolerance);
}

Holds holds_in_patterns(const Judgement *own, const Judgement *other, double tolerance)
{
    if (!verdict_is_decided(own->verdict) || !verdict_is_decided(other->verdict)) {
        return HOLDS_UNKNOWN;
    }
    if (own->verdict == other->verdict ||
        (verdict_is_loss(own->verdict) && verdict_is_loss(other->verdict))) {
        return HOLDS_IN_BOTH;
    }
    if (own->verdict != VERDICT_TIE && other->verdict != VERDICT_TIE) {
        return HOLDS_WINNER_CHANGES;
    }
    /* A tie with the best rival may hide a win over the one that the choice lost to. */
    const Judgement *tie = own->verdict == VERDICT_TIE ? own : other;
    const Judgement *loss = own->verdict == VERDICT_TIE ? other : own;
    const bool hides_win = loss->verdict == VERDICT_CONTRADICTED &&
                           same_pair_in(tie->cell, loss, tolerance).verdict == VERDICT_CONFIRMED;
    return hides_win ? HOLDS_WINNER_CHANGES : HOLDS_IN_ONE;
}

static const Row *in_array(const Timings *timings, const Cell *cell, const Row *row)
{
    if (row == NULL) {
        return NULL;
    }
    const Axes dense = {row->axes.direction, .align = row->axes.align, .offset = row->axes.offset,
                        .stride = row->sequence->dense_stride, .pattern = ""};
    return predictor_row(timings->predictor, cell->table, dense, row->sequence);
}

/* Conflicts turn the result round. The model's ways are 0 for a misaligned access. */
static bool reverses_in_array(const CrossCheck *check, double tolerance)
{
    const Row *chosen = check->chosen_in_array;
    const Row *rival = check->rival_in_array;
    return row_has_time(chosen) && row_has_time(rival) && chosen->prediction.ways != 0 &&
           rival->prediction.ways > 1 && rival->cycles > chosen->cycles * (1 + tolerance);
}

/* A prediction is never cited against a timing. */
static void add_wins_elsewhere(Arena *arena, const Timings *timings, const Judgement *loss,
                               CrossCheck *check)
{
    Map won = {0};
    const CellList *alike = timings_alike(timings, loss->cell);
    LIST_EACH (other, alike) {
        const char *target = (*other)->table->target;
        if (text_equal(target, loss->cell->table->target) ||
            cell_inferred_axes(*other).stride != cell_inferred_axes(loss->cell).stride ||
            (cell_is_predicted(*other) && !cell_is_predicted(loss->cell))) {
            continue;
        }
        const Judgement there = same_pair_in(*other, loss, timings->tolerance);
        if (there.verdict == VERDICT_CONFIRMED && map_add(arena, &won, target)) {
            LIST_PUSH(arena, &check->wins_elsewhere, there);
        }
    }
}

/* The best of the rival's kind, whole or split, that is aligned wherever llc would use it. */
static const Row *rival_without_luck(const Judgement *loss)
{
    const Cell *cell = loss->cell;
    const Row *rival = NULL;
    EACH (row, cell->rows, cell->count) {
        if (*row != loss->chosen && row_is_one_access(*row) && row_competes(cell, *row) &&
            ((*row)->sequence->count > 1) == (loss->rival->sequence->count > 1) &&
            widest_unaligned_piece((*row)->sequence, (*row)->axes.align) == 0) {
            rival = better_rival(rival, *row);
        }
    }
    return rival;
}

const CrossCheck *cross_check(Arena *arena, const Timings *timings, const Judgement *loss,
                              const Judgement *other_pattern, bool is_patch)
{
    const Cell *cell = loss->cell;
    const double tolerance = timings->tolerance;
    const Holds holds = other_pattern->cell != NULL
                            ? holds_in_patterns(loss, other_pattern, tolerance)
                            : HOLDS_UNKNOWN;
    CrossCheck *check = NEW_COPY(arena, CrossCheck,
                                 {.other_pattern = *other_pattern,
                                  .chosen_in_array = in_array(timings, cell, loss->chosen),
                                  .rival_in_array = in_array(timings, cell, loss->rival),
                                  .without_luck = *loss});
    if (holds == HOLDS_WINNER_CHANGES && other_pattern->verdict == VERDICT_TIE) {
        check->other_pattern = same_pair_in(other_pattern->cell, loss, tolerance);
    }
    add_wins_elsewhere(arena, timings, loss, check);

    check->rests_on_offset =
        loss->rival != NULL &&
        is_aligned_by_luck(loss->rival->sequence, &check->rival_in_array->axes);
    if (check->rests_on_offset) {
        check->without_luck =
            judge(cell, loss->chosen, is_patch ? NULL : rival_without_luck(loss), tolerance);
    }

    const bool slower_without_conflicts =
        loss->verdict == VERDICT_CONTRADICTED &&
        (cell_pattern(cell) == ADDRESSES_SHARED || cell_is_inferred_conflict_free(cell));
    check->should_reverse =
        slower_without_conflicts && holds == HOLDS_UNKNOWN && reverses_in_array(check, tolerance);
    if (!verdict_is_loss(check->without_luck.verdict)) {
        check->caveat = CAVEAT_LUCKY;
    } else if (check->should_reverse ||
               (slower_without_conflicts && holds == HOLDS_WINNER_CHANGES)) {
        check->caveat = CAVEAT_REVERSES;
    }
    return check;
}

/* The row's time at the nearest alignment that suits its sequence; 0 if the table has none. */
static double time_if_aligned(const Table *table, const Row *row)
{
    const Sequence *sequence = row->sequence;
    if (widest_unaligned_piece(sequence, row->axes.align) == 0) {
        return row->seconds.value;
    }
    Axes axes = row->axes;
    for (axes.align *= 2; axes.align <= LARGEST_NATURAL_ALIGNMENT; axes.align *= 2) {
        axes.offset = offset_for_alignment(axes.align, sequence->dense_stride, sequence->start);
        const Cell *cell = table_find_cell(table, &axes);
        const Row *aligned = cell != NULL ? cell_find_footprint(cell, sequence) : NULL;
        if (row_is_comparable(aligned) && widest_unaligned_piece(sequence, axes.align) == 0) {
            return aligned->seconds.value;
        }
    }
    return 0;
}

double break_even(const Judgement *judgement)
{
    const Row *chosen = judgement->chosen;
    const Row *rival = judgement->rival;
    if (judgement->verdict != VERDICT_CONTRADICTED ||
        widest_unaligned_piece(chosen->sequence, chosen->axes.align) == 0) {
        return -1;
    }
    const double chosen_aligned = time_if_aligned(judgement->cell->table, chosen);
    const double rival_aligned = time_if_aligned(judgement->cell->table, rival);
    if (chosen_aligned == 0 || rival_aligned == 0) {
        return -1;
    }
    /* What the choice gains on each aligned access, and loses on each misaligned one. */
    const double gain = MAX(rival_aligned - chosen_aligned, 0);
    const double loss = chosen->seconds.value - rival->seconds.value;
    return gain / (gain + loss);
}

static const Sequence *if_clearly_faster(const Row *row, const Row *other, double tolerance)
{
    return row_has_time(row) && row_has_time(other) &&
                   estimates_differ(row->seconds, other->seconds, tolerance) < 0
               ? row->sequence
               : NULL;
}

const Sequence *full_wave_winner(const Timings *timings, const Cell *cell)
{
    if (!cell_is_inferred_conflict_free(cell)) {
        return NULL;
    }
    const Axes axes = cell_inferred_axes(cell);
    const Row *timed_winner = NULL;
    const Row *predicted_winner = NULL;
    EACH (row, cell->rows, cell->count) {
        if (row_is_one_access(*row) && row_is_comparable(*row)) {
            timed_winner = better_rival(timed_winner, *row);
            predicted_winner =
                better_rival(predicted_winner, predictor_row(timings->predictor, cell->table, axes,
                                                             (*row)->sequence));
        }
    }
    return timed_winner == NULL ? NULL
                                : if_clearly_faster(predicted_winner,
                                                    predictor_row(timings->predictor, cell->table,
                                                                  axes, timed_winner->sequence),
                                                    timings->tolerance);
}

const Sequence *untimed_winner(const Timings *timings, const Judgement *judgement, Probe probe)
{
    const Cell *cell = judgement->cell;
    if ((judgement->verdict != VERDICT_CONFIRMED && judgement->verdict != VERDICT_TIE) ||
        cell->table->source == SOURCE_PUBLISHED || cell_pattern(cell) == ADDRESSES_LISTED) {
        return NULL;
    }
    Predictor *predictor = timings->predictor;
    const Sequences *rivals = predictor_rivals(predictor, probe);
    const Row *best = NULL;
    LIST_EACH (rival, rivals) {
        if (cell_find_sequence(cell, *rival) == NULL && !is_aligned_by_luck(*rival, cell->axes) &&
            !risks_misaligned_bug(cell, *rival)) {
            best = better_rival(best, predictor_row(predictor, cell->table, *cell->axes, *rival));
        }
    }
    return if_clearly_faster(
        best, predictor_row(predictor, cell->table, *cell->axes, judgement->chosen->sequence),
        timings->tolerance);
}
