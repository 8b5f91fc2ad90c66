/* Names for an llc and its choices, then the cause of a loss, then how far a loss reaches.
 * A cause is worded from the data alone: which selectors made the choice, the kind of probe, and
 * how the chosen sequence differs from its rival. Losses that get the same words have one cause. */
#include "words/judge_words.h"

#include "base/text.h"

const char *words_subject(Arena *arena, const Llc *llc, const Llc *baseline)
{
    const char *from = baseline != NULL ? arena_printf(arena, "From LLVM %s (%s) to ",
                                                       baseline->version, baseline->path)
                                        : "";
    return arena_printf(arena, "%sLLVM %s (%s), for %s", from, llc->version, llc->path,
                        text_join(arena, llc->triple, " with ", llc->mattr));
}

const char *words_choice(const Choice *choice)
{
    return choice->sequence != NULL ? choice->sequence->label : "";
}

const char *words_chosen(const Finding *finding)
{
    return finding->choice != NULL ? words_choice(finding->choice)
                                   : words_label(finding->judgement.chosen);
}

const char *words_rival(const Finding *finding)
{
    return finding->baseline != NULL ? words_choice(finding->baseline)
                                     : words_label(finding->judgement.rival);
}

const char *words_test_file(Arena *arena, const Choice *choice)
{
    const Codegen *codegen = &choice->codegen;
    return arena_printf(arena, "%s%s-%s-%s.ll", codegen->target, codegen->cu_mode ? "-cu" : "",
                        selector_names[codegen->selector], probe_name(arena, choice->probe));
}

const char *words_probe_group(Arena *arena, const Choices *group)
{
    const char *kinds[SELECTOR_COUNT] = {"", ""};
    LIST_EACH (choice, group) {
        const Selector selector = (*choice)->codegen.selector;
        kinds[selector] =
            text_join(arena, kinds[selector], ", ", probe_kind(arena, (*choice)->probe));
    }
    if (group->count > 0 && text_equal(kinds[SELECTOR_SDAG], kinds[SELECTOR_GISEL])) {
        return arena_printf(arena, "both: %s", kinds[SELECTOR_SDAG]);
    }
    const char *words = "";
    for (Selector selector = 0; selector < SELECTOR_COUNT; selector++) {
        if (*kinds[selector] != '\0') {
            words = text_join(arena, words, "; ",
                              text_join(arena, selector_names[selector], ": ", kinds[selector]));
        }
    }
    return words;
}

const Choice *probe_group_witness(const Choices *group, const Sequence *rival)
{
    const uint32_t piece_bits = rival != NULL ? rival->widest_piece * 8 : NARROWEST_LOWERED_BITS;
    const uint32_t wanted = piece_bits < NARROWEST_LOWERED_BITS ? piece_bits : PROBE_VECTOR;
    LIST_EACH (choice, group) {
        if ((*choice)->probe.scalar_bits == wanted) {
            return *choice;
        }
    }
    return group->items[0];
}

static const char *with_fewer_instructions(Probe probe, const Sequence *chosen)
{
    const bool misaligned = widest_unaligned_piece(chosen, probe.align) != 0;
    if (probe.distance != 0) {
        return "merges two scalars from one base into a two-address instruction";
    }
    if (probe.scalar_bits != PROBE_VECTOR) {
        return misaligned ? "merges adjacent scalars into a misaligned access"
                          : "merges adjacent scalars";
    }
    if (chosen->count > 1) {
        return "splits an access into pieces that are too wide";
    }
    return misaligned ? "keeps a misaligned access whole" : "keeps an aligned access whole";
}

/* How the choice differs from the rival. */
static const char *mistake(Probe probe, const Sequence *chosen, const Sequence *rival)
{
    if (rival == NULL) {
        return "emits a sequence that moves wrong data";
    }
    if (rival->bytes > chosen->bytes) {
        return "keeps a read narrow where its alignment allows a wider one";
    }
    if (chosen->count < rival->count) {
        return with_fewer_instructions(probe, chosen);
    }
    if (chosen->count > rival->count) {
        return probe.scalar_bits != PROBE_VECTOR ? "leaves scalars unmerged"
                                                 : "splits an access into too many pieces";
    }
    if (chosen->count > 1) {
        return "splits an access into the wrong pieces";
    }
    return chosen->widest_piece < rival->widest_piece
               ? "prefers a two-address instruction to one wide access"
               : "prefers one wide access to a two-address instruction";
}

const char *words_cause(Arena *arena, const Choice *witness, const Sequence *rival)
{
    const Probe probe = witness->probe;
    const Sequence *chosen = witness->sequence;
    const Sequence *other = witness->other_selector->sequence;
    const char *deed = mistake(probe, chosen, rival);
    const char *selector = selector_full_names[witness->codegen.selector];
    if (other == NULL) {
        return arena_printf(arena, "%s %s", selector, deed);
    }
    if (choice_selectors_disagree(witness) &&
        (rival == NULL || text_equal(other->text, rival->text) ||
         !text_equal(mistake(probe, other, rival), deed))) {
        return arena_printf(arena, "%s %s, unlike %s", selector, deed,
                            selector_full_names[witness->other_selector->codegen.selector]);
    }
    /* Both selectors do it, so a pass that they share is to blame if scalars were merged. */
    const bool merges = rival != NULL && chosen->count < rival->count;
    const char *agent = "Each selector";
    if (merges && probe.distance != 0) {
        agent = "SILoadStoreOptimizer";
    } else if (merges && probe.scalar_bits != PROBE_VECTOR &&
               chosen->widest_piece * 8 > probe.scalar_bits) {
        agent = "The vectoriser";
    }
    return arena_printf(arena, "%s %s", agent, deed);
}

