/* Phrases for a cell, a judgement and the tables behind them. Pages, charts and emitted tests all
 * take them from here, so that a case goes by one name everywhere. */
#include "judge/words/judge_words.h"

#include "base/text.h"

const char *const patch_verdict_names[VERDICT_COUNT] = {
    "wrong-data", "slower", "failed", "fallback", "unmeasured", "same", "faster", "not-applicable"};

const char *words_spelled(Arena *arena, const Cell *cell, const Sequence *sequence)
{
    Target target;
    if (sequence == NULL) {
        return "";
    }
    return target_find(cell->table->target, &target) ? sequence_label_on(arena, sequence, &target)
                                                     : sequence->label;
}

const char *words_cost(Arena *arena, const Cell *cell, const Row *row)
{
    return cell_is_predicted(cell) && row_has_time(row) && row->cycles != 0
               ? arena_printf(arena, "%.4g cycle%s", row->cycles, row->cycles == 1 ? "" : "s")
               : words_time(arena, row);
}

const char *words_model_evidence(const Judgement *judgement)
{
    const Row *const sides[] = {judgement->chosen, judgement->rival};
    const char *weakest = "";
    for (Evidence evidence = 0; evidence < EVIDENCE_NONE; evidence++) {
        ARRAY_EACH (row, sides) {
            if (row_has_time(*row) &&
                text_equal((*row)->prediction.lds_evidence, evidence_names[evidence])) {
                weakest = evidence_names[evidence];
            }
        }
    }
    return weakest;
}

const char *words_break_even(Arena *arena, const Judgement *judgement)
{
    const double share = break_even(judgement);
    return share >= 0 ? arena_printf(arena, "%.0f%%", 100 * share) : "";
}

const char *words_tally(Arena *arena, Tally tally, const char *const *names)
{
    static const Verdict order[] = {VERDICT_CONFIRMED,  VERDICT_TIE,           VERDICT_CONTRADICTED,
                                    VERDICT_WRONG_DATA, VERDICT_UNMEASURED,    VERDICT_FALLBACK,
                                    VERDICT_FAILED,     VERDICT_NOT_APPLICABLE};
    const char *words = "";
    ARRAY_EACH (verdict, order) {
        words = words_with_count(arena, words, tally.counts[*verdict], names[*verdict]);
    }
    return *words != '\0' ? words : "nothing to judge";
}

const char *words_other_axes(Arena *arena, const Cell *cell)
{
    return words_variant_without(arena, cell->table, cell->rows[0], ADDRESS_AXES);
}

const char *words_judged_cell(Arena *arena, const Cell *cell)
{
    const Axes *axes = cell->axes;
    const PatternKind kind = cell_pattern(cell);
    const char *pattern = words_pattern(arena, cell);
    if (kind == ADDRESSES_LISTED) {
        pattern = arena_printf(arena, "pattern %s", pattern);
    } else if (cell_is_inferred_conflict_free(cell) ||
               (cell_is_predicted(cell) && !cell->table->patterns_by_row)) {
        pattern = "";
    } else if (kind != ADDRESSES_STRIDED) {
        pattern = arena_printf(arena, "%s addresses", pattern);
    }
    const char *access = arena_printf(arena, "%s, %u-bit %s aligned by %u",
                                      text_join(arena, cell->table->target, ", ", pattern),
                                      axes->bits, direction_names[axes->direction], axes->align);
    return text_join(arena, access, ", ", words_other_axes(arena, cell));
}

const char *words_evidence(Arena *arena, const Judgement *judgement)
{
    const Row *chosen = judgement->chosen;
    const Row *rival = judgement->rival;
    const Cell *cell = judgement->cell;
    if (row_is_wrong(chosen) || row_is_wrong(rival)) {
        const Row *wrong = row_is_wrong(chosen) ? chosen : rival;
        return arena_printf(arena, "%s moves wrong data",
                            words_spelled(arena, cell, wrong->sequence));
    }
    return arena_printf(
        arena, "%s %s %s, %.2f times the %s of %s", words_spelled(arena, cell, chosen->sequence),
        cell_is_predicted(cell) ? "is predicted to take" : "takes", words_cost(arena, cell, chosen),
        judgement->ratio, words_cost(arena, cell, rival),
        words_spelled(arena, cell, rival->sequence));
}

const char *words_flags(Arena *arena, const Judgement *judgement)
{
    const char *chosen = judgement->chosen != NULL ? words_warnings(arena, judgement->chosen) : "";
    const char *rival = judgement->rival != NULL ? words_warnings(arena, judgement->rival) : "";
    return text_join(arena, chosen, "; ", text_equal(chosen, rival) ? "" : rival);
}

static const char *explain_patterns(Arena *arena, const Results *results)
{
    bool has_pattern[ADDRESSES_LISTED + 1] = {0};
    bool inferred = false;
    LIST_EACH (table, results) {
        LIST_EACH (cell, &(*table)->cells) {
            const bool is_inferred = cell_is_inferred_conflict_free(cell);
            inferred |= is_inferred;
            has_pattern[cell_pattern(cell)] |= !is_inferred && cell_is_judged(cell);
        }
    }
    const char *words = inferred ? "LLVM's tables show no bank conflicts, so verdicts on them hold "
                                   "for conflict-free access only."
                                 : "";
    if (has_pattern[ADDRESSES_UNSTATED]) {
        words = text_join(arena, words, " ",
                          "Where the pattern is unstated, the times may include bank conflicts.");
    }
    const bool shared = has_pattern[ADDRESSES_SHARED];
    if (shared || has_pattern[ADDRESSES_DENSE]) {
        words = text_join(
            arena, words, " ",
            "Lanes that share one address never conflict, and dense ones do as in an array.");
    }
    return text_join(
        arena, words, " ",
        shared != has_pattern[ADDRESSES_DENSE] ? "'dsbench run --pattern both' times both." : "");
}

const char *words_times_from(Arena *arena, const Results *results)
{
    enum { MOST_NAMED = 4 };
    const Strings sources = words_sources(arena, results, MOST_NAMED, ": ");
    const char *words = "";
    LIST_EACH (source, &sources) {
        words = text_join(arena, words, " ", arena_printf(arena, "Times for %s.", *source));
    }
    return text_join(arena, words, " ", explain_patterns(arena, results));
}