static const char *in_other_pattern(Arena *arena, const Finding *loss)
{
    static const char *const leads[HOLDS_COUNT] = {[HOLDS_IN_BOTH] = "Holds in both patterns",
                                                   [HOLDS_IN_ONE] = "Holds in this pattern only",
                                                   [HOLDS_WINNER_CHANGES] =
                                                       "The winner changes with the pattern"};
    const Judgement *other = &loss->reach->other_pattern;
    if (loss->holds == HOLDS_UNKNOWN) {
        return arena_printf(arena, "Not measured with %s addresses.",
                            words_pattern(arena, other->cell));
    }
    const bool rival_changes =
        loss->holds == HOLDS_IN_BOTH && other->verdict == VERDICT_CONTRADICTED &&
        !text_equal(words_label(loss->judgement.rival), words_label(other->rival));
    return arena_printf(arena, "%s%s: with %s addresses, %s.", leads[loss->holds],
                        rival_changes ? ", against another rival" : "",
                        words_pattern(arena, other->cell), words_evidence(arena, other));
}

static const char *side_in_array(Arena *arena, const Row *row, const ArrayCost *cost)
{
    if (row == NULL) {
        return "";
    }
    if (cost->misaligned || cost->ways == 0) {
        return arena_printf(arena, "%s %s", row->label,
                            cost->misaligned ? "is misaligned" : "has no known bank layout");
    }
    return arena_printf(arena, "%s %s (%u bank cycles)", row->label,
                        cost->ways == 1 ? "has no conflict"
                                        : arena_printf(arena, "conflicts %u ways", cost->ways),
                        cost->cycles);
}

static const char *in_array(Arena *arena, const Finding *loss)
{
    const Judgement *judgement = &loss->judgement;
    const ArrayCost *chosen = &loss->reach->chosen_in_array;
    const ArrayCost *rival = &loss->reach->rival_in_array;
    if (chosen->misaligned && rival->misaligned) {
        return arena_printf(
            arena, "In an array, %s and %s are both misaligned, which the bank model cannot price.",
            words_label(judgement->chosen), words_label(judgement->rival));
    }
    const bool assumed = array_cost_evidence(chosen, rival) == EVIDENCE_ASSUMED;
    return arena_printf(arena, "In an array (predicted%s), %s%s.",
                        assumed ? ", from an assumed layout" : "",
                        text_join(arena, side_in_array(arena, judgement->chosen, chosen), " and ",
                                  side_in_array(arena, judgement->rival, rival)),
                        loss->reach->should_reverse ? ", which should reverse this finding" : "");
}

static const char *win_elsewhere(Arena *arena, const Finding *loss, const Judgement *win)
{
    const Table *table = win->cell->table;
    /* The page credits only the tables that it judges. */
    const bool credited = text_equal(table->credit, loss->judgement.cell->table->credit);
    const char *origin =
        text_join(arena, words_origin(arena, table), ", ",
                  loss->holds == HOLDS_IN_BOTH ? words_pattern(arena, win->cell) : "");
    return arena_printf(arena, "The same choice wins on %s (%s): %s.", table->target,
                        text_join(arena, origin, "; credit: ", credited ? "" : table->credit),
                        words_evidence(arena, win));
}

static const char *flagged_row(Arena *arena, const Row *row)
{
    const char *warnings = row != NULL ? words_warnings(arena, row) : "";
    return *warnings != '\0'
               ? arena_printf(arena, "The row of %s is flagged: %s.", row->label, warnings)
               : "";
}

void add_reach(Arena *arena, Strings *lines, const Finding *loss, bool with_other_pattern)
{
    strings_add(arena, lines, flagged_row(arena, loss->judgement.chosen));
    strings_add(arena, lines, flagged_row(arena, loss->judgement.rival));
    if (with_other_pattern && loss->other_pattern.cell != NULL) {
        strings_add(arena, lines, in_other_pattern(arena, loss));
    }
    strings_add(arena, lines, in_array(arena, loss));
    if (loss->reach->rests_on_offset) {
        strings_add(
            arena, lines,
            arena_printf(arena,
                         "%s is aligned only by the luck of offset %u. A compiler that knows "
                         "just the alignment cannot count on that.",
                         words_label(loss->judgement.rival), loss->judgement.cell->axes->offset));
    }
    LIST_EACH (win, &loss->reach->wins_elsewhere) {
        strings_add(arena, lines, win_elsewhere(arena, loss, win));
    }
}

Strings words_unjudged(Arena *arena, const Findings *findings)
{
    Strings reasons = {0};
    LIST_EACH (finding, findings) {
        const Judgement *judgement = &finding->judgement;
        if (judgement->reason != NULL) {
            strings_add(arena, &reasons,
                        arena_printf(arena, "%s, %s: %s.", judgement->cell->table->target,
                                     verdict_names[judgement->verdict], judgement->reason));
        }
    }
    return reasons;
}
